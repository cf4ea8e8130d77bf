package main

import (
	"encoding/csv"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

func TestResultFormats(t *testing.T) {
	s := newShell(t)
	s.save("a.tif", row[uint16](0, 2, 7, 3), row[uint16](4, 4, 4, 4))
	s.save("p.tif", row[uint16](2, 7, 3))
	const line = "run a.tif --stats --pattern p.tif"
	s.equal(s.run(line+" --json").stdout,
		`{"frame":0,"source":"a.tif","width":4,"height":1,"format":"gray16","channels":[{"name":"gray","sum":12,"mean":3.0,`+
			`"min":0,"max":7,"stddev":2.5495097567963922,"saturated":0}],"matches":[{"x":1,"y":0,"cx":2.0,"cy":0.0,"score":1.0,`+
			`"visible":1.0,"contrast":1.0,"width":3.0,"height":1.0,"at_limit":false}],"time":0.0}`+"\n"+
			`{"frame":1,"source":"a.tif","width":4,"height":1,"format":"gray16","channels":[{"name":"gray","sum":16,"mean":4.0,`+
			`"min":4,"max":4,"stddev":0.0,"saturated":0}],"matches":[],"time":0.033333333}`+"\n")
	s.equal(s.run(line+" --csv").stdout, `frame,source,width,height,format,name,sum,mean,min,max,stddev,saturated,nonfinite,x,y,cx,cy,score,visible,contrast,match_width,match_height,at_limit
0,a.tif,4,1,gray16,gray,12,3.0,0,7,2.5495097567963922,0,0,,,,,,,,,,
0,a.tif,4,1,gray16,,,,,,,,,1,0,2.0,0.0,1.0,1.0,1.0,3.0,1.0,false
1,a.tif,4,1,gray16,gray,16,4.0,4,4,0.0,0,0,,,,,,,,,,
`)
	s.equal(s.run(line).stdout, `frame  channel     sum      mean    min    max    stddev  saturated  x  y    cx    cy   score  source
    0     gray      12      3.00      0      7      2.55          0  1  0  2.00  0.00  1.0000  a.tif
    1     gray      16      4.00      4      4      0.00          0  -  -     -     -       -  a.tif
`)
	s.equal(s.run("run a.tif --frames 1: --csv").stdout, "frame,source,width,height,format\n1,a.tif,4,1,gray16\n")
}

func TestUndefinedIsNull(t *testing.T) {
	s := newShell(t)
	s.save("a.tif", row(float32(math.NaN()), float32(math.Inf(1))), row(0.1, float32(math.NaN())))
	s.contains(s.run("stats a.tif --json").stdout,
		`"sum":0.0,"mean":null,"min":null,"max":null,"stddev":null,"saturated":0,"nonfinite":2}`, `"min":0.1,"max":0.1,"stddev":0.0`)
	s.contains(s.run("stats a.tif --csv").stdout, "0.0,null,null,null,null,0,2\n")
	s.contains(strings.Join(strings.Fields(s.run("stats a.tif --plot p.png").stdout), " "), "gray 0 null null null null 0 2 a.tif")
}

func TestStats(t *testing.T) {
	s := newShell(t)
	s.save("12.tif", row[uint16](0, 2048, 4095))
	s.equal(s.results("stats 12.tif")[0].Channels[0].Saturated, 0)
	got := s.results("stats 12.tif --white-level 4095")[0].Channels[0]
	s.equal([]float64{got.Sum, got.Max, float64(got.Saturated)}, []float64{6143, 4095, 1})
	s.equal(s.results("stats 12.tif --roi 1,0,1,1")[0].Channels[0].Sum, 2048.0)
	s.fails(1, "stats 12.tif --roi 1,0,3,1", "12.tif", "does not lie inside")

	s.save("white.raw", row(slices.Repeat([]uint16{65535}, 257*256)...))
	for _, size := range []string{"257x256", "65792x1"} {
		s.contains(s.run("stats white.raw --json --raw "+size+":gray16").stdout, `"sum":4311678720,`)
	}

	s.put("order.pgm", []byte("P5 1 1 4095\n\x04\xF0"))
	s.equal(s.results("stats order.pgm")[0].Channels[0].Sum, 1264.0)
}

func TestChannelOrder(t *testing.T) {
	s := newShell(t)
	s.put("red.raw", []byte{0, 0, 0xFF, 0xFF})
	var sums []float64
	for _, c := range s.results("run red.raw --raw 1x1:bgra8 --stats -o red.png")[0].Channels {
		sums = append(sums, c.Sum)
	}
	s.equal(sums, []float64{255, 0, 0, 255})
	s.equal(s.load("red.png")[0].Pix, []byte{255, 0, 0, 255})

	s.put("unused.raw", []byte{3, 2, 1, 0})
	s.run("run unused.raw --raw 1x1:bgrx8 -o opaque.png")
	s.equal(s.load("opaque.png")[0], pixel.Wrap([]byte{1, 2, 3}, 1, 1, pixel.RGB))
}

func TestNamesStayText(t *testing.T) {
	s := newShell(t)
	names := []string{"=1+1.png", "@sum.png", "-2.png", "0012", "a,b é 日本.png"}
	if runtime.GOOS != "windows" {
		names = append(names, "q\"\\.png", "line\nbreak\x1b[2J.png")
	}
	s.save("a.png", row[uint8](1))
	for _, name := range names {
		s.put(name, s.bytes("a.png"))
		s.equal(s.parse(s.run("stats --json --", name).stdout)[0].Source, name)

		rows, err := csv.NewReader(strings.NewReader(s.run("stats --csv --", name).stdout)).ReadAll()
		s.must(err)
		want := name
		if strings.ContainsAny(name[:1], "=@-0") {
			want = "./" + name
		}
		s.equal(rows[1][1], want)

		table := s.run("stats --", name).stdout
		s.contains(table, strings.NewReplacer("\n", `\n`, "\x1b", `\x1b`).Replace(name))
		s.equal(strings.Count(table, "\n"), 2)
	}
	s.contains(s.try("stats", "no\x1b[2J").stderr, `no\x1b[2J`)
}

func TestPlot(t *testing.T) {
	s := newShell(t)
	red := pixel.Wrap([]byte{200, 0, 0, 90, 0, 0}, 2, 1, pixel.RGB)
	s.save("mixed.tif", red, texture(9, 9), row[float32](-1e30, 0, 1e-30), row[float32](0), row[uint16](65535))
	s.run("stats mixed.tif --frames :1 --plot one.png")
	s.equal(s.run("run mixed.tif --plot all.png").stdout, "")
	one, all := s.load("one.png")[0], s.load("all.png")[0]
	if all.Height <= one.Height {
		t.Errorf("the plot of several frames is %v, and that of one %v: the means are missing", all, one)
	}
	if countPixels(one, func(r, g, b float64) bool { return r > 200 && g < 80 && b < 80 }) < 100 {
		t.Error("the red channel is not drawn")
	}
}

func countPixels(img pixel.Image, is func(r, g, b float64) bool) (n int) {
	for y := range img.Height {
		for x := range img.Width {
			if is(img.At(x, y, 0), img.At(x, y, 1), img.At(x, y, 2)) {
				n++
			}
		}
	}
	return n
}
