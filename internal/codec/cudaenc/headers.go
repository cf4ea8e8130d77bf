package cudaenc

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/pixlane/pixlane/internal/backend"
	"github.com/pixlane/pixlane/internal/codec/h264"
	"github.com/pixlane/pixlane/internal/format/mp4"
)

// The first bytes of NAL units. Every picture is a reference.
const (
	nalSlice = 0x61
	nalIDR   = 0x65
	nalSPS   = 0x67
	nalPPS   = 0x68
)

// frameNumBits is the width of frame_num, by which a decoder notices lost pictures.
const frameNumBits = 8

// A bitWriter writes syntax elements, from the top bit of each byte down.
type bitWriter struct {
	bytes  [64]byte
	length int
}

// put is the standard's u(n).
func (w *bitWriter) put(v, n int) {
	for n--; n >= 0; n-- {
		w.bytes[w.length/8] |= byte(v>>n&1) << (7 - w.length%8)
		w.length++
	}
}

func (w *bitWriter) flag(set bool) {
	if set {
		w.put(1, 1)
	} else {
		w.put(0, 1)
	}
}

// unsigned is ue(v), and signed se(v) (9.1).
func (w *bitWriter) unsigned(v int) { w.put(v+1, 2*bits.Len(uint(v+1))-1) }
func (w *bitWriter) signed(v int)   { w.unsigned(max(2*v-1, -2*v)) }

func startUnit(stream []byte, nal byte) []byte { return append(stream, 0, 0, 0, 1, nal) }

// appendUnit ends what has been written, and adds it to a stream with emulation prevention (7.4.1).
func (w *bitWriter) appendUnit(stream []byte, nal byte) []byte {
	w.put(1, 1)
	return append(startUnit(stream, nal), mp4.PreventEmulation(w.bytes[:(w.length+7)/8])...)
}

// parameterSets returns the SPS (7.3.2.1) and the PPS (7.3.2.2), in Annex B form.
func parameterSets(s h264.Settings, l level) []byte {
	columns, rows := macroblocks(s)
	var sps, pps bitWriter
	tools := toolsFor(s)
	high := tools.High || s.Profile == h264.High
	if high {
		sps.put(100, 8)        // profile_idc
		sps.put(0b00001100, 8) // constraint_set4_flag and constraint_set5_flag: no fields and no B slices
	} else {
		sps.put(66, 8)         // profile_idc: Baseline
		sps.put(0b11000000, 8) // constraint_set0_flag, and constraint_set1_flag for Constrained
	}
	sps.put(l.idc, 8)
	sps.unsigned(0) // seq_parameter_set_id
	if high {
		sps.unsigned(1)  // chroma_format_idc: 4:2:0
		sps.unsigned(0)  // bit_depth_luma_minus8
		sps.unsigned(0)  // and the chroma's
		sps.put(0b00, 2) // qpprime_y_zero_transform_bypass_flag, seq_scaling_matrix_present_flag
	}
	sps.unsigned(frameNumBits - 4)
	sps.unsigned(2) // pic_order_cnt_type: pictures are shown in the order in which they come
	sps.unsigned(1) // max_num_ref_frames
	sps.put(0, 1)   // gaps_in_frame_num_value_allowed_flag
	sps.unsigned(columns - 1)
	sps.unsigned(rows - 1)
	sps.put(0b11, 2) // frame_mbs_only_flag, direct_8x8_inference_flag
	if right, bottom := 16*columns-s.Width, 16*rows-s.Height; right+bottom > 0 {
		sps.put(1, 1) // frame_cropping_flag
		for _, cropped := range []int{0, right, 0, bottom} {
			sps.unsigned(cropped / 2)
		}
	} else {
		sps.put(0, 1)
	}
	sps.put(1, 1) // vui_parameters_present_flag
	sps.usability(s.FPS)

	pps.unsigned(0)      // pic_parameter_set_id
	pps.unsigned(0)      // seq_parameter_set_id
	pps.flag(tools.High) // entropy_coding_mode_flag
	pps.put(0, 1)        // bottom_field_pic_order_in_frame_present_flag
	pps.unsigned(0)      // num_slice_groups_minus1
	pps.unsigned(0)      // num_ref_idx_l0_default_active_minus1
	pps.unsigned(0)      // num_ref_idx_l1_default_active_minus1
	pps.flag(tools.High) // weighted_pred_flag
	pps.put(0, 2)        // weighted_bipred_idc
	pps.signed(0)        // pic_init_qp_minus26
	pps.signed(0)        // pic_init_qs_minus26
	pps.signed(0)        // chroma_qp_index_offset
	pps.put(0b100, 3)    // deblocking_filter_control_present_flag, constrained_intra_pred_flag, redundant_pic_cnt_present_flag
	if tools.High {
		pps.put(0b10, 2) // transform_8x8_mode_flag, pic_scaling_matrix_present_flag
		pps.signed(0)    // second_chroma_qp_index_offset
	}
	return pps.appendUnit(sps.appendUnit(nil, nalSPS), nalPPS)
}

