package sieve_test

import (
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/backend/sieve"
	"github.com/pixlane/pixlane/internal/match"
	"github.com/pixlane/pixlane/internal/testkit/cputest"
	"github.com/pixlane/pixlane/pixel"
)

// sifted returns how many of 1000 frames get a sieve, if any of them lets so much through.
func sifted(c *sieve.Choice, passing float64) (frames int) {
	for range 1000 {
		if best := c.Best(0.8, 1, func(s *sieve.Sieve, passing float64) float64 { return 0.3/float64(s.Cell) + 3*passing }); best >= 0 {
			c.Learn(best, passing)
			frames++
		}
	}
	return frames
}

func choiceFor(t *testing.T, img pixel.Image) *sieve.Choice {
	template, err := match.NewTemplate(img, match.Options{Method: backend.ZNCC})
	if err != nil {
		t.Fatal(err)
	}
	p, err := template.For(pixel.Uint8, 1)
	if err != nil {
		t.Fatal(err)
	}
	return sieve.NewChoice(p, 1)
}

func TestASieveThatLetsAllThroughIsRested(t *testing.T) {
	c := choiceFor(t, cputest.Fill(cputest.Blank(64, 64, pixel.Gray8), func(x, y int) float64 { return float64(x + y) }))
	if good, bad, again := sifted(c, 0.01), sifted(c, 1), sifted(c, 0.01); good != 1000 || bad > 40 || again < 850 {
		t.Errorf("of 1000 frames that suit a sieve, 1000 that do not and 1000 that do, %d, %d and %d were sifted", good, bad, again)
	}
}

func TestNoiseIsNeverSifted(t *testing.T) {
	if frames := sifted(choiceFor(t, cputest.Noise(rand.New(rand.NewPCG(1, 2)), 64, 64, pixel.Gray8)), 0); frames != 0 {
		t.Errorf("%d frames were", frames)
	}
}
