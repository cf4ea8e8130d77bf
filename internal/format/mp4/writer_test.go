package mp4

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	reference "github.com/abema/go-mp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
)

var errFull = errors.New("no space left")

// A disk is a file that cannot grow past its capacity.
type disk struct {
	content []byte
	// states are the content after each write, and synced is how many of them are known to be on the disk at each Sync.
	states [][]byte
	synced []int
}

func (d *disk) WriteAt(p []byte, at int64) (int, error) {
	n := copy(d.content[at:cap(d.content)], p)
	d.content = d.content[:max(len(d.content), int(at)+n)]
	if d.states = append(d.states, slices.Clone(d.content)); n < len(p) {
		return n, errFull
	}
	return n, nil
}

func (d *disk) Truncate(size int64) error {
	d.content = d.content[:size]
	return nil
}

func (d *disk) Sync() error {
	d.synced = append(d.synced, len(d.states))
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

func finished(file []byte) bool { return bytes.Index(file, []byte("mdat")) == len(fileType)+4 }

// indexed returns the frames of an ordinary file, as another's reader finds them by its index.
func indexed(t *testing.T, file []byte) (samples []*fmp4.Sample) {
	t.Helper()
	info, err := reference.Probe(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var path reference.BoxPath
	for kind := range strings.FieldsSeq("moov trak mdia minf stbl stss") {
		path = append(path, reference.StrToBoxType(kind))
	}
	keys, err := reference.ExtractBoxWithPayload(bytes.NewReader(file), nil, path)
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range info.Tracks[0].Chunks {
		data := file[chunk.DataOffset:]
		for _, s := range info.Tracks[0].Samples[len(samples):][:chunk.SamplesPerChunk] {
			key := slices.Contains(keys[0].Payload.(*reference.Stss).SampleNumber, uint32(len(samples)+1))
			samples, data = append(samples, &fmp4.Sample{Duration: s.TimeDelta, IsNonSyncSample: !key, Payload: data[:s.Size]}), data[s.Size:]
		}
	}
	return samples
}

// timeline returns the time of each frame in a file, and of its end. It fails on a gap or a torn fragment.
func timeline(t *testing.T, file []byte) []int64 {
	t.Helper()
	var parts fmp4.Parts
	if finished(file) {
		parts = fmp4.Parts{{Tracks: []*fmp4.PartTrack{{Samples: indexed(t, file)}}}}
	} else if first := bytes.Index(file, []byte("moof")); first > 0 {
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
		file := &disk{content: make([]byte, 0, 600+random.IntN(7000))}
		w := NewWriter(file, 30, image.Point{})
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
		if finished(file.content) != (err == nil) || !slices.Equal(got, want) || w.Playable() != (len(got) > 0) {
			t.Fatalf("seed %d (%v, playable: %v):\ngot  %v\nwant %v", seed, err, w.Playable(), got, want)
		}
	}
}

// Players of Windows and Android take the length from these three boxes.
func TestAFinishedFileHasItsDuration(t *testing.T) {
	for _, length := range []time.Duration{3 * time.Second, 20 * time.Hour} {
		file := &disk{content: make([]byte, 0, 9000)}
		w := NewWriter(file, 30, image.Point{})
		for n := range 10 {
			if err := w.Write(unit(n%4 == 0, n), length/10*time.Duration(n)); err != nil {
				t.Fatal(err)
			}
		}
		if err := w.Finish(length); err != nil {
			t.Fatal(err)
		}
		for kind, at := range map[string]int{"mvhd": 20, "tkhd": 24, "mdhd": 20} {
			b := file.content[bytes.LastIndex(file.content, []byte(kind)):]
			got := uint64(binary.BigEndian.Uint32(b[at:]))
			if b[4] == 1 {
				got = binary.BigEndian.Uint64(b[at+8:])
			}
			if want := uint64(length.Milliseconds() * 90); got != want {
				t.Errorf("%s gives %d ticks, want %d", kind, got, want)
			}
		}
		// The write that hides the fragments comes when the index is on the disk, and goes there itself.
		if n := len(file.states); !slices.Equal(file.synced, []int{n - 1, n}) || finished(file.states[n-2]) {
			t.Errorf("the file was synced after %v of %d writes", file.synced, n)
		}
	}
}

func TestDataPastFourGigabytes(t *testing.T) {
	if got := dataHeader(5 << 30); string(got) != "\x00\x00\x00\x01mdat\x00\x00\x00\x01\x40\x00\x00\x00" || len(got) > len(spare) {
		t.Errorf("got %q", got)
	}
}