// usability writes the VUI (E.1.1).
func (w *bitWriter) usability(fps float64) {
	w.put(1, 1)         // aspect_ratio_info_present_flag
	w.put(1, 8)         // square samples
	w.put(0b01, 2)      // overscan_info_present_flag, video_signal_type_present_flag
	w.put(5, 3)         // video_format: unspecified
	w.put(0b01, 2)      // video_full_range_flag, colour_description_present_flag
	w.put(0x010101, 24) // the primaries, transfer and matrix of BT.709
	w.put(1, 1)         // chroma_loc_info_present_flag
	w.unsigned(1)       // centred, in the top field
	w.unsigned(1)       // and in the bottom one

	const ticks = 1000 // in a field
	w.put(1, 1)        // timing_info_present_flag
	w.put(ticks, 32)
	w.put(int(math.Round(2*ticks*fps)), 32)
	w.put(0b0000, 4) // fixed_frame_rate_flag, no HRD parameters of either kind, pic_struct_present_flag

	w.put(0b11, 2) // bitstream_restriction_flag, motion_vectors_over_pic_boundaries_flag
	w.unsigned(0)  // max_bytes_per_pic_denom: no limit
	w.unsigned(1)  // max_bits_per_mb_denom: 3,200 bits
	w.unsigned(11) // log2_max_mv_length_horizontal, in quarter samples
	w.unsigned(11) // and vertical
	w.unsigned(0)  // max_num_reorder_frames: a decoder need hold no picture back
	w.unsigned(1)  // max_dec_frame_buffering
}

// A position is a picture's place in the stream.
type position struct {
	keys     int // before it
	sinceKey int // 0 for a keyframe
}

// appendStart adds what comes before the picture's slice.
func (p position) appendStart(stream, parameterSets []byte) []byte {
	if p.sinceKey > 0 {
		return startUnit(stream, nalSlice)
	}
	return startUnit(append(stream, parameterSets...), nalIDR)
}

// slice describes a picture to the kernels, with its header (7.3.3).
func (p position) slice(quantizer int, l level, tools backend.SliceTools) backend.Slice {
	s := backend.Slice{Predicted: p.sinceKey > 0, Quantizer: quantizer, Reach: l.reach}
	var w bitWriter
	w.unsigned(0) // first_mb_in_slice
	if s.Predicted {
		w.unsigned(5) // slice_type: all P
		w.unsigned(0) // pic_parameter_set_id
		w.put(p.sinceKey, frameNumBits)
		w.put(0b00, 2) // num_ref_idx_active_override_flag, ref_pic_list_modification_flag_l0
		if tools.High {
			s.WeightAt = w.length
		}
		w.put(0, 1) // adaptive_ref_pic_marking_mode_flag
		if tools.High {
			w.unsigned(0) // cabac_init_idc
		}
	} else {
		w.unsigned(7) // slice_type: all I
		w.unsigned(0) // pic_parameter_set_id
		w.put(0, frameNumBits)
		w.unsigned(p.keys % 2) // idr_pic_id, which tells neighbouring keyframes apart
		w.put(0b00, 2)         // no_output_of_prior_pics_flag, long_term_reference_flag
	}
	w.signed(quantizer - 26)
	if tools.Thorough {
		w.unsigned(0) // disable_deblocking_filter_idc
		w.signed(1)   // slice_alpha_c0_offset_div2, as the kernels have it
		w.signed(1)   // slice_beta_offset_div2
	} else {
		w.unsigned(1)
	}
	s.Header, s.HeaderBits = binary.BigEndian.Uint64(w.bytes[:]), w.length
	return s
}
