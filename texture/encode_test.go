package texture_test

import (
	"errors"
	"image"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/testkit/clips"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/texture"
	"github.com/pixlane/pixlane/video"
)

type gpuBackend interface {
	backend.Device
	backend.Importer
	backend.SliceDevice
}

// A sealedGPU refuses every way for pixels to pass between it and the host.
type sealedGPU struct{ gpuBackend }

var errSealed = errors.New("pixels would cross between the GPU and the host")

func (sealedGPU) Upload(backend.Surface, pixel.Image) error   { return errSealed }
func (sealedGPU) Download(pixel.Image, backend.Surface) error { return errSealed }
func (sealedGPU) Pin([]byte) (func() error, error)            { return nil, errSealed }

const playWithOpenCV = `import cv2, sys
video = cv2.VideoCapture(sys.argv[1])
while (frame := video.read()[1]) is not None:
    sys.stdout.buffer.write(frame[:, :, 1].tobytes())`

// play returns the green of every frame, from FFmpeg or else from OpenCV.
func play(t *testing.T, path string) []byte {
	cmd := exec.Command("ffmpeg", "-v", "error", "-i", path, "-vf", "format=rgb24,extractplanes=g", "-f", "rawvideo", "-")
	if cmd.Err != nil {
		if err := exec.Command("python3", "-c", "import cv2").Run(); err != nil {
			lacking(t, "playing the video needs ffmpeg, or python3 with OpenCV: %v", err)
		}
		cmd = exec.Command("python3", "-c", playWithOpenCV, path)
	}
	var complaints strings.Builder
	cmd.Stderr = &complaints
	green, err := cmd.Output()
	if err != nil || strings.Contains(complaints.String(), "h264") {
		t.Fatalf("%s: %v: %s", cmd.Args[0], err, &complaints)
	}
	return green
}

func TestTextureToMP4WithoutLeavingTheGPU(t *testing.T) {
	size, frames := image.Pt(1920, 1080), 30
	if testing.Short() {
		size, frames = image.Pt(200, 120), 5
	}
	h := newGLHost(t, pixlane.Options{Device: "cuda"}, defaultContext)
	probe, err := h.device.NewFrame(1, 1, pixel.Gray8)
	must(t, err)
	device := (*core.Frame)(probe).Device()
	device.Backend = sealedGPU{device.Backend.(gpuBackend)}
	_, err = probe.Image()
	checkError(t, err, errSealed, "")

	path := filepath.Join(t.TempDir(), "texture.mp4")
	w, err := video.Create(h.device, path, size.X, size.Y, video.Options{Encoder: "cuda", KeyInterval: 20})
	must(t, err)
	defer w.Close()
	tex := h.open(h.create(rgba8, rgba8.noise(size.X, size.Y), true))
	var want []byte
	for n := range frames {
		p := picture{want: clips.Clip(clips.Text).Frame(n, size.X, size.Y)}
		for y := range size.Y {
			row := p.want.Pix[y*p.want.Stride:]
			p.rows = append(p.rows, nil)
			for x := range size.X {
				p.rows[y], want = append(p.rows[y], row[3*x], row[3*x+1], row[3*x+2], 255), append(want, row[3*x+1])
			}
		}
		h.draw(glTexture2D, rgba8, p)
		must(t, w.Write(frameOf(t, tex), time.Duration(n)*time.Second/30))
		checkRoute(t, tex, texture.Mapped)
	}
	must(t, w.Close())

	got := play(t, path)
	if len(got) != len(want) {
		t.Fatalf("the video has %d pixels, want %d frames of %v", len(got), frames, size)
	}
	for n, area := 0, size.X*size.Y; n < frames; n++ {
		sum := 0
		for i := n * area; i < (n+1)*area; i++ {
			sum += (int(got[i]) - int(want[i])) * (int(got[i]) - int(want[i]))
		}
		// Halving the chroma costs most of this. The frame before or after would have under 20 dB.
		if psnr := 10 * math.Log10(255*255*float64(area)/float64(sum)); psnr < 30 {
			t.Errorf("frame %d has %.1f dB", n, psnr)
		}
	}
}
