// Command measure times pixlane's public API for the benchmark in the folder above.
// It reads a job as JSON from each line of its input, and answers each with a line of JSON.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/pixlane/pixlane"
)

// An answer holds a job's median time, and what it computed so that the caller can check it.
type answer struct {
	Seconds float64            `json:"seconds"`
	Result  any                `json:"result"`
	Extra   map[string]float64 `json:"extra"`
	Device  pixlane.DeviceInfo `json:"device"`
}

func main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "measure:", err)
		os.Exit(1)
	}
}

func serve() error {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		return err
	}
	defer device.Close()
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		j := job{device: device, Calls: 3}
		if err := in.Decode(&j); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		a, err := j.run()
		if err != nil {
			return fmt.Errorf("%s: %w", j.Work, err)
		}
		a.Device = device.Info()
		if err := out.Encode(a); err != nil {
			return err
		}
	}
}

// median times call as timing.py times the peers: it warms up, then repeats for the time allowed, at least so many times.
func median(allowed float64, calls int, call func() error) (float64, error) {
	var times []float64
	for _, phase := range []struct {
		seconds float64
		calls   int
	}{{allowed / 4, 1}, {allowed, calls}} {
		times = times[:0]
		for start := time.Now(); len(times) < phase.calls || time.Since(start).Seconds() < phase.seconds; {
			before := time.Now()
			if err := call(); err != nil {
				return 0, err
			}
			times = append(times, time.Since(before).Seconds())
		}
	}
	return quantile(times, 0.5), nil
}

func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(q*float64(len(values)))]
}
