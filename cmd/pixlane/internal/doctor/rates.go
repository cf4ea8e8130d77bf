package doctor

import (
	"slices"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// A Rate is the speed of one kind of transfer, in bytes a second.
type Rate struct {
	Memory   string  `json:"memory"`
	Upload   float64 `json:"upload"`
	Download float64 `json:"download"`
}

func transferRates(d *pixlane.Device) ([]Rate, error) {
	rates := []Rate{}
	img, err := pixel.New(4096, 2048, pixel.Gray16)
	if err != nil {
		return rates, err
	}
	frame, err := d.Upload(img)
	if err != nil {
		return rates, err
	}
	for _, memory := range []string{"ordinary", "pinned"} {
		r := Rate{Memory: memory}
		if memory == "pinned" {
			_, err = d.Pin(img.Pix)
		}
		if err == nil {
			r.Download, err = medianRate(frame.Download, img)
		}
		if err == nil {
			r.Upload, err = medianRate(frame.Upload, img)
		}
		if err != nil {
			break
		}
		rates = append(rates, r)
	}
	return rates, err
}

func medianRate(transfer func(pixel.Image) error, img pixel.Image) (float64, error) {
	var times [7]time.Duration
	for i := range times {
		start := time.Now()
		if err := transfer(img); err != nil {
			return 0, err
		}
		times[i] = max(time.Since(start), time.Microsecond) // a coarse clock may not have moved
	}
	slices.Sort(times[:])
	return float64(len(img.Pix)) / times[len(times)/2].Seconds(), nil
}
