package video

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/format/framing"
	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/internal/sys/ffmpeg"
	"github.com/pixlane/pixlane/pixel"
)

// containers leaves out the formats of FFmpeg's that are not video, or that name other files to be read.
const containers = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,nut,mxf,ivf,dv,yuv4mpegpipe,gif,h264,hevc,m4v,mpegvideo"

// firstVideo is the first video stream that is not a cover picture.
const firstVideo = "V:0"

var errNoFrames = fault.New(imageio.ErrUnsupported, "it holds no video frames")

// inputArguments name a file so that nothing in its name can be taken for an option or a protocol.
func inputArguments(path string) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", containers, "-i", "file:" + path}
}

// facts are what ffprobe says of a file, by names such as "stream.width".
type facts map[string]string

func (f facts) number(name string) (v float64) {
	if ratio, ok := new(big.Rat).SetString(f[name]); ok {
		v, _ = ratio.Float64()
	}
	return v
}

func (f facts) container() string { return strings.Split(f["format.format_name"], ",")[0] }

// probe reads through a file, as a rule without decoding it.
func probe(ctx context.Context, path string, file raster.File) (decoder, Info, error) {
	f, packets, err := askFFprobe(ctx, path)
	if err != nil {
		return nil, Info{}, err
	}
	stream := framing.Stream{Container: f.container(), Index: int(f.number("stream.index")), ID: int(f.number("stream.id")), FirstSize: packets.firstSize}
	report, err := framing.Inspect(ctx, file, file.Size(), stream)
	if err == nil && report.Sequels[0] != nil {
		report.Torn, err = lastFrameIsTorn(ctx, file, stream.Container, packets, report.Sequels)
		report.Cut = report.Torn
	}
	if err != nil {
		return nil, Info{}, err
	}
	d := &ffmpegDecoder{path: path, info: f.info(packets.listed), version: version(f.number("library.major"))}
	d.ledger = newLedger(f, packets, report, d.info.FPS)
	switch empty := d.info.Width == 0 || packets.listed == 0; {
	case f.container() == "yuv4mpegpipe" && f["stream.pix_fmt"] == "gray" && isDeepGray(file):
		return nil, Info{}, raster.Unsupportedf("grey Y4M of 9 to 12 bits needs FFmpeg 4 or later")
	case report.Cut && (empty || f["stream.pix_fmt"] == "unknown"), report.Torn && d.ledger.Whole == 0:
		return nil, Info{}, d.ledger.cutOff(0)
	case empty:
		return nil, Info{}, errNoFrames
	}
	d.samples = samplesFor(f["stream.pix_fmt"], f["stream.color_space"], f["stream.color_range"])
	if err := pixel.CheckSize(d.info.Width, d.info.Height, d.samples.format); err != nil {
		return nil, Info{}, err
	}
	if err := d.findGray(ctx, f); err != nil {
		return nil, Info{}, err
	}
	d.info.Format = d.samples.format
	return d, d.info, nil
}

// isDeepGray reads the header of a Y4M file, whose depth FFmpeg 3.4 may overlook.
func isDeepGray(file raster.File) bool {
	header, _ := bufio.NewReader(io.NewSectionReader(file, 0, 256)).ReadString('\n') // FFmpeg has read it already
	return strings.Contains(header, " Cmono1") || strings.Contains(header, " Cmono9")
}

func (f facts) info(frames int) Info {
	info := Info{
		Width: int(f.number("stream.width")), Height: int(f.number("stream.height")), Frames: frames,
		FPS: cmp.Or(f.number("stream.avg_frame_rate"), f.number("stream.r_frame_rate")), Duration: seconds(f.number("stream.duration")),
	}
	if f.container() == "dv" { // for which a new FFmpeg gives the rate of its clock as the average
		info.FPS = f.number("stream.r_frame_rate")
	}
	var aspect image.Point
	if _, err := fmt.Sscanf(f["stream.sample_aspect_ratio"], "%d:%d", &aspect.X, &aspect.Y); err == nil && aspect.X != aspect.Y {
		if aspect = aspect.Div(max(aspect.X, aspect.Y)>>16 + 1); min(aspect.X, aspect.Y) > 0 {
			info.PixelAspect = aspect
		}
	}
	if math.Abs(math.Remainder(f.number("stream.rotation"), 180)) == 90 {
		info.Width, info.Height, info.PixelAspect = info.Height, info.Width, image.Pt(info.PixelAspect.Y, info.PixelAspect.X)
	}
	return info
}

