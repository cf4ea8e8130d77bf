package mp4

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
)

var errFull = errors.New("no space left")

// A disk is a file that cannot grow past its capacity.
type disk struct{ content []byte }

func (d *disk) WriteAt(p []byte, at int64) (int, error) {
	n := copy(d.content[at:cap(d.content)], p)
	d.content = d.content[:max(len(d.content), int(at)+n)]
	if n < len(p) {
		return n, errFull
	}
	return n, nil
}

func (d *disk) Truncate(size int64) error {
	d.content = d.content[:size]
	return nil
}

// The parameter sets of a 16×16 stream.
const parameters = "\x00\x00\x00\x01\x67\x42\xC0\x0A\xDA\x79\x00\x00\x00\x01\x68\xCE\x0F\xC8"

func unit(key bool, n int) []byte {
	if key {
		return append([]byte(parameters+"\x00\x00\x01\x65"), byte(n), 0x80)
	}
	return []byte{0, 0, 0, 1, 0x09, 0xF0, 0, 0, 0, 1, 0x41, byte(n), 0x80}
}

// timeline returns the time of each frame in a file, and of its end. It fails on a gap or a torn fragment.
func timeline(t *testing.T, file []byte) []int64 {
	t.Helper()
	var parts fmp4.Parts
	if first := bytes.Index(file, []byte("moof")); first > 0 {
		if err := parts.Unmarshal(file[first-4:]); err != nil {
			t.Fatal(err)
		}
	}
	times := []int64{0}
	for _, part := range parts {
		if end := times[len(times)-1]; int64(part.Tracks[0].BaseTime) != end {
			t.Fatalf("a fragment starts at %d, but the one before ends at %d", part.Tracks[0].BaseTime, end)
		}
		for _, s := range part.Tracks[0].Samples {
			kind := map[bool]byte{false: 0x65, true: 0x41}[s.IsNonSyncSample]
			if want := []byte{0, 0, 0, 3, kind, byte(len(times) - 1), 0x80}; !bytes.Equal(s.Payload, want) {
				t.Fatalf("a frame is %x, want %x", s.Payload, want)
			}
			times = append(times, times[len(times)-1]+int64(s.Duration))
		}
	}
	return times
}

func TestTimesSurviveAnyFlushingAndAFullDisk(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		file := &disk{make([]byte, 0, 600+random.IntN(6000))}
		w := NewWriter(file, 30)
		var want []int64
		var now time.Duration
		var err error
		for n := 0; n < 40 && err == nil; n++ {
			want = append(want, now.Milliseconds()*90)
			if err = w.Write(unit(n == 0 || random.IntN(8) == 0, n), now-time.Minute); random.IntN(6) == 0 {
				err = w.Flush()
			}
			if sofar := timeline(t, file.content); err == nil && want[n]-sofar[len(sofar)-1] > ticksPerSecond/2 {
				t.Fatalf("seed %d: at %v, the file ends at tick %d", seed, now, sofar[len(sofar)-1])
			}
			now += time.Duration(1+random.IntN(300)) * time.Millisecond
		}
		err = w.Finish(now - time.Minute)
		got, want := timeline(t, file.content), append(want, now.Milliseconds()*90)
		if errors.Is(err, errFull) {
			got, want = got[:len(got)-1], want[:len(got)-1]
		} else if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got, want) || w.Playable() != (len(got) > 0) {
			t.Fatalf("seed %d (%v, playable: %v):\ngot  %v\nwant %v", seed, err, w.Playable(), got, want)
		}
	}
}
