package video

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// samples say how one of FFmpeg's pixel formats is read.
type samples struct {
	format pixel.Format
	white  float64
	// filter follows FFmpeg's scaler, and names the format to be sent. Without one, frames are sent as they are decoded.
	filter string
	// convert, if set, is for frames that are not sent as they are to be in memory. It is given as many bytes as dst has.
	convert func(dst pixel.Image, sent []byte)
	// keepRange stops the scaler from stretching the levels.
	keepRange bool
}

var (
	sampleBits = regexp.MustCompile(`^(?:gray|ya|gbra?p|yuva?\d{3}p|bayer_\D+|p\d|y2|x2\D+|xyz)(\d+)[lb]e$`)
	wordsOf16  = regexp.MustCompile(`(48|64)[lb]e$`)
	deepYUV    = regexp.MustCompile(`^(a?yuv|p\d|y2|nv20|xv3)`)
	hasAlpha   = regexp.MustCompile(`^(yuva|gbrap|ya\d|ayuv|vuya|rgba|bgra|argb|abgr)`)
)

// depthOf returns the number of bits in a sample, or 8 for any fewer.
func depthOf(stored string) int {
	if m := sampleBits.FindStringSubmatch(stored); m != nil {
		bits, _ := strconv.Atoi(m[1])
		return min(bits, 16)
	}
	if wordsOf16.MatchString(stored) || strings.Contains(stored, "f16") {
		return 16
	}
	return 8
}

// samplesFor takes FFmpeg's names for a stream's pixel format, matrix and range.
func samplesFor(stored, matrix, levels string) samples {
	bits, layout, a := depthOf(stored), pixel.RGB, ""
	if hasAlpha.MatchString(stored) {
		layout, a = pixel.RGBA, "a"
	}
	switch {
	case strings.HasPrefix(stored, "grayf32"):
		return samples{format: pixel.Gray32F, filter: "format=grayf32le", keepRange: true}
	case strings.HasPrefix(stored, "gbr"+a+"pf32"):
		return samples{format: layout.With(pixel.Float32), filter: "format=gbr" + a + "pf32le", convert: interleaveFloats}
	case strings.HasPrefix(stored, "bayer"):
		return mosaic(bits, strings.HasSuffix(stored, "be"))
	case strings.HasPrefix(stored, "gray"), strings.HasPrefix(stored, "mono"):
		return grayOf(bits)
	case bits == 8:
		return samples{format: layout.With(pixel.Uint8), filter: "format=rgb" + cmp.Or(a, "24")}
	case deepYUV.MatchString(stored):
		// FFmpeg's own conversion falls short of white, by an amount that depends on its version.
		filter := "format=yuv" + a + "444p" + strconv.Itoa(bits) + "le"
		return samples{format: layout.With(pixel.Uint16), filter: filter, convert: yuvToRGB(bits, matrix, levels == "pc"), keepRange: true}
	case strings.HasPrefix(stored, "bgra64"): // which FFmpeg would turn round by way of YUV
		e := raster.Encoding{Bits: 16, BigEndian: strings.HasSuffix(stored, "be"), Samples: 4, Pick: []int{2, 1, 0, 3}}
		return samples{format: pixel.RGBA16, filter: "format=" + stored, convert: decodeAs(e)}
	case layout == pixel.RGBA:
		return samples{format: pixel.RGBA16, filter: "format=rgba64le"}
	}
	return samples{format: pixel.RGB16, filter: "format=rgb48le"}
}

// grayOf leaves the values as they are, since a camera's are measurements.
func grayOf(bits int) samples {
	if bits == 8 {
		return samples{format: pixel.Gray8, filter: "format=gray", keepRange: true}
	}
	return samples{format: pixel.Gray16, white: float64(int(1)<<bits - 1), filter: "format=gray" + strconv.Itoa(bits) + "le", keepRange: true}
}

// lumaOnly is for grey that FFmpeg decodes as YUV.
func lumaOnly(stored string) samples {
	s := grayOf(depthOf(stored))
	s.filter = "format=" + stored + ",extractplanes=y"
	return s
}

