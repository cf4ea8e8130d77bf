package texture_test

import (
	"bytes"
	"context"
	"os"
	"regexp"
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/texture"
)

// halving is a step that makes a grey picture of half the size.
func halving(kernel func(dst, src pixlane.Memory) error) pixlane.Operation {
	return pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) {
		return pixlane.Plan{
			Makes: pixlane.Picture{Width: in.Width / 2, Height: in.Height / 2, Format: pixel.Gray8},
			Run:   func(_ context.Context, w *pixlane.Work) error { return w.Borrow(kernel) },
		}, nil
	})
}

// countSpots puts what has been drawn through your step, and then through one of pixlane's.
func countSpots(ctx context.Context, tex *texture.Texture, own pixlane.Operation) (int, error) {
	frame, err := tex.Frame()
	if err != nil {
		return 0, err
	}
	half, _, err := pixlane.Apply(ctx, own, nil, frame)
	if err != nil {
		return 0, err
	}
	defer half.Close()
	_, rows, err := pixlane.Apply(ctx, op.Blobs{}, nil, half)
	spots, _ := rows.([]op.Blob)
	return len(spots), err
}

func TestTheGuide(t *testing.T) {
	page, err := os.ReadFile("../docs/guide-textures.md")
	must(t, err)
	source, err := os.ReadFile("guide_linux_test.go")
	must(t, err)
	shown := regexp.MustCompile("(?s)```go\n(// .*?)```").FindAllSubmatch(page, -1)
	for _, code := range shown {
		if !bytes.Contains(source, code[1]) {
			t.Errorf("the guide shows code that is not here:\n%s", code[1])
		}
	}

	h := newGLHost(t, pixlane.Options{Device: "cpu"}, defaultContext)
	p := rgba8.noise(16, 8)
	for _, row := range p.rows {
		clear(row)
	}
	p.rows[2][4*2], p.rows[4][4*10] = 255, 255
	spots, err := countSpots(t.Context(), h.open(h.create(rgba8, p, true)), halving(func(dst, src pixlane.Memory) error {
		for i := range dst.Width * dst.Height {
			x, y := i%dst.Width, i/dst.Width
			dst.Row(y)[x] = src.Row(2 * y)[8*x]
		}
		return nil
	}))
	if spots != 2 || err != nil || len(shown) != 2 {
		t.Errorf("the guide's %d functions counted %d spots of 2: %v", len(shown), spots, err)
	}
}

func TestTheGuideShowsATestedLaunch(t *testing.T) {
	page, err := os.ReadFile("../docs/guide-textures.md")
	must(t, err)
	source, err := os.ReadFile("../bindings/c/test/gpu.cu")
	must(t, err)
	shown := regexp.MustCompile("(?s)```cuda\n(.*?)```").FindSubmatch(page)
	if shown == nil {
		t.Fatal("the guide shows no launch")
	}
	for line := range bytes.Lines(shown[1]) {
		if !bytes.Contains(source, line) {
			t.Errorf("the guide shows a line that the GPU tests do not run: %s", line)
		}
	}
}
