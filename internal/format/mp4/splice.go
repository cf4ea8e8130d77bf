package mp4

import (
	"slices"

	"github.com/bluenviron/mediacommon/v2/pkg/bits"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
)

// A Splicer makes one stream of access units from several encoders, or from one with gaps. Two keyframes in a row must
// differ in idr_pic_id (H.264, 7.4.3), and an encoder sees to that only among its own neighbours.
// The pictures must be progressive and 4:2:0.
type Splicer struct {
	last keyID
}

// A keyID is idr_pic_id plus one, which is what its Exp-Golomb code spells. It is 0 for any other picture.
type keyID uint32

// Next returns the Annex B access unit as it is, or a copy with another idr_pic_id.
func (s *Splicer) Next(unit []byte) []byte {
	id := keyIDOf(unit)
	if id != 0 && id == s.last {
		unit = renumber(unit)
		id = keyIDOf(unit)
	}
	s.last = id
	return unit
}

func keyIDOf(unit []byte) keyID {
	if !IsKey(unit) {
		return 0
	}
	var sps h264.SPS
	for kind, nal := range nalUnits(unit) {
		if kind == h264.NALUTypeSPS && sps.Unmarshal(nal) != nil {
			break
		}
		if kind == h264.NALUTypeIDR {
			const enough = 32
			id, _ := findKeyID(h264.EmulationPreventionRemove(nal[:min(len(nal), enough)]), &sps)
			return id
		}
	}
	return 0
}

// findKeyID reads a slice's header (7.3.3), and returns also the place of the first set bit in the ID's code.
func findKeyID(slice []byte, sps *h264.SPS) (id keyID, place int) {
	_, start, err := FrameNumber(slice, int(sps.Log2MaxFrameNumMinus4)+4)
	if err != nil {
		return 0, 0
	}
	at := start
	value, err := bits.ReadGolombUnsigned(slice, &at)
	if err != nil {
		return 0, 0
	}
	return keyID(value + 1), (start + at) / 2
}

// renumber puts 00001111 between the zeros of each slice's ID and its other bits. That is the code of a larger number,
// and longer by a whole byte, so all that is aligned after it stays so.
func renumber(unit []byte) (made []byte) {
	var sps h264.SPS
	for kind, nal := range nalUnits(unit) {
		if kind == h264.NALUTypeSPS {
			_ = sps.Unmarshal(nal) // keyIDOf has read it
		}
		if kind == h264.NALUTypeIDR {
			slice := h264.EmulationPreventionRemove(nal)
			_, place := findKeyID(slice, &sps)
			i, shift := place/8, place%8
			after := slice[i] & (0xFF >> shift)
			nal = PreventEmulation(slices.Replace(slice, i, i+1, slice[i]&^after|0x0F>>shift, 0x0F<<(8-shift)|after))
		}
		made = append(append(made, 0, 0, 0, 1), nal...)
	}
	return made
}
