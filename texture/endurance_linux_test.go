package texture_test

import (
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/endurance"
	"github.com/pixlane/pixlane/texture"
)

// The host's textures stay, so that whatever grows comes from opening and closing ours.
func TestLongThousandCycles(t *testing.T) {
	endurance.SkipUnlessLong(t)
	for _, f := range []glFormat{rgba8, rgb8} {
		t.Run(f.route.String(), func(t *testing.T) {
			onEachDevice(t, func(h glHost) {
				p := f.noise(256, 160)
				name := h.create(f, p, true)
				endurance.NewGauge(h.T).Thousand(func(int) {
					tex, err := texture.OpenGL(h.device, name)
					must(h.T, err)
					h.check(tex, p, f.route)
					must(h.T, tex.Close())
					h.call("glFinish") // a driver frees what was deleted only once its queue has run
				})
			})
		})
	}
}
