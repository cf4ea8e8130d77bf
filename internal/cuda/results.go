package cuda

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/pixlane/pixlane/internal/sys/cudriver"
)

// results is what a queue has to hand over once its work is done. Kernels write small results straight to host memory,
// where they arrive microseconds before the stream's own signal, so the host watches for them where that is enough.
type results struct {
	// reserved is how much of the queue's host memory is taken.
	reserved int
	readers  []func()
	// awaited holds the words that kernels write as the last thing that they do.
	awaited [][]atomic.Uint64

	// busy says that work is queued, and signals that the last of it writes awaited words, as expected says of the next.
	busy, signals, expected bool
	// blind says that some of the work reaches the host in a way that only the stream's own signal vouches for.
	blind bool
}

// forget keeps the lists' memory for the next user.
func (r *results) forget() {
	clear(r.readers)
	*r = results{readers: r.readers[:0], awaited: r.awaited[:0]}
}

// queued takes the driver's answer to a piece of work.
func (q *queue) queued(err error) {
	q.err, q.busy, q.signals, q.expected = err, true, q.expected, false
}

// reserve returns host memory for a result, and its address on the device. After an error there is none.
func (q *queue) reserve(size int) ([]byte, cudriver.Address) {
	const cacheLine = 64
	size = roundUp(size, cacheLine)
	if need := q.reserved + size; q.err == nil && need > len(q.host) {
		q.await()
		q.needHost(need)
	}
	if q.err != nil {
		return nil, 0
	}
	start := q.reserved
	q.reserved += size
	return q.host[start:][:size], q.hostAddress + cudriver.Address(start)
}

// unwritten is a word that no kernel gives as a result.
const unwritten = math.MaxUint64

// expect says that the next kernel ends by writing the first words of a result.
func (q *queue) expect(result []byte, words int) {
	if q.err != nil {
		return
	}
	awaited := bytesAs[atomic.Uint64](result, words)
	for i := range awaited {
		awaited[i].Store(unwritten)
	}
	q.awaited, q.expected = append(q.awaited, awaited), true
}

// then has read called once the work so far is done, unless some of it could not be queued.
func (q *queue) then(read func()) {
	if q.err == nil {
		q.readers = append(q.readers, read)
	}
}

// await waits for the queued work, and has its results read.
func (q *queue) await() {
	if q.flush() && q.watch() {
		q.busy = false
	}
	q.finish()
}

// finish is await without the watching.
func (q *queue) finish() {
	if q.err != nil || q.blind || q.busy {
		q.wait()
	}
	if q.err != nil {
		return
	}
	for _, read := range q.readers {
		read()
	}
	q.forget()
	q.ahead = 0
}

// flush starts the work, if watching for its words can show that it is done.
func (q *queue) flush() (watchable bool) {
	// Words that arrive tell the driver nothing, so an exclusive GPU would keep the caller from its managed memory.
	if watchable = q.err == nil && !q.blind && q.signals && !q.gpu.exclusive; watchable {
		q.stream.Flush()
	}
	return watchable
}

// watch reports whether the awaited words arrive within a moment. It does not call the driver.
func (q *queue) watch() bool {
	start := time.Now()
	for _, words := range q.awaited {
		for i := range words {
			for words[i].Load() == unwritten {
				if time.Since(start) > time.Millisecond {
					return false
				}
			}
		}
	}
	return true
}
