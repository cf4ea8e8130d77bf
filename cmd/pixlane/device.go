package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/op"
)

// gpuStart is about how long it takes to start the driver and load the kernels.
const gpuStart = 500 * time.Millisecond

// deviceName is the device that the user asked for.
func (o *options) deviceName() (string, error) {
	name, err := parseDevice(cmp.Or(o.device, os.Getenv("PIXLANE_DEVICE"), "auto"))
	if err != nil {
		return "", usagef("PIXLANE_DEVICE is %q: %w", os.Getenv("PIXLANE_DEVICE"), err)
	}
	return name, nil
}

// openDevice also returns a note on what "auto" took. On the CPU that settles the encoder too, so one note tells both.
func (o *options) openDevice(name string, frames media.Info) (device *pixlane.Device, note string, err error) {
	var why string
	if name == "auto" {
		name, why = o.chooseDevice(frames, runtime.GOMAXPROCS(0))
	}
	device, err = pixlane.Open(pixlane.Options{Device: name})
	if errors.Is(err, pixlane.ErrUnavailable) {
		return nil, "", suggestCPU(err)
	} else if err != nil {
		return nil, "", asUsage(err)
	}
	info := device.Info()
	switch {
	case why == "":
		return device, "", nil
	case info.Name != "cpu":
		return device, fmt.Sprintf("using %s (%s): %s", info.Name, info.Model, why), nil
	case info.Fallback == nil:
		note = "using cpu: " + why
	case hasGPU():
		note = fmt.Sprintf("using cpu, since the GPU cannot be opened: %v", info.Fallback)
	default:
		note = "using cpu, since there is no GPU ('pixlane doctor' says why)"
	}
	if o.writesVideo() && cmp.Or(o.video.Encoder, "auto") == "auto" {
		o.video.Encoder = "x264"
		note += "; encoding with x264"
	}
	return device, note, nil
}

func hasGPU() bool {
	gpus, _ := pixlane.Devices() // doctor tells why there is none
	return len(gpus) > 0
}

// chooseDevice returns "cpu", or "auto" if a GPU is worth trying. A reason for the CPU must hold whether or not there is a GPU,
// since to find that out takes longer than a small job.
func (o *options) chooseDevice(frames media.Info, cores int) (name, why string) {
	switch perSample := o.cpuNanoseconds(frames, cores); {
	case o.video.Encoder != "" && o.video.Encoder != "auto" && o.video.Encoder != "x264":
		return "auto", "the encoder needs it"
	case o.serving != nil:
		return "auto", "the frames are served as a stream"
	case perSample == 0:
		return "cpu", "there is nothing to compute"
	case frames.Frames < 0:
		return "auto", "the input is a stream"
	case perSample*float64(frames.Frames)*samples(frames.Largest) < float64(gpuStart):
		return "cpu", "the job is too small to need a GPU"
	}
	return "auto", "the job is large enough to be worth starting it"
}

func samples(s media.Shape) float64 { return float64(s.Width * s.Height * s.Format.Layout().Colors()) }

// cpuNanoseconds is a rough time for the CPU to take one sample through the stages.
// Reading and writing are left out, since they cost the same with a GPU.
func (o *options) cpuNanoseconds(frames media.Info, cores int) float64 {
	cost := func(runs bool, nanoseconds float64) float64 {
		if !runs {
			return 0
		}
		return nanoseconds
	}
	looked := 1.0
	if !o.region.Empty() {
		looked = min(1, float64(o.region.Dx()*o.region.Dy())/float64(frames.Largest.Width*frames.Largest.Height))
	}
	passes := cost(o.corrects() || o.correction.Float, 0.5) + cost(o.combines && cmp.Or(o.correction.Combine, "mean") != "mean", 1) + cost(o.balance, 0.5) + looked*(cost(o.stats, 0.2)+cost(o.plot != "", 1.5))
	searches := looked * cost(o.pattern != "", searchCost(o.compare.Method, o.compare.Angle, o.compare.Scale))
	for _, step := range o.job.Steps {
		find, finds := step.Op.(op.Find)
		searches, passes = searches+cost(finds, searchCost(find.Method, find.Angle, find.Scale)), passes+cost(!finds, 1)
	}
	matching := searches * 15 * float64(min(frames.Largest.Format.Type().Size(), 2))
	encoding := cost(o.writesVideo() && o.video.Encoder != "x264", 4)
	// A plain pass over the pixels waits for memory, which a few cores already keep busy.
	return passes/float64(min(cores, 4)) + (matching+encoding)/float64(cores)
}

// searchCost is roughly how many plain searches take as long as this one, for a pattern of 32 to 64 pixels a side.
func searchCost(method pixlane.Method, angle, scale pixlane.Range) float64 {
	cost := 1 + 5*(angle.Max-angle.Min)/360
	if scale.Min > 0 {
		cost *= 1 + 4*math.Log2(scale.Max/scale.Min)
	}
	if method == pixlane.Edges {
		cost += 4 * (cost - 1) // only its further poses cost more
	}
	return cost
}
