package video

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

// A storage is a pixel format. The test lays out its bytes, and works out what they mean, without FFmpeg.
type storage struct {
	name string
	// planes has a word for each plane, and a letter for each sample in it: L is grey, and x is unused.
	planes string
	bits   int
	chroma image.Point // the pixels that share a U and a V, if more than one
	want   pixel.Format

	full   bool // the range
	matrix string
}

const storedWidth, storedHeight, storedFrames = 16, 8, 4

var storages = []storage{
	{name: "gray", planes: "L", bits: 8, want: pixel.Gray8},
	{name: "gray9le", planes: "L", bits: 9, want: pixel.Gray16},
	{name: "gray10le", planes: "L", bits: 10, want: pixel.Gray16},
	{name: "gray10be", planes: "L", bits: 10, want: pixel.Gray16},
	{name: "gray12le", planes: "L", bits: 12, want: pixel.Gray16},
	{name: "gray14le", planes: "L", bits: 14, want: pixel.Gray16},
	{name: "gray16le", planes: "L", bits: 16, want: pixel.Gray16},
	{name: "gray16be", planes: "L", bits: 16, want: pixel.Gray16},
	{name: "bayer_rggb8", planes: "L", bits: 8, want: pixel.Gray8},
	{name: "bayer_gbrg16le", planes: "L", bits: 16, want: pixel.Gray16},
	{name: "bayer_bggr16be", planes: "L", bits: 16, want: pixel.Gray16},
	{name: "ya8", planes: "LA", bits: 8, want: pixel.RGBA8},
	{name: "rgb24", planes: "RGB", bits: 8, want: pixel.RGB8},
	{name: "bgr24", planes: "BGR", bits: 8, want: pixel.RGB8},
	{name: "bgr0", planes: "BGRx", bits: 8, want: pixel.RGB8},
	{name: "bgra", planes: "BGRA", bits: 8, want: pixel.RGBA8},
	{name: "argb", planes: "ARGB", bits: 8, want: pixel.RGBA8},
	{name: "gbrp", planes: "G B R", bits: 8, want: pixel.RGB8},
	{name: "gbrap", planes: "G B R A", bits: 8, want: pixel.RGBA8},
	{name: "gbrp10le", planes: "G B R", bits: 10, want: pixel.RGB16},
	{name: "gbrp12be", planes: "G B R", bits: 12, want: pixel.RGB16},
	{name: "gbrap12le", planes: "G B R A", bits: 12, want: pixel.RGBA16},
	{name: "gbrp16le", planes: "G B R", bits: 16, want: pixel.RGB16},
	{name: "rgb48be", planes: "RGB", bits: 16, want: pixel.RGB16},
	{name: "bgr48le", planes: "BGR", bits: 16, want: pixel.RGB16},
	{name: "rgba64be", planes: "RGBA", bits: 16, want: pixel.RGBA16},
	{name: "gbrap16le", planes: "G B R A", bits: 16, want: pixel.RGBA16},
	{name: "ya16be", planes: "LA", bits: 16, want: pixel.RGBA16},
	{name: "bgra64le", planes: "BGRA", bits: 16, want: pixel.RGBA16},
	{name: "yuv444p", planes: "Y U V", bits: 8, want: pixel.RGB8},
	{name: "yuv444p", planes: "Y U V", bits: 8, want: pixel.RGB8, full: true, matrix: "bt709"},
	{name: "yuv420p", planes: "Y U V", bits: 8, chroma: image.Pt(2, 2), want: pixel.RGB8, matrix: "bt709"},
	{name: "yuv420p", planes: "Y U V", bits: 8, chroma: image.Pt(2, 2), want: pixel.RGB8, full: true, matrix: "bt470bg"},
	{name: "yuv422p", planes: "Y U V", bits: 8, chroma: image.Pt(2, 1), want: pixel.RGB8, matrix: "bt2020nc"},
	{name: "yuv411p", planes: "Y U V", bits: 8, chroma: image.Pt(4, 1), want: pixel.RGB8},
	{name: "nv12", planes: "Y UV", bits: 8, chroma: image.Pt(2, 2), want: pixel.RGB8},
	{name: "yuyv422", planes: "YUYV", bits: 8, chroma: image.Pt(2, 1), want: pixel.RGB8},
	{name: "uyvy422", planes: "UYVY", bits: 8, chroma: image.Pt(2, 1), want: pixel.RGB8},
	{name: "yuva444p", planes: "Y U V A", bits: 8, want: pixel.RGBA8},
	{name: "yuv420p10le", planes: "Y U V", bits: 10, chroma: image.Pt(2, 2), want: pixel.RGB16, matrix: "bt709"},
	{name: "yuv420p10le", planes: "Y U V", bits: 10, chroma: image.Pt(2, 2), want: pixel.RGB16, full: true, matrix: "bt709"},
	{name: "yuv422p10be", planes: "Y U V", bits: 10, chroma: image.Pt(2, 1), want: pixel.RGB16},
	{name: "yuv444p12le", planes: "Y U V", bits: 12, want: pixel.RGB16, matrix: "bt2020nc"},
	{name: "yuv420p16le", planes: "Y U V", bits: 16, chroma: image.Pt(2, 2), want: pixel.RGB16, full: true, matrix: "bt709"},
	{name: "yuva444p10le", planes: "Y U V A", bits: 10, want: pixel.RGBA16},
	{name: "yuva420p10le", planes: "Y U V A", bits: 10, chroma: image.Pt(2, 2), want: pixel.RGBA16},
}

