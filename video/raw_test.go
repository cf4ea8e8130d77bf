package video

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/internal/format/rawvideo"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
	"github.com/pixlane/pixlane/pixel"
)

var le, be = binary.LittleEndian, binary.BigEndian

const rawWidth, rawHeight, rawFrames = 8, 4, 3

// counting returns samples that count up from 1000, or from 10 if they have 8 bits, in rows from the top.
func counting(bits, channels int) (samples []uint16) {
	for i := range rawWidth * rawHeight * rawFrames * channels {
		samples = append(samples, uint16((map[bool]int{true: 10, false: 1000}[bits == 8]+i)%(1<<bits)))
	}
	return samples
}

// pack lays samples out in whole bytes or, with no order, in a row of bits.
func pack(samples []uint16, bits int, order binary.AppendByteOrder) (b []byte) {
	for i, v := range samples {
		if bits > 8 && order != nil {
			b = order.AppendUint16(b, v)
			continue
		}
		for bit := range bits {
			if (i*bits+bit)%8 == 0 {
				b = append(b, 0)
			}
			b[len(b)-1] = b[len(b)-1]<<1 | byte(v>>(bits-1-bit)&1)
		}
	}
	return b
}

func blueFirst(samples []uint16) {
	for p := range slices.Chunk(samples, 3) {
		slices.Reverse(p)
	}
}

func header(size int, start string, fields map[int]int) []byte {
	b := make([]byte, size)
	copy(b, start)
	for at, v := range fields {
		le.PutUint32(b[at:], uint32(v))
	}
	return b
}

func ser(color, byteOrder, bits, frames int) []byte {
	return header(178, "LUCAM-RECORDER", map[int]int{18: color, 22: byteOrder, 26: rawWidth, 30: rawHeight, 34: bits, 38: frames})
}

// A cine is a file as a Phantom camera saves it, at 1000 frames a second, with frames at 0, 1 and 5 ms.
type cine struct {
	bits, channels int
	mosaic, packed bool
}

func (c cine) bytes() []byte {
	const bitmap, setup, setupSize = 44, 84, 0x1700
	samples, stored, packing, order := counting(c.bits, c.channels), (c.bits+7)&^7*c.channels, 0, binary.AppendByteOrder(le)
	if c.channels == 3 {
		blueFirst(samples)
	}
	if c.packed {
		packing, order = map[int]int{10: 256, 12: 1024}[c.bits], nil
	}
	kind, filter := 0, 0
	if c.mosaic {
		kind, filter = 2, 4
	}
	times := header(8, "", map[int]int{0: 8 + 8*rawFrames, 4: 1002})
	for _, ms := range []uint64{0, 1, 5} {
		times = le.AppendUint64(times, 1700000000<<32+(ms<<32+500)/1000)
	}
	table := setup + setupSize + len(times)
	file := slices.Concat(
		header(bitmap, "CI\x2C\x00", map[int]int{4: kind | 1<<16, 12: rawFrames, 20: rawFrames, 24: bitmap, 28: setup, 32: table}),
		header(setup-bitmap, "", map[int]int{0: 40, 4: rawWidth, 8: rawHeight, 12: 1 | stored<<16, 16: packing}),
		header(setupSize, "", map[int]int{140: 'S' | 'T'<<8 | setupSize<<16, 768: 1000, 808: filter, 896: c.bits}),
		times, make([]byte, 8*rawFrames))
	for i, frame := range slices.Collect(slices.Chunk(samples, len(samples)/rawFrames)) {
		rows := slices.Collect(slices.Chunk(frame, rawWidth*c.channels))
		if !c.packed {
			slices.Reverse(rows)
		}
		data := pack(slices.Concat(rows...), c.bits, order)
		le.PutUint64(file[table+8*i:], uint64(len(file)))
		file = slices.Concat(file, header(8, "", map[int]int{0: 8, 4: len(data)}), data)
	}
	return file
}

// wantCounting wants the samples of counting.
func wantCounting(t *testing.T, got reading, bits, channels int) {
	t.Helper()
	format := map[int]pixel.Layout{1: pixel.Gray, 3: pixel.RGB}[channels].With(map[bool]pixel.Type{true: pixel.Uint8, false: pixel.Uint16}[bits == 8])
	equal(t, []any{got.Width, got.Height, got.Format, got.Frames, got.last.WhiteLevel(), got.err}, []any{rawWidth, rawHeight, format, rawFrames, float64(int(1)<<bits - 1), io.EOF})
	equal(t, got.pix, pack(counting(bits, channels), bits, le))
}

func TestCineSamplesAreUnchanged(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "") // FFmpeg is not needed
	for c, notes := range map[cine][]string{
		{bits: 8, channels: 1}: nil, {bits: 12, channels: 1}: nil, {bits: 14, channels: 1}: nil, {bits: 16, channels: 1}: nil,
		{bits: 8, channels: 3}: nil, {bits: 12, channels: 3}: nil, {bits: 12, channels: 1, mosaic: true}: {"mosaic (RGGB)"},
		{bits: 12, channels: 1, packed: true}: nil, {bits: 10, channels: 1, packed: true}: {"on the camera's curve"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			got := read(t, save(t, "a.cine", c.bytes()))
			wantCounting(t, got, c.bits, c.channels)
			wantSeconds(t, got.times, 0, 0.001, 0.005)
			equal(t, []any{got.FPS, got.Duration}, []any{1000.0, 6 * time.Millisecond})
			got.notes.want(t, notes...)
		})
	}
}

