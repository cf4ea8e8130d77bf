package media_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// Measure a camera's raw frames, and save each as a PNG.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "frames")
	check(err)
	defer os.RemoveAll(folder)

	in, err := media.Open(ctx, []string{"-"}, media.InputOptions{
		Raw:   media.Shape{Width: 2, Height: 1, Format: pixel.Gray8},
		Stdin: strings.NewReader("\x01\x03\x0A\x14"),
	})
	check(err)
	defer in.Close()
	out, err := media.Create(filepath.Join(folder, "%04d.png"), media.OutputOptions{Source: in})
	check(err)
	defer out.Close()
	device, err := pixlane.Open(pixlane.Options{})
	check(err)
	defer device.Close()

	check(pixlane.Pipeline{Device: device, Stats: true, Download: true}.Run(ctx, in, func(r *pixlane.Result) error {
		fmt.Println(r.Name, r.Index, r.Stats[0].Mean)
		return out.Write(r.Image, r.Tag)
	}))
	check(out.Commit())
	// Output:
	// stdin 0 2
	// stdin 1 15
}
