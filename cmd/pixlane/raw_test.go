package main

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/internal/testkit/rawtest"
	"github.com/pixlane/pixlane/pixel"
)

func TestRawFormats(t *testing.T) {
	s := newShell(t)
	samples := []uint16{500, 1000, 501, 1001, 1002, 250, 1003, 1023}
	want := pixel.Wrap(samples, 4, 2, pixel.Gray)
	var shifted []uint16
	for _, v := range samples {
		shifted = append(shifted, v<<6|v>>4)
	}
	padded := slices.Concat(rawtest.Pack("10P", samples[:4]), make([]byte, 59), rawtest.Pack("10P", samples[4:]), make([]byte, 59))
	for flags, frame := range map[string][]byte{
		"BayerRG10p": rawtest.Pack("10p", samples), "bayerrg10packed": rawtest.Pack("10Packed", samples),
		"SRGGB10P --stride 64": padded, "RG10 --shift 6": pixel.Wrap(shifted, 4, 2, pixel.Gray).Pix,
	} {
		s.put("in.raw", bytes.Repeat(frame, 3))
		for _, input := range []string{"in.raw", "-"} {
			s.stdin = bytes.NewReader(bytes.Repeat(frame, 3))
			s.run("run " + input + " --force -o out.tif --raw 4x2:" + flags)
			frames := s.load("out.tif")
			s.equal([]any{len(frames), frames[2].Pix}, []any{3, want.Pix})
		}
		s.equal(s.results("stats in.raw --raw 4x2:" + flags)[0].Channels[0].Saturated, 1)
		s.contains(s.run("run in.raw --step balance --csv --raw 4x2:"+flags).stdout, ",r,2.00", ",b,4.00")
	}

	s.put("in.raw", padded)
	s.contains(s.run("run in.raw --raw 4x2:SRGGB10P --stride 64 -o mosaic.png").stderr, "--step demosaic")
	s.fails(1, "stats in.raw --raw 40x2:SRGGB10P", "128 bytes", "take 100 each", "whether the stride is 64")
	s.fails(2, "stats in.raw --raw 4x2:SRGGB10P --stride 4", "less than the 5 bytes in a row")
	s.fails(2, "stats in.raw --raw 4x2:SRGGB10P --shift 6", "words of 16 bits")
	s.fails(2, "stats in.raw --raw 4x2:SRGGB10P --stride -1", "0 or more")
	s.fails(2, "stats in.raw --raw 4x2:RG10 --shift half", "0 or more")
	s.fails(2, "stats out.tif --stride 64", "--stride does nothing without --raw")
	s.stdin = bytes.NewReader(padded[:7])
	s.fails(1, "stats - --raw 4x2:Mono10p", "7 of the 10 bytes")
}

// A flat must not take the light's colour out of a mosaic, wherever the pattern is known from.
func TestAMosaicIsCorrectedByPhase(t *testing.T) {
	s := newShell(t)
	flat := []uint16{100, 400, 300, 400, 800, 200, 800, 200}
	s.put("flat.raw", rawtest.Pack("12p", flat))
	s.save("flat.tif", pixel.Wrap(flat, 4, 2, pixel.Gray))
	s.run("calibrate flat --flat flat.raw --raw 4x2:BayerRG12p -o mosaic.tif")
	for _, correction := range [][]string{{"--flat", "flat.raw"}, {"--flat", "flat.tif"}, {"--step", "correct flat=flat.tif"}, {"--calibration", "mosaic.tif"}} {
		s.run("run flat.raw --raw 4x2:BayerRG12p --force -o out.tif", correction...)
		s.equal(pixel.Samples[uint16](s.load("out.tif")[0].Pix), []uint16{200, 400, 200, 400, 800, 200, 800, 200})
	}
	s.run("calibrate flat --flat flat.tif -o plain.tif")
	s.contains(s.run("run flat.raw --raw 4x2:BayerRG12p --calibration plain.tif --stats").stderr, "made without --bayer")
	s.fails(1, "run flat.raw --raw 4x2:BayerBG12p --calibration mosaic.tif --stats", "for a mosaic of RGGB, but the frame is one of BGGR")
	s.fails(2, "run flat.raw --raw 4x2:BayerBG12p --bayer RGGB --balance --stats", "is a mosaic of BGGR")

	// The frames of a TIFF learn their pattern from a raw flat, or from the flag.
	s.run("run flat.tif --raw 4x2:BayerRG12p --flat flat.raw --balance --force -o out.tif")
	s.equal(pixel.Samples[uint16](s.load("out.tif")[0].Pix), slices.Repeat([]uint16{600}, 8))
	s.run("run flat.tif --bayer RGGB --step demosaic --force -o out.tif", "--step", "color matrix=[[0,0,1],[0,1,0],[1,0,0]]")
	s.equal(s.load("out.tif")[0].At(0, 0, 2), 100.0)
	s.contains(s.try("run flat.tif -o none.tif", "--step", "color gains=0,0,0").stderr, "not all 0")
}

