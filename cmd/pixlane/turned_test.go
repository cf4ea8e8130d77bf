package main

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// drawn returns a smooth picture that is turned counter-clockwise about (x, y), and scaled.
func drawn(width, height int, x, y, degrees, scale float64) pixel.Image {
	img := even(width, height, 0)
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	for i := range img.Pix {
		dx, dy := (float64(i%width)-x)/scale, (float64(i/width)-y)/scale
		u, v := dx*cos-dy*sin, dx*sin+dy*cos
		img.Pix[i] = byte(100 + 90*math.Exp(-(u*u+v*v)/1500)*math.Sin(u/4+v*v/90)*math.Cos(v/5+u*v/150+1))
	}
	return img
}

func TestAngleAndScale(t *testing.T) {
	s := newShell(t)
	s.save("a.png", drawn(300, 280, 170.25, 140.5, 30, 1.2))
	s.save("p.png", drawn(80, 60, 39.5, 29.5, 0, 1))
	const search = "match a.png --pattern p.png --angle -180:180 --scale 0.9:1.4 --roi 60,40,220,200 "
	var result struct{ Matches []map[string]any }
	if err := json.Unmarshal([]byte(s.run(search+"--json --overlay o.png").stdout), &result); err != nil || len(result.Matches) != 1 {
		t.Fatalf("got %+v, %v", result, err)
	}
	for name, want := range map[string]float64{"x": 131, "y": 111, "cx": 170.25, "cy": 140.5, "angle": 30, "scale": 1.2, "score": 1} {
		if got, ok := result.Matches[0][name].(float64); !ok || math.Abs(got-want) > 0.02 {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}

	// The box's line runs round the outside of the pattern, whose top-right corner has swung up.
	overlay := s.load("o.png")[0]
	marked := func(u, v float64) bool {
		sin, cos := math.Sincos(math.Pi / 6)
		x, y := int(math.Round(170.25+u*cos+v*sin)), int(math.Round(140.5-u*sin+v*cos))
		return isMark(overlay.At(x, y, 0), overlay.At(x, y, 1), overlay.At(x, y, 2))
	}
	s.equal([]bool{marked(49, 0), marked(-49, 20), marked(30, 37), marked(40, -37), marked(0, -32)}, []bool{true, true, true, true, true})
	s.equal([]bool{marked(0, 0), marked(0, 32), marked(56, 0)}, []bool{false, false, false})

	header, _, _ := strings.Cut(s.run(search+"--csv").stdout, "\n")
	s.equal(header, "frame,source,width,height,format,x,y,cx,cy,score,angle,scale,visible,contrast,match_width,match_height,at_limit")
	s.equal(strings.Fields(s.run("match p.png --pattern p.png --angle -5:5").stdout)[6:17],
		strings.Fields("angle scale source 0 0 0 39.50 29.50 1.0000 0.00 1.0000"))
	s.equal(strings.Contains(s.run("match p.png --pattern p.png --json").stdout, "angle"), false)
}
