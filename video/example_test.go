package video_test

import (
	"cmp"
	"context"
	"log"
	"os"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
	"github.com/pixlane/pixlane/video"
)

// This white-balances a video.
func Example() {
	balance := func(ctx context.Context, from, to string) error {
		device, err := pixlane.Open(pixlane.Options{})
		if err != nil {
			return err
		}
		defer device.Close()
		in, err := video.Open(ctx, from)
		if err != nil {
			return err
		}
		defer in.Close()
		info := in.Info()
		out, err := video.Create(device, to, info.Width, info.Height, video.Options{FPS: info.FPS})
		if err != nil {
			return err
		}
		pipeline := pixlane.Pipeline{Device: device, Balance: &pixlane.BalanceOptions{}}
		err = pipeline.Run(ctx, in, func(r *pixlane.Result) error { return out.Write(r.Frame, r.Time) })
		return cmp.Or(err, out.Close())
	}
	if err := balance(context.Background(), "in.mov", "out.mp4"); err != nil {
		log.Fatal(err)
	}
}

// This streams a second of bare H.264 to stdout, where "ffplay -" can show it.
func ExampleEncoder() {
	stream := func(device *pixlane.Device) error {
		frame, err := device.NewFrame(1280, 720, pixel.BGRX8)
		if err != nil {
			return err
		}
		encoder, err := video.NewEncoder(device, 1280, 720, video.Options{Live: true, BitRate: 4e6}, func(p video.Packet) error {
			_, err := os.Stdout.Write(p.Data)
			return err
		})
		if err != nil {
			return err
		}
		for start := time.Now(); err == nil && time.Since(start) < time.Second; time.Sleep(time.Second / 30) {
			err = encoder.Encode(frame, time.Since(start))
		}
		return cmp.Or(err, encoder.Close())
	}
	device, err := pixlane.Open(pixlane.Options{})
	if err == nil {
		err = cmp.Or(stream(device), device.Close())
	}
	if err != nil {
		log.Fatal(err)
	}
}
