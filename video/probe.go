package video

import (
	"bufio"
	"cmp"
	"context"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
	"github.com/pixlane/pixlane/pixel"
)

// Info describes a video file's frames.
type Info struct {
	// Width and Height are as a player shows the frames, after any rotation that the file asks for.
	Width, Height int
	// Format is gray, rgb or rgba, with 16 bits if the file has more than 8.
	Format pixel.Format
	// Frames is the number that the file lists. An interlaced or damaged one may yield fewer.
	Frames int
	// FPS is the average rate, and Duration the whole length. Either is zero if the file does not say.
	FPS      float64
	Duration time.Duration
}

// containers leaves out the formats of FFmpeg's that are not video, or that name other files to be read.
const containers = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,nut,mxf,ivf,dv,yuv4mpegpipe,gif,h264,hevc,m4v,mpegvideo,cine,ser"

// firstVideo is the first video stream that is not a cover picture.
const firstVideo = "V:0"

// inputArguments name a file so that nothing in its name can be taken for an option or a protocol.
func inputArguments(path string) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", containers, "-i", "file:" + path}
}

// probe reads through a file without decoding it.
func (r *Reader) probe(ctx context.Context) error {
	const entries = "packet=flags:stream=width,height,pix_fmt,avg_frame_rate,r_frame_rate,duration:stream_side_data=rotation"
	args := append(inputArguments(r.path), "-select_streams", firstVideo, "-show_entries", entries, "-of", "default=noprint_wrappers=1")
	process, err := ffmpeg.Start("ffprobe", args, nil)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	facts := map[string]string{}
	for lines := bufio.NewScanner(process.Out); lines.Scan(); {
		key, value, _ := strings.Cut(lines.Text(), "=")
		facts[key] = value
		if key == "flags" && !strings.Contains(value, "D") { // a trimmed file keeps frames that are to be discarded
			r.info.Frames++
		}
	}
	process.Out.Close()
	number := func(key string) (v float64) {
		if ratio, ok := new(big.Rat).SetString(facts[key]); ok {
			v, _ = ratio.Float64()
		}
		return v
	}
	switch err := process.Wait(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fault.New(imageio.ErrCorrupt, "it is damaged, or is not a video: %s", strings.ReplaceAll(err.Error(), "file:"+r.path+": ", ""))
	case number("width") == 0 || r.info.Frames == 0:
		return fault.New(imageio.ErrUnsupported, "it holds no video frames")
	}
	r.info.Width, r.info.Height = int(number("width")), int(number("height"))
	if math.Abs(math.Remainder(number("rotation"), 180)) == 90 {
		r.info.Width, r.info.Height = r.info.Height, r.info.Width
	}
	r.info.FPS = cmp.Or(number("avg_frame_rate"), number("r_frame_rate"))
	r.info.Duration = time.Duration(math.Round(number("duration") * float64(time.Second)))
	r.info.Format, r.decodeAs, r.white = formatFor(facts["pix_fmt"])
	return pixel.CheckSize(r.info.Width, r.info.Height, r.info.Format)
}

var (
	deepGray = regexp.MustCompile(`^gray(\d+)[lb]e$`)
	deep     = regexp.MustCompile(`(9|10|12|14|16|32|36|48|64)[lb]e$`)
	hasAlpha = regexp.MustCompile(`^(yuva|gbrap|ya\d|ayuv|rgba|bgra|argb|abgr)`)
)

// formatFor returns the format that holds one of FFmpeg's, FFmpeg's name for that, and its white level.
func formatFor(stored string) (_ pixel.Format, name string, white float64) {
	if m := deepGray.FindStringSubmatch(stored); m != nil {
		if bits, _ := strconv.Atoi(m[1]); bits <= 16 { // such a camera's values are measurements, and stay as they are
			return pixel.Gray16, "gray" + m[1] + "le", float64(int(1)<<bits - 1)
		}
	}
	switch isDeep, alpha := deep.MatchString(stored), hasAlpha.MatchString(stored); {
	case stored == "gray" || strings.HasPrefix(stored, "mono"):
		return pixel.Gray8, "gray", 0
	case isDeep && alpha:
		return pixel.RGBA16, "rgba64le", 0
	case isDeep:
		return pixel.RGB16, "rgb48le", 0
	case alpha:
		return pixel.RGBA8, "rgba", 0
	}
	return pixel.RGB8, "rgb24", 0
}