func mosaic(bits int, bigEndian bool) samples {
	s := samples{format: grayOf(bits).format}
	if bigEndian {
		s.convert = decodeAs(raster.Encoding{Bits: bits, BigEndian: true, Samples: 1})
	}
	return s
}

func decodeAs(e raster.Encoding) func(pixel.Image, []byte) {
	return func(dst pixel.Image, sent []byte) { e.Convert(dst.Pix[:len(sent)], sent) }
}

// read fills dst, which has no padding, with a frame as FFmpeg sends it.
func (s samples) read(dst pixel.Image, r io.Reader) error {
	size := dst.Height * dst.Width * dst.Format.Size()
	if s.convert == nil {
		_, err := io.ReadFull(r, dst.Pix[:size])
		return err
	}
	return raster.WithBuffer(size, func(sent []byte) error {
		_, err := io.ReadFull(r, sent)
		if err == nil {
			s.convert(dst, sent)
		}
		return err
	})
}

// interleaveFloats takes planes of green, blue, red and perhaps alpha.
func interleaveFloats(dst pixel.Image, sent []byte) {
	to, from, channels := pixel.Samples[float32](dst.Pix), pixel.Samples[float32](sent), dst.Format.Layout().Samples()
	n := len(from) / channels
	for plane, channel := range []int{1, 2, 0, 3}[:channels] {
		for i, v := range from[plane*n:][:n] {
			to[i*channels+channel] = v
		}
	}
}

// lumaWeights are the shares of red and blue in luma, by FFmpeg's names for the matrices of ITU-T H.273.
var lumaWeights = map[string][2]float64{
	"bt709": {0.2126, 0.0722}, "fcc": {0.30, 0.11}, "smpte240m": {0.212, 0.087}, "bt2020nc": {0.2627, 0.0593}, "bt2020c": {0.2627, 0.0593},
}

// yuvToRGB returns the conversion of whole planes of Y, Cb, Cr and perhaps alpha to 16 bits. Untagged video is BT.601.
func yuvToRGB(bits int, matrix string, fullRange bool) func(pixel.Image, []byte) {
	weights := cmp.Or(lumaWeights[matrix], [2]float64{0.299, 0.114})
	red, blue := weights[0], weights[1]
	top, middle := int64(1)<<bits-1, int64(1)<<(bits-1)
	black, lumaSpan, chromaSpan := int64(16)<<(bits-8), int64(219)<<(bits-8), int64(224)<<(bits-8)
	if fullRange {
		black, lumaSpan, chromaSpan = 0, top, top
	}
	const places = 32 // binary ones, so that every machine rounds alike
	gain := func(factor float64, span int64) int64 { return int64(factor * 65535 * (1 << places) / float64(span)) }
	level := func(v int64) uint16 { return uint16(min(max((v+1<<(places-1))>>places, 0), 65535)) }
	luma, opacity, redCr, blueCb := gain(1, lumaSpan), gain(1, top), gain(2*(1-red), chromaSpan), gain(2*(1-blue), chromaSpan)
	greenCr, greenCb := gain(2*red*(1-red)/(1-red-blue), chromaSpan), gain(2*blue*(1-blue)/(1-red-blue), chromaSpan)
	return func(dst pixel.Image, sent []byte) {
		to, from, channels := pixel.Samples[uint16](dst.Pix), pixel.Samples[uint16](sent), dst.Format.Layout().Samples()
		n := len(from) / channels
		for i := range n {
			y, cb, cr := luma*(int64(from[i])-black), int64(from[n+i])-middle, int64(from[2*n+i])-middle
			rgb := to[i*channels:][:3]
			rgb[0], rgb[1], rgb[2] = level(y+redCr*cr), level(y-greenCr*cr-greenCb*cb), level(y+blueCb*cb)
		}
		for i, alpha := range from[3*n:] {
			to[4*i+3] = level(opacity * int64(alpha))
		}
	}
}