func (s storage) top() float64 { return float64(int(1)<<s.bits - 1) }

// levels returns the black of luma, and the spans of luma and chroma.
func (s storage) levels() (black, luma, chroma float64) {
	if s.full {
		return 0, s.top(), s.top()
	}
	step := float64(int(1) << (s.bits - 8))
	return 16 * step, 219 * step, 224 * step
}

// sample makes white of the first frame, black of the second, and noise of the others. Shared chroma is even, so that
// how it is interpolated does not matter.
func (s storage) sample(letter rune, frame, x, y int) float64 {
	low, span := 0.0, s.top()
	black, luma, chroma := s.levels()
	switch letter {
	case 'Y':
		low, span = black, luma
	case 'U', 'V':
		if low, span = (s.top()+1)/2-math.Floor(chroma/4), math.Floor(chroma/2); frame < 2 {
			return (s.top() + 1) / 2
		} else if s.chroma != (image.Point{}) {
			x, y = 0, 0
		}
	}
	noise := rand.New(rand.NewPCG(uint64(letter), uint64(frame<<16|y<<8|x))).Float64()
	return low + math.Round(span*[]float64{1, 0, noise, noise}[frame])
}

func (s storage) bytes() (b []byte) {
	var order binary.AppendByteOrder = binary.LittleEndian
	if strings.HasSuffix(s.name, "be") {
		order = binary.BigEndian
	}
	for frame := range storedFrames {
		for plane := range strings.FieldsSeq(s.planes) {
			step := image.Pt(max(1, strings.Count(plane, "Y")), 1)
			if !strings.ContainsAny(plane, "YA") {
				step = cmp.Or(s.chroma, step)
			}
			for y := 0; y < storedHeight; y += step.Y {
				for x := 0; x < storedWidth; x += step.X {
					for i, letter := range plane {
						if v := s.sample(letter, frame, x+strings.Count(plane[:i], "Y"), y); s.bits == 8 {
							b = append(b, byte(v))
						} else {
							b = order.AppendUint16(b, uint16(v))
						}
					}
				}
			}
		}
	}
	return b
}

// meaning returns a pixel's red, green, blue and alpha from 0 to 1, by the formulas of ITU-T H.273.
func (s storage) meaning(frame, x, y int) [4]float64 {
	at := func(letter rune) float64 { return s.sample(letter, frame, x, y) }
	rgba := [4]float64{at('R') / s.top(), at('G') / s.top(), at('B') / s.top(), at('A') / s.top()}
	if strings.Contains(s.planes, "L") {
		rgba[0], rgba[1], rgba[2] = at('L')/s.top(), at('L')/s.top(), at('L')/s.top()
	} else if strings.Contains(s.planes, "Y") {
		k := cmp.Or(map[string][2]float64{"bt709": {0.2126, 0.0722}, "bt2020nc": {0.2627, 0.0593}}[s.matrix], [2]float64{0.299, 0.114})
		black, luma, chroma := s.levels()
		ey, pb, pr := (at('Y')-black)/luma, (at('U')-(s.top()+1)/2)/chroma, (at('V')-(s.top()+1)/2)/chroma
		rgba[0], rgba[2] = ey+2*(1-k[0])*pr, ey+2*(1-k[1])*pb
		rgba[1] = (ey - k[0]*rgba[0] - k[1]*rgba[2]) / (1 - k[0] - k[1])
	}
	return rgba
}

