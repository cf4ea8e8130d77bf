package cuda

import (
	"slices"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

func init() {
	implement(func(q *queue, k *backend.Halve) { q.makeLevel("halve", k.Dst, k.Src, 0, 0) })
	implement(func(q *queue, k *backend.Prime) { q.makeLevel("prime", k.Dst, k.Src, k.Margin(), k.Faint) })
	implement((*queue).sweep)
	implement((*queue).descend)
	implement((*queue).climb)
}

func levelOf(l backend.Level) kernels.Level {
	return kernels.Level{
		Surface: surfaceOf(l.Surface), First: int64(l.Offsets[0]), Next: int64(l.Offsets[1] - l.Offsets[0]),
		Step: int32(l.Format.Size()), Colors: int32(l.Colors), Halvings: int32(l.Halvings),
	}
}

func (q *queue) makeLevel(stem string, dst, src backend.Level, margin int, faint float32) {
	grid := runGrid(dst.Width, 1, dst.Height)
	grid.Y = dst.Colors
	launch(q, kernel{source: "pyramid", stem: stem, sample: src.Format.Type()}, grid,
		kernels.LevelArgs{Dst: levelOf(dst), Src: levelOf(src), Margin: int32(margin), Faint: faint})
}

type locator struct {
	store
	shape *backend.Shape
	// sweeps holds the tables of each.
	sweeps []kernels.SweepArgs
	stages []cudriver.Address
}

func (d *device) NewLocator(s *backend.Shape) (backend.Locator, error) {
	l := &locator{store: store{device: d}, shape: s}
	for _, all := range s.Sweeps {
		var fans []kernels.Fan
		var spots []backend.Spot
		var bases [][backend.MaxRank]float32
		var probes []backend.Probe
		for _, f := range all {
			fans = append(fans, kernels.Fan{
				Outlook: f.Outlook, Width: int32(f.Width), Height: int32(f.Height), Rank: int32(f.Rank),
				FirstSpot: int32(len(spots)), Spots: int32(len(f.Spots)), FirstProbe: int32(len(probes)), Probes: int32(len(f.Probes)),
			})
			spots, bases, probes = append(spots, f.Spots...), append(bases, f.Basis...), append(probes, f.Probes...)
		}
		l.sweeps = append(l.sweeps, kernels.SweepArgs{
			Fans: table(&l.store, fans), Spots: table(&l.store, spots), Bases: table(&l.store, bases), Probes: table(&l.store, probes),
		})
	}
	for _, st := range s.Stages {
		// A cluster to a row keeps the widths small, however large the pattern.
		const width = int(unsafe.Sizeof(st.Clusters[0])) / 4
		floats := unsafe.Slice(&st.Clusters[0].X[0], width*len(st.Clusters))
		l.stages = append(l.stages, l.keep(pixel.Wrap(floats, width, len(st.Clusters), pixel.Gray), 1))
	}
	return l, l.finish()
}

// Batch is about as many as there are warps at work at once.
func (l *locator) Batch() int { return max(1024, 32*l.device.gpu.multiprocessors) }

// inLaunches cuts tasks that each cost a multiprocessor so many cycles into launches.
func (q *queue) inLaunches(tasks, cycles int, launch func(first, count int)) {
	each := max(1, launchCycles/cycles) * q.gpu.multiprocessors
	for first := 0; first < tasks && q.err == nil; first += each {
		count := min(each, tasks-first)
		q.pace(float64(count) * float64(cycles))
		launch(first, count)
	}
}

func listOf(s backend.Seeds) kernels.List {
	return kernels.List{Poses: cudriver.Address(s.Addr) + cudriver.Address(sizeOf[backend.Census]()), Count: cudriver.Address(s.Addr), Room: uint32(s.Room())}
}

func (q *queue) sweep(k *backend.Sweep) {
	// A block scores a tile of 32×16 positions and yields 30×14. A tap costs it about 80 cycles.
	const across, down, threads, tapCycles = 30, 14, 128, 80
	l := k.With.(*locator)
	columns := ceilDiv(k.Canvas.Width, across)
	tiles := columns * ceilDiv(k.Canvas.Height, down)
	args := l.sweeps[k.Fans]
	args.Canvas, args.Margin, args.Columns, args.Tiles = levelOf(k.Canvas), int32(k.Margin), int32(columns), int32(tiles)
	args.Census, args.Seeds, args.Bar = cudriver.Address(k.Seeds.Addr), listOf(k.Seeds), k.Bar
	args.Same, args.Reversed = l.shape.Polarity.Signs()
	stem := "sweep_shades"
	if l.shape.Method == backend.Edges {
		stem = "sweep_directions"
	}
	q.clear(args.Census, sizeOf[backend.Census]())
	q.inLaunches(tiles*len(l.shape.Sweeps[k.Fans]), tapCycles*backend.MaxTaps, func(first, count int) {
		args.First = int64(first)
		launch(q, kernel{source: "sweep", stem: stem}, cudriver.Grid{X: count, Y: 1, Z: 1, Threads: threads}, args)
	})
}

// descend keeps the poses on the device through all the legs.
func (q *queue) descend(k *backend.Descend) {
	type header struct {
		progress backend.Progress
		count    uint32
	}
	size := k.Most * sizeOf[backend.Pose]()
	host, address := q.reserve(sizeOf[header]() + size)
	parts := q.carve(size, size, 4*(1+len(k.Legs)))
	list := func(i int) kernels.List {
		return kernels.List{Poses: parts[i%2], Count: parts[2] + cudriver.Address(4*i), Room: uint32(k.Most)}
	}
	q.clear(parts[2], 4*(1+len(k.Legs)))
	launch(q, kernel{source: "sweep", stem: "pick"}, cudriver.Grid{X: q.gpu.multiprocessors, Y: 1, Z: 1, Threads: 256}, kernels.PickArgs{
		Census: cudriver.Address(k.Seeds.Addr), Seeds: listOf(k.Seeds), Batch: list(0), Progress: address, First: int32(k.First), Last: int32(k.Last),
	})
	for i := range k.Legs {
		q.climbLeg(k.With.(*locator), &k.Legs[i], list(i), list(i+1))
	}
	launch(q, kernel{source: "sweep", stem: "deliver"}, runGrid(4096, 1, 1), kernels.DeliverArgs{
		From: list(len(k.Legs)), To: address + cudriver.Address(sizeOf[header]()), Count: address + cudriver.Address(unsafe.Offsetof(header{}.count)),
	})
	q.then(func() {
		h := bytesAs[header](host, 1)[0]
		k.Progress, k.Poses = h.progress, slices.Clone(bytesAs[backend.Pose](host[sizeOf[header]():], int(h.count)))
	})
}

// climb has the kernels work on the poses in host memory.
func (q *queue) climb(k *backend.Climb) {
	host, address := q.reserve(len(k.Poses) * sizeOf[backend.Pose]())
	if q.err != nil {
		return
	}
	poses := bytesAs[backend.Pose](host, len(k.Poses))
	copy(poses, k.Poses)
	for i := range k.Legs {
		q.climbLeg(k.With.(*locator), &k.Legs[i], kernels.List{Poses: address, Room: uint32(len(poses))}, kernels.List{})
	}
	q.then(func() { copy(k.Poses, poses) })
}

func (q *queue) climbLeg(l *locator, leg *backend.Leg, from, to kernels.List) {
	stage, level := &l.shape.Stages[leg.Stage], &leg.Level
	args := kernels.ClimbArgs{
		Level: levelOf(*level), Right: int64(min(level.Width-1, 1) * level.Format.Size()), Below: int64(min(level.Height-1, 1) * level.Stride),
		Stage: kernels.Stage{
			Clusters: l.stages[leg.Stage], PerColor: int32(len(stage.Clusters) / level.Colors), Count: int32(stage.Count), Reach: stage.Reach, Build: stage.Build,
		},
		Rules: leg.Rules, From: from, To: to,
	}
	// A sample costs about a cycle. A pose gets more threads the more it has.
	k, threads, samples := kernel{source: "climb", stem: "climb32", sample: level.Format.Type()}, 32, stage.Count*level.Colors
	switch edges := l.shape.Method == backend.Edges; {
	case edges && stage.Count <= 128:
		k.source, k.stem, samples = "sight", "sight32", 14*samples
	case edges:
		k.source, k.stem, threads, samples = "sight", "sight256", 256, 14*samples
	case stage.Count > 2048:
		k.stem, threads = "climb512", 512
	case stage.Count > 256:
		k.stem, threads = "climb128", 128
	}
	// There are no more blocks than can run at once, since most of a list may be empty.
	resident := 1024 / threads * q.gpu.multiprocessors
	q.inLaunches(int(from.Room), samples*int(leg.Rules.Readings), func(first, count int) {
		args.First, args.Last = uint32(first), uint32(first+count)
		launch(q, k, cudriver.Grid{X: min(count, resident), Y: 1, Z: 1, Threads: threads}, args)
	})
}
