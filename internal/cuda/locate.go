package cuda

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/cuda/kernels"
	"github.com/pixlane/pixlane/internal/sys/cudriver"
	"github.com/pixlane/pixlane/pixel"
)

func levelOf(l backend.Level) kernels.Level {
	return kernels.Level{
		Surface: surfaceOf(l.Surface), First: int64(l.Offsets[0]), Next: int64(l.Offsets[1] - l.Offsets[0]),
		Step: int32(l.Format.Size()), Colors: int32(l.Colors), Halvings: int32(l.Halvings),
	}
}

func init() {
	implement(func(q *queue, k *backend.Reduce) {
		for _, r := range k.Reductions {
			grid := runGrid(r.Dst.Width, 1, r.Dst.Height)
			grid.Y = r.Dst.Colors
			launch(q, kernel{source: "sweep", stem: "reduce", sample: r.Src.Format.Type()}, grid, kernels.ReduceArgs{
				Dst: levelOf(r.Dst), Src: levelOf(r.Src),
			})
		}
	})
}

type locator struct {
	store
	shape  *backend.Shape
	sweeps []sweepTables
	stages []kernels.Stage
	// room is how many seeds a sweep makes room for. It grows to what the frames need.
	room atomic.Int64
}

type sweepTables struct{ probes, spots cudriver.Address }

func (d *device) NewLocator(s *backend.Shape) (backend.Locator, error) {
	l := &locator{store: store{device: d}, shape: s}
	l.room.Store(1 << 15)
	for _, all := range s.Sweeps {
		var probes []kernels.Probe
		var spots []backend.Spot
		for _, p := range all {
			probes = append(probes, kernels.Probe{
				Pose: p.Pose, Width: int32(p.Width), Height: int32(p.Height), FirstSpot: int32(len(spots)), Spots: int32(len(p.Spots)),
			})
			spots = append(spots, p.Spots...)
		}
		l.sweeps = append(l.sweeps, sweepTables{table(&l.store, probes), table(&l.store, spots)})
	}
	for _, st := range s.Stages {
		// A cluster to a row keeps the widths small, however large the pattern.
		const width = int(unsafe.Sizeof(st.Clusters[0])) / 4
		floats := unsafe.Slice(&st.Clusters[0].X[0], width*len(st.Clusters))
		clusters := l.keep(pixel.Wrap(floats, width, len(st.Clusters), pixel.Gray), 1)
		l.stages = append(l.stages, kernels.Stage{
			Clusters: clusters, PerColor: int32(len(st.Clusters) / s.Colors),
			Count: int32(st.Count), Radius: st.Radius, Stride: st.Stride, Tolerance: st.Tolerance,
		})
	}
	return l, l.finish()
}

const poseSize = int(unsafe.Sizeof(backend.Pose{}))

// Sweep keeps the seeds on the device through all the legs. It starts again if they did not fit.
func (l *locator) Sweep(sweep backend.Sweep, legs []backend.Leg) (poses []backend.Pose, err error) {
	for {
		room, seeds := int(l.room.Load()), 0
		err = l.device.compute(func(q *queue) {
			// In host memory the counts take the place of the first pose.
			q.needHost((1 + room) * poseSize)
			parts := q.carve(room*poseSize, room*poseSize, 4*(1+len(legs)))
			q.clear(parts[2], 4*(1+len(legs)))
			lists := func(i int) kernels.List {
				return kernels.List{Poses: parts[i%2], Count: parts[2] + cudriver.Address(4*i), Room: uint32(room)}
			}
			l.queueSweep(q, sweep, lists(0))
			for i, leg := range legs {
				l.queueClimb(q, leg, lists(i), lists(i+1))
			}
			launch(q, kernel{source: "sweep", stem: "deliver"}, runGrid(4096, 1, 1), kernels.DeliverArgs{
				From: lists(len(legs)), Seeds: lists(0).Count, To: q.hostAddress + cudriver.Address(poseSize), Counts: q.hostAddress,
			})
		}, func(q *queue) {
			counts := hostAs[uint32](q, 2)
			seeds, poses = int(counts[0]), slices.Clone(hostAs[backend.Pose](q, 1+int(counts[1]))[1:])
		})
		switch {
		case err != nil || seeds <= room:
			return poses, err
		case seeds > backend.MaxSeeds:
			return nil, backend.ErrCrowded
		}
		l.room.Store(int64(min(2*seeds, backend.MaxSeeds)))
	}
}

func (l *locator) queueSweep(q *queue, sweep backend.Sweep, seeds kernels.List) {
	// A block scores a tile of 32×32 positions and yields 30×30. A spot costs it about 64 cycles.
	const yield, threads, spotCycles = 30, 256, 64
	columns := ceilDiv(sweep.Level.Width, yield)
	tiles := columns * ceilDiv(sweep.Level.Height, yield)
	tables := l.sweeps[sweep.Probes]
	args := kernels.SweepArgs{
		Level: levelOf(sweep.Level), Probes: tables.probes, Spots: tables.spots,
		Seeds: seeds, Columns: int32(columns), Tiles: int32(tiles), Floor: sweep.Floor,
	}
	tasks, each := tiles*len(l.shape.Sweeps[sweep.Probes]), l.perLaunch(spotCycles*backend.MaxSpots)
	for first := 0; first < tasks; first += each {
		args.First = int64(first)
		launch(q, kernel{source: "sweep", stem: "sweep"}, cudriver.Grid{X: min(each, tasks-first), Y: 1, Z: 1, Threads: threads}, args)
	}
}

// perLaunch returns how many tasks a launch may take, if each costs so many cycles for each colour.
func (l *locator) perLaunch(cycles int) int {
	return max(1, launchCycles/(cycles*l.shape.Colors)) * l.device.gpu.multiprocessors
}

// Climb has the kernel work on the poses in host memory.
func (l *locator) Climb(poses []backend.Pose, leg backend.Leg) error {
	return l.device.compute(func(q *queue) {
		if q.needHost(len(poses) * poseSize); q.err == nil {
			copy(hostAs[backend.Pose](q, len(poses)), poses)
			l.queueClimb(q, leg, kernels.List{Poses: q.hostAddress, Room: uint32(len(poses))}, kernels.List{})
		}
	}, func(q *queue) { copy(poses, hostAs[backend.Pose](q, len(poses))) })
}

func (l *locator) queueClimb(q *queue, leg backend.Leg, from, to kernels.List) {
	args := kernels.ClimbArgs{
		Level: levelOf(leg.Level), Right: int64(min(leg.Level.Width-1, 1) * leg.Level.Format.Size()),
		Below: int64(min(leg.Level.Height-1, 1) * leg.Level.Stride),
		Stage: l.stages[leg.Stage], Limits: l.shape.Limits, From: from, To: to,
		Floor: leg.Floor, Hope: leg.Hope, Slack: leg.Slack, Readings: int32(leg.Readings),
	}
	k, threads := kernel{source: "climb", stem: "climb_narrow", sample: leg.Level.Format.Type()}, 32
	if args.Stage.Count > 1024 {
		k.stem, threads = "climb_wide", 512
	}
	// A point costs about a cycle a reading. There are no more blocks than can run at once, since most of a list may be empty.
	each, resident := l.perLaunch(int(args.Stage.Count)*leg.Readings), 1024/threads*l.device.gpu.multiprocessors
	for first := 0; first < int(from.Room); first += each {
		args.First, args.Last = uint32(first), uint32(min(first+each, int(from.Room)))
		launch(q, k, cudriver.Grid{X: min(int(args.Last-args.First), resident), Y: 1, Z: 1, Threads: threads}, args)
	}
}
