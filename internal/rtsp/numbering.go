package rtsp

import (
	"slices"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"

	"github.com/pixlane/pixlane/internal/format/mp4"
)

// A numbering follows the numbers of H.264's frames. A camera or a relay may drop frames before it numbers its packets,
// and FFmpeg would then refer to an older frame without a word. Of H.265 it complains.
type numbering struct {
	known     bool
	reference uint64 // the number of the last frame that others may refer to
}

// follows reports whether no such frame is missing before this one, as far as that can be told.
func (n *numbering) follows(sets, nals [][]byte) bool {
	var sps h264.SPS
	first := slices.IndexFunc(nals, func(nal []byte) bool { return avc.isSlice(avc.kind(nal)) })
	if first < 0 || len(sets) != 1 || sps.Unmarshal(sets[0]) != nil || sps.GapsInFrameNumValueAllowedFlag || sps.SeparateColourPlaneFlag {
		n.known = false
		return true
	}
	slice := nals[first]
	width := int(min(sps.Log2MaxFrameNumMinus4, 12) + 4)
	number, _, err := mp4.FrameNumber(h264.EmulationPreventionRemove(slice[:min(len(slice), 24)]), width)
	follows := !n.known || err != nil || avc.kind(slice) == avcKeySlice || (number-n.reference)&(1<<width-1) <= 1
	if slice[0]>>5 != 0 {
		n.known, n.reference = err == nil, number
	} else if !follows {
		n.known = false
	}
	return follows
}
