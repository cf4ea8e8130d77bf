package video

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
)

// lastFrameIsTorn decodes the end of an MPEG-TS or MPEG-PS file with each of two sequels. Only a frame that lacks its own end takes
// anything from them. A decoder's complaints would not do, since HEVC's has none. Others may give up on both sequels at once,
// so a third run has none, and lets them patch up what is missing.
func lastFrameIsTorn(ctx context.Context, file raster.File, container string, packets packetCount, sequels [2][]byte) (bool, error) {
	// The first frame comes with the stream's settings, and the keyframe before the last has all that the last frames refer to.
	resume := max(packets.secondPlace, packets.keyPlaces[0])
	affected := max(1, packets.listed-packets.orphans-packets.beforeLast())
	args := strings.Fields("-threads 1 -max_error_rate 1 -reinit_filter 0 -f " + container + " -i pipe:0 -map 0:" + firstVideo +
		" -vf setpts=N/TB -r 1 -f framecrc -flush_packets 1 pipe:1")
	var sums [3][]string
	for i, sequel := range append(sequels[:], nil) {
		args := args
		if sequel != nil {
			args = append([]string{"-ec", "0"}, args...)
		}
		input := io.MultiReader(io.NewSectionReader(file, 0, packets.secondPlace), io.NewSectionReader(file, resume, file.Size()-resume), bytes.NewReader(sequel))
		_, err := consult(ctx, "ffmpeg", args, input, func(out *bufio.Reader) bool {
			line, err := out.ReadString('\n')
			if _, sum, found := strings.Cut(line, "0x"); found {
				sums[i] = append(sums[i][max(0, len(sums[i])+1-affected):], sum)
			}
			return err == nil
		})
		if err != nil && !errors.Is(err, ffmpeg.ErrFailed) { // reading the frames will say why
			return false, err
		}
		if !slices.Equal(sums[0], sums[i]) {
			return true, nil
		}
	}
	return false, nil
}