// With 8 bits FFmpeg changes nothing, so it can confirm the test's idea of the headers, and of which way is up.
func TestFFmpegAgreesOnCineAndSER(t *testing.T) {
	studio(t)
	for channels, format := range map[int]string{1: "gray", 3: "rgb24"} {
		want := pack(counting(8, channels), 8, le)
		for _, name := range []string{save(t, "a.cine", cine{bits: 8, channels: channels}.bytes()), save(t, "a.ser", ser(channels/3*100, 0, 8, rawFrames), want)} {
			equal(t, ffmpegtest.Run(t, "-i "+name+" -pix_fmt "+format+" -f rawvideo -"), want)
		}
	}
}

func TestSERSamplesAreUnchanged(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		color, saysOrder, bits int
		order                  binary.AppendByteOrder
		notes                  []string
	}{
		{0, 0, 8, le, nil}, {0, 0, 12, le, nil}, {0, 0, 16, le, nil}, {0, 1, 16, le, nil}, {0, 1, 16, be, nil}, {0, 1, 12, be, nil}, {0, 1, 12, le, nil},
		{8, 0, 8, le, []string{"mosaic (RGGB)"}}, {11, 0, 16, le, []string{"mosaic (BGGR)"}}, {100, 0, 16, le, nil}, {101, 0, 8, le, nil}, {101, 0, 16, le, nil},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			channels := 1 + c.color/100*2
			samples := counting(c.bits, channels)
			if c.color == 101 {
				blueFirst(samples)
			}
			var times []byte
			for _, ms := range []uint64{0, 10, 50} {
				times = le.AppendUint64(times, 638e15+ms*1e4)
			}
			got := read(t, save(t, "a.ser", ser(c.color, c.saysOrder, c.bits, rawFrames), pack(samples, c.bits, c.order), times))
			wantCounting(t, got, c.bits, channels)
			wantSeconds(t, got.times, 0, 0.01, 0.05)
			got.notes.want(t, c.notes...)
		})
	}
}

// A dark frame is a level and some noise, which shows its byte order whatever the header says.
func TestSERNoiseShowsItsByteOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	random, samples := rand.New(rand.NewPCG(1, 2)), counting(16, 1)
	for i := range samples {
		samples[i] = uint16(3000 + 100*random.NormFloat64())
	}
	for saysOrder := range 2 {
		for _, order := range []binary.AppendByteOrder{le, be} {
			equal(t, read(t, save(t, "a.ser", ser(0, saysOrder, 16, rawFrames), pack(samples, 16, order))).pix, pack(samples, 16, le))
		}
	}
}

func TestCineAndSERCutAnywhere(t *testing.T) {
	t.Chdir(t.TempDir())
	const frameBytes = 2 * rawWidth * rawHeight
	samples := pack(counting(12, 1), 12, le)
	for step, file := range map[int][]byte{frameBytes + 8: cine{bits: 12, channels: 1}.bytes(), frameBytes: append(ser(0, 0, 12, rawFrames), samples...)} {
		for missing := 1; missing < len(file)-14; missing += 1 + missing/20 {
			whole := rawFrames - 1 - (missing-1)/step
			if save(t, "cut", file[:len(file)-missing]); whole <= 0 {
				_, err := Open(t.Context(), "cut")
				wantError(t, err, imageio.ErrCorrupt)
				continue
			}
			got := read(t, "cut")
			wantError(t, got.err, imageio.ErrCorrupt, fmt.Sprintf("cut off: %d of the 3 frames were read", whole))
			equal(t, got.pix, samples[:whole*frameBytes])
		}
	}

	// A capture program that crashed has left the count at 0.
	got := read(t, save(t, "crashed.ser", ser(0, 0, 12, 0), samples))
	wantCounting(t, got, 12, 1)
	got.notes.want(t, "not finished")
}

func TestNoHeaderUpsetsTheRawReader(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range [][]byte{cine{bits: 12, channels: 1}.bytes(), append(ser(0, 0, 12, rawFrames), pack(counting(12, 1), 12, le)...)} {
		for at := 16; at+4 <= len(file); at += 2 {
			if at > 84 && le.Uint32(file[at:]) == 0 {
				continue
			}
			for _, v := range []uint32{0, 1, 1<<31 - 1, 1<<32 - 1} {
				spoilt := slices.Clone(file)
				le.PutUint32(spoilt[at:], v)
				if r, err := Open(t.Context(), save(t, "spoilt", spoilt)); err == nil {
					check(t, r.Close())
					if got := read(t, "spoilt"); len(got.pix) > len(file) {
						t.Fatalf("with %d at %d, %d bytes came of %d", v, at, len(got.pix), len(file))
					}
				}
			}
		}
	}
}

// Each frame that a header counts as whole must be in the file. In a Cine file, the entry of one may still be damaged.
func FuzzCineAndSER(f *testing.F) {
	f.Add(cine{bits: 12, channels: 1, packed: true}.bytes())
	f.Add(cine{bits: 8, channels: 3}.bytes())
	f.Add(append(ser(0, 0, 12, rawFrames), pack(counting(12, 1), 12, le)...))
	f.Add(append(ser(101, 1, 8, 0), pack(counting(8, 3), 8, le)...))
	f.Fuzz(func(t *testing.T, content []byte) {
		file := raster.NewFile(bytes.NewReader(content), int64(len(content)))
		v, err := rawvideo.Parse(file)
		if err != nil || v == nil || v.Whole == 0 {
			return
		}
		if v.Whole > min(v.Declared, len(content)) || v.Width*v.Height > len(content) || v.Times != nil && len(v.Times) != v.Whole {
			t.Fatalf("%d bytes give %+v", len(content), v)
		}
		frame, err := pixel.New(v.Width, v.Height, v.Format)
		check(t, err)
		check(t, v.Read(frame, file, v.Whole-1))
		if err := v.Read(frame, file, 0); !errors.Is(err, imageio.ErrCorrupt) {
			check(t, err)
		}
	})
}
