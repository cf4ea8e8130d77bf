package cudaenc

import "github.com/pixlane/pixlane/internal/codec/h264"

// A level is a row of the standard's table A-1: the most that a stream may ask of a decoder.
type level struct {
	idc                            int
	macroblockRate, macroblocks    int
	kilobitRate, bufferKilobits    int
	reach, compression, frameLimit int // the longest vertical vector, MinCR, and 1/fR
}

// Level 1b is left out.
var levels = []level{
	{10, 1485, 99, 64, 175, 64, 2, 172},
	{11, 3000, 396, 192, 500, 128, 2, 172},
	{12, 6000, 396, 384, 1000, 128, 2, 172},
	{13, 11880, 396, 768, 2000, 128, 2, 172},
	{20, 11880, 396, 2000, 2000, 128, 2, 172},
	{21, 19800, 792, 4000, 4000, 256, 2, 172},
	{22, 20250, 1620, 4000, 4000, 256, 2, 172},
	{30, 40500, 1620, 10000, 10000, 256, 2, 172},
	{31, 108000, 3600, 14000, 14000, 512, 4, 172},
	{32, 216000, 5120, 20000, 20000, 512, 4, 172},
	{40, 245760, 8192, 20000, 25000, 512, 4, 172},
	{41, 245760, 8192, 50000, 62500, 512, 2, 172},
	{42, 522240, 8704, 50000, 62500, 512, 2, 172},
	{50, 589824, 22080, 135000, 135000, 512, 2, 172},
	{51, 983040, 36864, 240000, 240000, 512, 2, 172},
	{52, 2073600, 36864, 240000, 240000, 512, 2, 172},
	{60, 4177920, 139264, 240000, 240000, 512, 2, 300},
	{61, 8355840, 139264, 480000, 480000, 512, 2, 300},
	{62, 16711680, 139264, 800000, 800000, 512, 2, 300},
}

// widelyPlayed is the highest level that is taken only in case the content needs it.
const widelyPlayed = 51

func macroblocks(s h264.Settings) (columns, rows int) {
	return (s.Width + 15) / 16, (s.Height + 15) / 16
}

// levelFor returns the lowest level that holds the stream, or else the highest. At a constant quality, that is with any
// content: raw macroblocks, after headers of a few hundred bits.
func levelFor(s h264.Settings) level {
	columns, rows := macroblocks(s)
	count, side := columns*rows, max(columns, rows)
	worst := float64(3200*count + 512)
	for _, l := range levels {
		fits := count <= l.macroblocks && side*side <= 8*l.macroblocks && float64(count)*s.FPS <= float64(l.macroblockRate) &&
			s.FPS <= float64(l.frameLimit) && s.BitRate <= 1000*l.kilobitRate
		roomy := worst*s.FPS <= float64(1000*l.kilobitRate) && worst <= l.frameBits(s, true) && worst <= l.frameBits(s, false)
		if fits && (s.BitRate > 0 || roomy || l.idc >= widelyPlayed) {
			return l
		}
	}
	return levels[len(levels)-1]
}

// frameBits is the limit on an access unit (A.3.1 c and d), which is tighter for a stream's first.
func (l level) frameBits(s h264.Settings, first bool) float64 {
	columns, rows := macroblocks(s)
	fps := s.FPS
	if first {
		fps = float64(l.frameLimit)
	}
	return min(8*384*max(float64(columns*rows), float64(l.macroblockRate)/fps)/float64(l.compression), float64(1000*l.bufferKilobits))
}