func TestYUVAgreesWithFFmpeg(t *testing.T) {
	s := newVideoShell(t)
	// Bars that are wider than a pair of pixels leave little to how the chroma is spread.
	bars := "-y -f lavfi -i smptebars=64x48,scale=8:6:flags=neighbor,format=rgb24,scale=64:48:flags=neighbor -frames:v 1 "
	for format, as := range map[string][2]string{
		"YUYV": {"yuyv422", "bt601"}, "UYVY-709": {"uyvy422", "bt709"}, "NV12": {"nv12", "bt601"}, "NV12-709-full": {"nv12", "bt709:in_range=full"},
	} {
		ffmpegtest.Run(s, bars+"-f rawvideo -pix_fmt "+as[0]+" in.raw")
		ffmpegtest.Run(s, "-y -f rawvideo -s 64x48 -pix_fmt "+as[0]+" -i in.raw -vf scale=flags=neighbor+accurate_rnd+full_chroma_int:in_color_matrix="+as[1]+" -pix_fmt rgb24 peer.png")
		s.run("run in.raw --force -o out.png --raw 64x48:" + format)
		got, want := s.load("out.png")[0], s.load("peer.png")[0]
		for i := range 8 * 6 * 3 {
			x, y, c := i/3%8*8+4, i/24*8+4, i%3
			if math.Abs(got.At(x, y, c)-want.At(x, y, c)) > 1 {
				t.Fatalf("%s: (%d,%d) channel %d is %v, want %v", format, x, y, c, got.At(x, y, c), want.At(x, y, c))
			}
		}
	}
}

func TestRealChart(t *testing.T) {
	file := realData(t, "raw")
	onEachDevice(t, func(s *shell) string {
		samples := pixel.Samples[uint16](s.load(file("chart_rggb10.tif"))[0].Pix)
		var pictures []string
		for format, packing := range map[string]string{"BayerRG10p": "10p", "SRGGB10P": "10P"} {
			s.put("chart.raw", rawtest.Pack(packing, samples))
			s.run("run chart.raw --force -o chart.png --raw 1920x1080:"+format, "--balance", "--step", "demosaic", "--step", "color gamma=srgb", "--step", "convert format=rgb8")
			pictures = append(pictures, string(s.bytes("chart.png")))
		}
		s.equal(pictures[0] == pictures[1], true)
		// The paper is white, and the patches below are red and blue.
		paper := s.results("stats chart.png --roi 700,480,80,120")[0].Channels
		s.near("red over green", paper[0].Mean/paper[1].Mean, 1, 0.03)
		s.near("blue over green", paper[2].Mean/paper[1].Mean, 1, 0.03)
		chart := s.load("chart.png")[0]
		s.equal([]bool{chart.At(1085, 740, 0) > 2*chart.At(1085, 740, 2), chart.At(958, 740, 2) > 2*chart.At(958, 740, 0)}, []bool{true, true})
		// The sensor clips at 1020, and in much of the picture only green does.
		s.put("chart.raw", rawtest.Pack("10P", samples))
		s.run("run chart.raw --raw 1920x1080:SRGGB10P --white-level 1020 --balance --step demosaic -o clipped.tif")
		paper = s.results("stats clipped.tif --roi 700,480,80,120")[0].Channels
		s.near("red over green, with the highlights left out", paper[0].Mean/paper[1].Mean, 1, 0.03)
		s.contains(s.run("run chart.raw --raw 1920x1080:SRGGB10P --step demosaic -o dark.png").stderr, "reach only 1023")
		return pictures[0]
	})
}
