package pixlane

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/core"
	"github.com/pixlane/pixlane/internal/cpu"
	"github.com/pixlane/pixlane/internal/cuda"
)

// Options choose a device.
type Options struct {
	// Device is "cpu", "cuda", "cuda:N", or "auto" for the first GPU if it works and the CPU if not.
	// The default is the environment variable PIXLANE_DEVICE, and then "auto".
	Device string
	// Kernels forces a slower variant of the kernels, for tests and comparisons: "portable", "avx2", "avx512" or "neon"
	// on the CPU, and "baseline", "dp4a" or "tensor" on a GPU. The other kind of device ignores it.
	// The default is the environment variable PIXLANE_KERNELS, and then the fastest that the hardware has.
	Kernels string
	// Threads is how many cores the CPU back end uses. The default is all of them.
	Threads int
	// SharedContext puts a GPU's work in the context that the CUDA runtime, CuPy and PyTorch use, so that pointers can
	// pass between them; see [Device.Wrap] and [Frame.Borrow]. The price is that their cudaDeviceReset ends the device,
	// with [ErrDeviceLost]. The default is a private context, which nothing else can harm.
	SharedContext bool
}

// A Device is a GPU or the CPU, with the memory that frames are kept in.
type Device struct{ core *core.Device }

// DeviceInfo describes a device.
type DeviceInfo struct {
	Name    string // "cpu" or "cuda:N"
	Model   string // the hardware, in words
	Kernels string // the variant in use
	// Fallback says why "auto" did not take a GPU. It is nil otherwise.
	Fallback error
}

// Open opens a device. One that is asked for by name never falls back to another.
func Open(opts Options) (*Device, error) {
	name := cmp.Or(opts.Device, os.Getenv("PIXLANE_DEVICE"), "auto")
	var cpuKernels, cudaKernels string
	switch kernels := cmp.Or(opts.Kernels, os.Getenv("PIXLANE_KERNELS")); {
	case slices.Contains([]string{"", "portable", "avx2", "avx512", "neon"}, kernels):
		cpuKernels = kernels
	case slices.Contains(cuda.Variants(), kernels):
		cudaKernels = kernels
	default:
		return nil, invalid("unknown kernels %q: use portable, avx2, avx512, neon, %s", kernels, strings.Join(cuda.Variants(), ", "))
	}
	if opts.Threads < 0 {
		return nil, invalid("the number of threads is %d", opts.Threads)
	}

	var b backend.Device
	var err, fallback error
	switch name {
	case "auto":
		if b, fallback = cuda.Open(0, cudaKernels, opts.SharedContext); fallback == nil {
			break
		}
		fallthrough
	case "cpu":
		b, err = cpu.Open(cpuKernels, opts.Threads)
	case "cuda":
		b, err = cuda.Open(0, cudaKernels, opts.SharedContext)
	default:
		digits, ok := strings.CutPrefix(name, "cuda:")
		ordinal, notNumber := strconv.ParseUint(digits, 10, 16)
		if !ok || notNumber != nil {
			return nil, invalid("unknown device %q: use auto, cpu, cuda or cuda:N", name)
		}
		b, err = cuda.Open(int(ordinal), cudaKernels, opts.SharedContext)
	}
	if err != nil {
		return nil, err
	}
	d := core.NewDevice(b)
	d.Fallback = fallback
	return &Device{d}, nil
}

// Devices lists the GPUs without opening them. If there are none, the error says why.
// Kernels is the fastest variant that each can run, and is empty for one that is too old.
func Devices() ([]DeviceInfo, error) {
	gpus, err := cuda.GPUs()
	var infos []DeviceInfo
	for _, gpu := range gpus {
		infos = append(infos, DeviceInfo{Name: gpu.Name, Model: gpu.Model, Kernels: gpu.Kernels})
	}
	return infos, err
}

// Info describes the device.
func (d *Device) Info() DeviceInfo {
	return DeviceInfo{d.core.Info.Name, d.core.Info.Model, d.core.Info.Kernels, d.core.Fallback}
}

// Close closes the device and every frame, pin, flat field and pattern made on it.
func (d *Device) Close() error { return d.core.Close() }

// A Pin keeps host memory page-locked.
type Pin struct{ unpin func() error }

// Pin page-locks memory that the caller owns, such as a frame grabber's buffers, so that images inside it move to and
// from a GPU several times faster. Pinning takes longer than a transfer: do it once, and close the pin before the
// memory is freed. Ranges must not overlap. On the CPU, and on GPUs that cannot pin, it succeeds and changes nothing.
func (d *Device) Pin(memory []byte) (*Pin, error) {
	unpin, err := d.core.Pin(memory)
	if err != nil {
		return nil, err
	}
	return &Pin{unpin}, nil
}

// Close waits for the transfers in flight and unpins the memory, which remains the caller's.
func (p *Pin) Close() error { return p.unpin() }
