package video

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"github.com/pixlane/pixlane/internal/format/mp4"
	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
	"github.com/pixlane/pixlane/pixel"
)

// findGray sees through the ways in which FFmpeg passes grey off as colour.
func (d *ffmpegDecoder) findGray(ctx context.Context, f facts) error {
	var gray bool
	// Any frame may bring new colours, so all are looked at, up to the first that does.
	opaqueGray := func(out *bufio.Reader) bool {
		rgba, _ := out.Peek(out.Size())
		for i := 0; i+3 < len(rgba); i += 4 {
			if gray = rgba[i] == rgba[i+1] && rgba[i+1] == rgba[i+2] && rgba[i+3] == 255; !gray {
				return false
			}
		}
		_, _ = out.Discard(len(rgba)) // they are there
		return len(rgba) > 0
	}
	const asRGBA = "format=rgba,setpts=N/TB -r 1 -f rawvideo"
	output, read, asGray := "", opaqueGray, samples{format: pixel.Gray8, filter: "format=rgba,extractplanes=g"}
	switch stored, codec := f["stream.pix_fmt"], f["stream.codec_name"]; {
	case stored == "pal8":
		output = "-vf showpalette=1,format=rgb24," + asRGBA
	case codec == "gif":
		output = "-vf " + asRGBA
	case codec == "h264" && strings.HasPrefix(f["stream.profile"], "High") && strings.Contains(stored, "420p"):
		output, asGray = "-c copy -frames:v 1 -f h264", lumaOnly(stored)
		read = func(out *bufio.Reader) bool {
			start, _ := out.Peek(out.Size())
			gray = mp4.IsGray(start)
			return false
		}
	default:
		return nil
	}
	args := append(inputArguments(d.path), strings.Fields("-nostdin -map 0:"+firstVideo+" "+output+" pipe:1")...)
	if _, err := consult(ctx, "ffmpeg", args, nil, read); err != nil && !errors.Is(err, ffmpeg.ErrFailed) { // reading the frames will say why
		return err
	}
	if gray {
		d.samples = asGray
	}
	return nil
}