// askFFprobe asks for all of the stream, since the name of the part that has the rotation depends on the version.
func askFFprobe(ctx context.Context, path string) (f facts, packets packetCount, err error) {
	const entries = "packet=pts,dts,size,pos,flags:format=format_name,duration:library_version=major"
	args := append(inputArguments(path), "-select_streams", firstVideo, "-show_streams", "-show_entries", entries, "-of", "flat")
	f = facts{}
	complaint, err := consult(ctx, "ffprobe", args, nil, func(out *bufio.Reader) bool {
		line, err := out.ReadString('\n') // such as streams.stream.0.width=64
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		section, _, _ := strings.Cut(key, ".")
		name, value := key[strings.LastIndexByte(key, '.')+1:], strings.Trim(value, `"`)
		switch {
		case strings.Contains(key, ".tags."):
		case section == "packets":
			packets.add(name, value)
		case section == "streams":
			f["stream."+name] = cmp.Or(f["stream."+name], value)
		case section == "library_versions":
			f["library."+name] = cmp.Or(f["library."+name], value)
		default:
			f[key] = value
		}
		return err == nil
	})
	// MPEG-1 and MPEG-2 claim to reorder in any case. But only a B-frame of theirs is shown as soon as it is decoded.
	if codec := f["stream.codec_name"]; codec != "mpeg1video" && codec != "mpeg2video" || packets.shownAtOnce {
		packets.overtaken = int(f.number("stream.has_b_frames"))
	}
	switch {
	case err != nil && !errors.Is(err, ffmpeg.ErrFailed), err == nil && f.container() != "":
	case complaint != "":
		err = fault.New(imageio.ErrCorrupt, "it is damaged, or is not a video: %s", strings.ReplaceAll(complaint, "file:"+path+": ", ""))
	default:
		err = errors.New("ffprobe ended early")
	}
	return f, packets, err
}

// consult runs a program, gives it any input, and calls read until that wants no more of its output.
func consult(ctx context.Context, program string, args []string, input io.Reader, read func(out *bufio.Reader) (more bool)) (complaint string, err error) {
	process, err := ffmpeg.Start(program, args, ffmpeg.Options{})
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	if input != nil {
		var feeding sync.WaitGroup
		feeding.Go(func() { process.Feed(input) })
		defer feeding.Wait()
	}
	out := bufio.NewReaderSize(process, 64<<10)
	for more := true; more; {
		more = read(out)
	}
	if _, end := out.Peek(1); end == nil {
		process.Kill()
		_ = process.Wait() // it was killed
		return "", context.Cause(ctx)
	}
	err = process.Wait()
	return process.Complaint(), cmp.Or(context.Cause(ctx), err)
}

// A packetCount counts a stream's packets, each of which is a frame as a rule.
type packetCount struct {
	listed    int
	trimmed   int // those before the start of a trimmed file, which are not among the listed
	orphans   int // those that need a picture from before the first keyframe
	overtaken int // the most that can come before the last in the file, and be shown after it
	firstSize int64

	// These are places in the file: of the latest packet, of the second, and of the latest two keyframes.
	place, secondPlace int64
	keyPlaces          [2]int64

	keys           int
	time, firstKey float64
	shownAtOnce    bool        // the latest, when it is decoded
	recent         [32]float64 // the times of the latest, which are more than any codec reorders
}

// beforeLast returns the number of frames that are sure to be shown before that of the last packet.
func (c packetCount) beforeLast() int {
	var later, untimed int
	for i := max(0, c.listed-len(c.recent)); i < c.listed-1; i++ {
		switch t := c.recent[i%len(c.recent)]; {
		case t > c.time:
			later++
		case math.IsNaN(t - c.time):
			untimed++
		}
	}
	later = max(later, min(later+untimed, c.overtaken))
	return max(c.listed-c.orphans-1-later, 0)
}

// add takes a packet's fields, of which the flags come last.
func (c *packetCount) add(name, value string) {
	switch name {
	case "pts":
		var err error
		if c.time, err = strconv.ParseFloat(value, 64); err != nil {
			c.time = math.NaN()
		}
	case "dts":
		decoded, err := strconv.ParseFloat(value, 64)
		c.shownAtOnce = err == nil && decoded == c.time
	case "size":
		if c.firstSize == 0 {
			c.firstSize, _ = strconv.ParseInt(value, 10, 64)
		}
	case "pos":
		if place, err := strconv.ParseInt(value, 10, 64); err == nil {
			if c.place = place; c.listed > 0 && c.secondPlace == 0 {
				c.secondPlace = place
			}
		}
	case "flags":
		if strings.Contains(value, "K") {
			c.keyPlaces = [2]int64{c.keyPlaces[1], c.place}
			if c.keys++; c.keys == 1 {
				c.orphans, c.firstKey = c.listed, c.time
			}
		}
		if strings.Contains(value, "D") {
			c.trimmed++
			return
		}
		c.recent[c.listed%len(c.recent)] = c.time
		if c.listed++; c.keys == 1 && c.time < c.firstKey {
			c.orphans++
		}
	}
}
