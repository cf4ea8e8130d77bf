package mp4

import (
	"bytes"
	"iter"

	"github.com/bluenviron/mediacommon/v2/pkg/bits"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
)

var startCode = []byte{0, 0, 1}

func kindOf(nal []byte) h264.NALUType { return h264.NALUType(nal[0] & 0x1F) }

// nalUnits yields the parts of an Annex B access unit. The library's own parser refuses a unit of over 8 MiB or 50
// slices, which a large noisy frame or a machine with many cores gives.
func nalUnits(unit []byte) iter.Seq2[h264.NALUType, []byte] {
	return func(yield func(h264.NALUType, []byte) bool) {
		for nal := range bytes.SplitSeq(unit, startCode) {
			if nal = bytes.TrimRight(nal, "\x00"); len(nal) > 0 && !yield(kindOf(nal), nal) {
				return
			}
		}
	}
}

// IsGray reports whether an Annex B stream starts with a parameter set for pictures that have no colour.
func IsGray(stream []byte) bool {
	for kind, nal := range nalUnits(stream) {
		if sps := new(h264.SPS); kind == h264.NALUTypeSPS {
			return sps.Unmarshal(nal) == nil && sps.ProfileIdc >= highProfile && sps.ChromaFormatIdc == 0
		}
	}
	return false
}

// IsKey reports whether decoding can start at an Annex B access unit. It reads only as far as the first slice's start.
func IsKey(unit []byte) bool {
	for len(unit) > 0 {
		if _, unit, _ = bytes.Cut(unit, startCode); len(unit) > 0 {
			if kind := kindOf(unit); kind == h264.NALUTypeIDR || kind == h264.NALUTypeNonIDR {
				return kind == h264.NALUTypeIDR
			}
		}
	}
	return false
}

// Split returns the NAL units of an Annex B access unit, without their start codes.
func Split(unit []byte) (nals [][]byte) {
	for _, nal := range nalUnits(unit) {
		nals = append(nals, nal)
	}
	return nals
}

// FrameNumber reads a slice's header (7.3.3) as far as its frame_num of so many bits, and also returns the place of the
// next bit. The slice is a NAL unit whose emulation prevention has been removed.
func FrameNumber(slice []byte, width int) (number uint64, next int, err error) {
	next = 8
	for range 3 { // first_mb_in_slice, slice_type, pic_parameter_set_id
		if _, err := bits.ReadGolombUnsigned(slice, &next); err != nil {
			return 0, 0, err
		}
	}
	number, err = bits.ReadBits(slice, &next, width)
	return number, next, err
}

// PreventEmulation keeps start codes out of a NAL unit (7.4.1).
func PreventEmulation(raw []byte) (nal []byte) {
	zeros := []byte{0, 0}
	for _, b := range raw {
		if b <= 3 && bytes.HasSuffix(nal, zeros) {
			nal = append(nal, 3)
		}
		nal = append(nal, b)
	}
	if bytes.HasSuffix(nal, zeros) { // of a cabac_zero_word
		nal = append(nal, 3)
	}
	return nal
}
