package screen

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/testkit/devicetest"
	"github.com/pixlane/pixlane/pixel"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func device(t testing.TB) *pixlane.Device {
	t.Helper()
	return devicetest.Open(t, pixlane.Options{})
}

// notes collects what a capture tells.
type notes []string

func (n *notes) add(note string) { *n = append(*n, note) }

// want checks that the notes since the last call are one for each text, and hold it.
func (n *notes) want(t *testing.T, texts ...string) {
	t.Helper()
	ok := len(*n) == len(texts)
	for i := 0; ok && i < len(texts); i++ {
		ok = strings.Contains((*n)[i], texts[i])
	}
	if !ok {
		t.Errorf("the notes are %q, want ones with %q", *n, texts)
	}
	*n = nil
}

// next returns a copy of the next frame.
func next(t *testing.T, c *Capture) pixel.Image {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var in pixlane.Input
	if err := c.Next(ctx, &in); err != nil {
		t.Fatal(err)
	}
	defer in.Release()
	if in.Frame != nil {
		return must(in.Frame.Image())
	}
	img := must(pixel.New(in.Image.Width, in.Image.Height, in.Image.Format))
	check(pixel.Copy(img, in.Image))
	return img
}