func (s storage) compare(t *testing.T, got reading) {
	white, slack := map[pixel.Type]float64{pixel.Uint8: 255, pixel.Uint16: 65535}[s.want.Type()], 0.5001
	if s.want == pixel.Gray16 {
		white = s.top()
	} else if yuv := strings.Contains(s.planes, "Y"); s.bits == 8 && yuv || s.bits%8 != 0 && !yuv {
		slack = 1 // FFmpeg's own rounding
	}
	if equal(t, []any{got.Format, len(got.times), got.last.WhiteLevel(), got.err}, []any{s.want, storedFrames, white, io.EOF}); t.Failed() {
		return
	}
	all := got.last
	all.Pix, all.Height = got.pix, storedFrames*storedHeight
	for row := range all.Height {
		for x := range storedWidth {
			frame, y := row/storedHeight, row%storedHeight
			want := s.meaning(frame, x, y)
			for c := range s.want.Layout().Samples() {
				// White and black are exact.
				if v, w := all.At(x, row, c), white*min(max(want[c], 0), 1); math.Abs(v-w) > slack || frame < 2 && v != math.Round(w) {
					t.Fatalf("frame %d has %v in channel %d of (%d,%d), want %.2f", frame, v, c, x, y, w)
				}
			}
		}
	}
}

func TestEveryPixelFormatIsReadAsItsBytesSay(t *testing.T) {
	studio(t)
	known, err := exec.Command("ffprobe", "-v", "error", "-pix_fmts").Output()
	check(t, err)
	var inputs, outputs string
	for i, s := range storages {
		// Only Matroska keeps the tags.
		tags, packing := "", "-c copy -f nut"
		if s.matrix != "" {
			tags, packing = fmt.Sprintf("-colorspace %s -color_range %s", s.matrix, map[bool]string{true: "pc", false: "tv"}[s.full]), "-c ffv1 -f matroska"
		} else if s.name == "ya16be" { // for which NUT has no name
			packing = "-c png -f mov"
		}
		inputs += fmt.Sprintf(" -f rawvideo -s %dx%d -pixel_format %s %s -i %s", storedWidth, storedHeight, s.name, tags, save(t, fmt.Sprint(i, ".raw"), s.bytes()))
		outputs += fmt.Sprintf(" -map %d %s %s %[1]d.video", i, tags, packing)
	}
	ffmpegtest.Run(t, inputs+outputs)
	for i, s := range storages {
		if bytes.Contains(known, []byte(" "+s.name+" ")) { // FFmpeg 3.4 has no 14-bit grey
			t.Run(s.name+" "+s.matrix, func(t *testing.T) {
				t.Parallel()
				s.compare(t, read(t, fmt.Sprint(i, ".video")))
			})
		}
	}
}

// ramp has every value of its depth, up to 256 of them, in each of two frames of 16×16.
func ramp(bits int) (b []byte) {
	for i := range 512 {
		if v := (i + i/256*7) % 256 * (1<<bits - 1) / 255; bits == 8 {
			b = append(b, byte(v))
		} else {
			b = binary.LittleEndian.AppendUint16(b, uint16(v))
		}
	}
	return b
}

