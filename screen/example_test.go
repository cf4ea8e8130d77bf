package screen_test

import (
	"context"
	"fmt"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/screen"
)

// This measures the primary monitor ten times a second, for five seconds.
func Example() {
	d, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer d.Close()
	capture, err := screen.Open(d, screen.Options{FPS: 10})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer capture.Close()

	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	err = pixlane.Pipeline{Device: d, Stats: true}.Run(ctx, capture, func(r *pixlane.Result) error {
		fmt.Println(r.Time, r.Frame, r.Stats)
		return nil
	})
	fmt.Println(err)
}
