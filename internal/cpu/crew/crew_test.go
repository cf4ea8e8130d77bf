package crew

import (
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"
)

func TestEachTaskRunsOnceWithAWorkerToItself(t *testing.T) {
	c := New(4)
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			for n := range 2000 {
				runs := make([]int, n%40)
				busy := make([]atomic.Bool, min(c.Size(), len(runs)))
				c.Run(len(runs), func(worker, task int) {
					if busy[worker].Swap(true) {
						t.Errorf("worker %d runs two tasks at once", worker)
					}
					runs[task]++
					busy[worker].Store(false)
				})
				for task, times := range runs {
					if times != 1 {
						t.Errorf("task %d ran %d times", task, times)
					}
				}
			}
		})
	}
	callers.Wait()
}

// Each task waits for all the others to start, so this ends only if every thread takes one.
func TestAllThreadsJoinIn(*testing.T) {
	c := New(3)
	for range 200 {
		var started sync.WaitGroup
		started.Add(c.Size())
		c.Run(c.Size(), func(int, int) {
			started.Done()
			started.Wait()
		})
	}
}

func TestPoolLendsAlignedMemory(t *testing.T) {
	var pool Pool[uint32]
	for _, n := range []int{3, 1000, 7} {
		s := pool.Get(n)
		if len(*s) != n || uintptr(unsafe.Pointer(&(*s)[0]))%CacheLine != 0 {
			t.Errorf("asked for %d values, got %d at %p", n, len(*s), *s)
		}
		pool.Put(s)
	}
}

func TestWorkThatIsGivenUpGoesNoFurther(t *testing.T) {
	for _, size := range []int{1, 4} {
		stop := make(chan struct{})
		c := New(size).Until(stop)
		var late atomic.Int64
		finished := Try(func() {
			c.Run(100, func(_, outer int) {
				c.AtMost(1).Run(100, func(_, inner int) {
					select {
					case <-stop:
						late.Add(1)
					default:
					}
					if outer == 3 && inner == 5 {
						close(stop)
					}
				})
			})
			t.Error("the work went on after its tasks were left out")
		})
		if finished || late.Load() >= int64(size) {
			t.Errorf("with %d threads, %d tasks began after the stop, and Try gave %v", size, late.Load(), finished)
		}
	}
}