func TestGrayStaysGray(t *testing.T) {
	studio(t)
	gray8, gray10 := "-f rawvideo -s 16x16 -pixel_format gray -i "+save(t, "8.raw", ramp(8)), "-f rawvideo -s 16x16 -pixel_format gray10le -i "+save(t, "10.raw", ramp(10))
	ffmpegtest.Run(t, gray8+" -c rawvideo raw.avi -c png png.mov -c qtrle rle.mov -c jpegls ls.avi -qp 0 h264.mp4 -c libx264 -qp 0 -muxrate 1M h264.ts y.y4m"+
		" -c libx265 -x265-params lossless=1:log-level=none hevc.mp4")
	ffmpegtest.Run(t, gray10+" -qp 0 h264-10.mkv -c libx265 -x265-params lossless=1:log-level=none hevc-10.mp4 -strict -1 y-10.y4m")
	for _, name := range strings.Fields("raw.avi png.mov rle.mov ls.avi h264.mp4 h264.ts y.y4m hevc.mp4 h264-10.mkv hevc-10.mp4") {
		format, bits := pixel.Gray8, 8
		if strings.Contains(name, "-10") {
			format, bits = pixel.Gray16, 10
		}
		got := read(t, name)
		equal(t, []any{name, got.Format, got.last.WhiteLevel(), bytes.Equal(got.pix, ramp(bits)), got.err}, []any{name, format, float64(int(1)<<bits - 1), true, io.EOF})
	}

	if r, err := Open(t.Context(), "y-10.y4m"); err != nil {
		wantError(t, err, imageio.ErrUnsupported, "needs FFmpeg 4")
	} else {
		equal(t, []any{r.Close(), read(t, "y-10.y4m").pix}, []any{nil, ramp(10)})
	}

	// One bit for each pixel, with 0 or 1 for white.
	bits := save(t, "1.raw", []byte{0xA0})
	ffmpegtest.Run(t, "-f rawvideo -s 8x1 -pixel_format monob -i "+bits+" -f rawvideo -s 8x1 -pixel_format monow -i "+bits+" -map 0 -c copy b.nut -map 1 -c copy w.nut")
	equal(t, [][]byte{read(t, "b.nut").pix, read(t, "w.nut").pix}, [][]byte{{255, 0, 255, 0, 0, 0, 0, 0}, {0, 255, 0, 255, 255, 255, 255, 255}})
}

func TestAPaletteIsGrayOnlyIfAllOfItIs(t *testing.T) {
	studio(t)
	grays, colors := make(color.Palette, 256), make(color.Palette, 256)
	for i := range grays {
		grays[i], colors[i] = color.Gray{Y: byte(255 - i)}, color.RGBA{R: byte(i), G: 200, A: 255}
	}
	for name, palettes := range map[string][2]color.Palette{"gray": {grays, grays}, "late": {grays, colors}} {
		var movie gif.GIF
		var want []byte
		for i, palette := range palettes {
			frame := &image.Paletted{Pix: ramp(8)[256*i:][:256], Stride: 16, Rect: image.Rect(0, 0, 16, 16), Palette: palette}
			movie.Image, movie.Delay = append(movie.Image, frame), append(movie.Delay, 4)
			for _, index := range frame.Pix {
				c := color.RGBAModel.Convert(palette[index]).(color.RGBA)
				want = append(want, []byte{c.R, c.G, c.B, c.A}[:map[string]int{"gray": 1, "late": 4}[name]]...)
			}
			var still bytes.Buffer
			check(t, png.Encode(&still, frame))
			save(t, fmt.Sprint(name, i, ".png"), still.Bytes())
		}
		var file bytes.Buffer
		check(t, gif.EncodeAll(&file, &movie))
		got := read(t, save(t, name+".gif", file.Bytes()))
		equal(t, []any{name, bytes.Equal(got.pix, want), got.err}, []any{name, true, io.EOF})

		if name == "late" { // a palette that is not GIF's has no alpha
			var rgb []byte
			for p := range slices.Chunk(want, 4) {
				rgb = append(rgb, p[:3]...)
			}
			want = rgb
		}
		ffmpegtest.Run(t, "-i "+name+"%d.png -c copy "+name+".mov -c rawvideo "+name+".avi")
		for _, path := range []string{name + ".mov", name + ".avi"} {
			got = read(t, path)
			equal(t, []any{path, bytes.Equal(got.pix, want), got.err}, []any{path, true, io.EOF})
		}
	}
}

func TestFloatsAreUnchanged(t *testing.T) {
	studio(t)
	if known, _ := exec.Command("ffprobe", "-v", "error", "-decoders").Output(); !bytes.Contains(known, []byte(" pfm ")) {
		return // before 4.4, FFmpeg decodes nothing to floats
	}
	values := []float32{-1.5, 0, 0.25, 1, 1000.125, 3e-9}
	samples, err := binary.Append(nil, binary.LittleEndian, values)
	check(t, err)
	save(t, "gray.pfm", []byte("Pf\n6 1\n-1.0\n"), samples)
	save(t, "rgb.pfm", []byte("PF\n2 1\n-1.0\n"), samples)
	ffmpegtest.Run(t, "-i gray.pfm -i rgb.pfm -map 0 -c exr -format float gray.mov -map 1 -c exr -format float rgb.mov")
	for name, format := range map[string]pixel.Format{"gray.mov": pixel.Gray32F, "rgb.mov": pixel.RGB32F} {
		got := read(t, name)
		equal(t, []any{got.Format, pixel.Samples[float32](got.pix), got.err}, []any{format, values, io.EOF})
	}
}
