package cuda

import (
	"cmp"
	"fmt"
	"sync"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

// A kernel names an entry point: its source file, its stem, and what a template was instantiated for, if anything.
type kernel struct {
	source, stem string
	out, sample  pixel.Type
	samples      int
}

// of returns the kernel for pixels of a format.
func (k kernel) of(f pixel.Format) kernel {
	k.sample, k.samples = f.Type(), f.Layout().Samples()
	return k
}

// symbol returns a name such as "peaks", "sums_u8x3" or "correct_float_u16".
func (k kernel) symbol() string {
	suffixes := [...]string{pixel.Uint8: "_u8", pixel.Uint16: "_u16", pixel.Float32: "_float"}
	name := k.stem + suffixes[k.out] + suffixes[k.sample]
	if k.samples != 0 {
		name += fmt.Sprint("x", k.samples)
	}
	return name
}

// modules loads each source file when it is first needed, since the driver takes a while to compile one.
type modules struct {
	architecture int
	kernels      sync.Map // of kernel to cudriver.Kernel

	mu     sync.Mutex
	loaded map[string]cudriver.Module
}

func (m *modules) find(k kernel) (cudriver.Kernel, error) {
	if found, ok := m.kernels.Load(k); ok {
		return found.(cudriver.Kernel), nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	module, ok := m.loaded[k.source]
	if !ok {
		ptx, err := kernels.PTX(k.source, m.architecture)
		if err != nil {
			return cudriver.Kernel{}, err
		}
		if module, err = cudriver.LoadModule(ptx); err != nil {
			return cudriver.Kernel{}, err
		}
		if m.loaded == nil {
			m.loaded = map[string]cudriver.Module{}
		}
		m.loaded[k.source] = module
	}
	found, err := module.Kernel(k.symbol())
	if err == nil {
		m.kernels.Store(k, found)
	}
	return found, err
}

func (m *modules) close() (err error) {
	for _, module := range m.loaded {
		err = cmp.Or(err, module.Unload())
	}
	return err
}

// launch queues a kernel. args is the struct that it takes, from package kernels.
func launch[Args any](q *queue, k kernel, grid cudriver.Grid, args Args) {
	if q.err != nil {
		return
	}
	var found cudriver.Kernel
	if found, q.err = q.modules.find(k); q.err != nil {
		return
	}
	_ = q.parameter[(unsafe.Sizeof(args)-1)/8]
	*(*Args)(q.parameterAddress) = args
	q.queued(q.stream.Launch(found, grid, &q.parameterAddress))
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

func surfaceOf(s backend.Surface) kernels.Surface {
	return kernels.Surface{Data: cudriver.Address(s.Addr), Stride: int64(s.Stride), Width: int32(s.Width), Height: int32(s.Height)}
}

// runGrid gives a thread to each run of a surface whose rows have this length.
func runGrid(length, run, height int) cudriver.Grid {
	const threads = 256
	return cudriver.Grid{X: ceilDiv(ceilDiv(length, run)*height, threads), Y: 1, Z: 1, Threads: threads}
}

// sharedGrid is for kernels whose threads share out a surface: as many blocks as stay resident, if there is work for them.
func (d *device) sharedGrid(s backend.Surface, bytesPerStep, blocksPerMultiprocessor int) cudriver.Grid {
	const threads = 512
	blocks := ceilDiv(s.Width*s.Height*s.Format.Size(), threads*bytesPerStep)
	return cudriver.Grid{X: min(blocks, blocksPerMultiprocessor*d.gpu.multiprocessors), Y: 1, Z: 1, Threads: threads}
}

// reversed returns 1 if blue comes first in s's pixels, and 0 if not.
func reversed(s backend.Surface) int32 { return int32(s.Format.Layout().Index(0) / 2) }
