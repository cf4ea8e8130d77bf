package video

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
)

const clipFrames = 12

// A container is tried with a clip whose luma the test knows.
type container struct {
	name, options string
	slack         float64 // what the codec loses
	// declares is set if the file gives its number of frames, and bare if nothing shows that it was cut.
	declares, bare bool
}

const (
	lossless = "-c libx264 -qp 0 -preset ultrafast -g 4"
	// HEVC's decoder says nothing when the data of a frame runs out.
	losslessHEVC = "-c libx265 -preset ultrafast -x265-params lossless=1:bframes=0:keyint=4:log-level=none"
)

var allContainers = []container{
	{name: "a.mp4", options: lossless + " -movflags faststart", declares: true},
	{name: "fragments.mp4", options: lossless + " -movflags frag_keyframe+empty_moov"},
	{name: "a.mov", options: "-c rawvideo -pix_fmt uyvy422 -movflags faststart", declares: true},
	{name: "a.mkv", options: "-c ffv1"},
	{name: "a.webm", options: "-c libvpx-vp9 -lossless 1 -deadline realtime -g 4"},
	{name: "raw.avi", options: "-c rawvideo", declares: true},
	{name: "ffv1.avi", options: "-c ffv1", declares: true},
	{name: "mjpeg.avi", options: "-c mjpeg -q 1", slack: 7, declares: true},
	{name: "a.ts", options: lossless},
	{name: "a.m2ts", options: "-c mpeg2video -q 1", slack: 7},
	{name: "a.mpg", options: "-c mpeg2video -q 1 -g 1", slack: 7},
	{name: "a.flv", options: lossless},
	{name: "a.asf", options: "-c ffvhuff"},
	{name: "a.ogv", options: "-c libtheora -q 10 -g 1 -page_duration 1", slack: 7},
	{name: "a.nut", options: "-c ffv1"},
	{name: "a.mxf", options: "-c mpeg2video -q 1", slack: 7},
	{name: "a.ivf", options: "-c libvpx-vp9 -lossless 1 -deadline realtime", declares: true},
	{name: "a.dv", options: "-vf pad=720:576", slack: 7},
	{name: "a.y4m"},
	{name: "a.gif", options: "-pix_fmt gray"},
	{name: "a.h264", options: lossless, bare: true},
	{name: "a.hevc", options: "-c libx265 -preset ultrafast -x265-params lossless=1:bframes=0:log-level=none", bare: true},
	{name: "a.m2v", options: "-q 1", slack: 7, bare: true},
	{name: "a.m4v", options: "-c mpeg4 -q 1 -f m4v", slack: 7, bare: true},
}

const clipWidth, clipHeight = 96, 64

func clipLuma(frame, x, y int) byte {
	return byte(125 + 50*math.Sin(float64(x+5*frame)/7) + 40*math.Cos(float64(y*(frame+3))/40))
}

// makeClips writes the clip in each container.
func makeClips(t *testing.T, containers ...container) {
	var yuv []byte
	for frame := range clipFrames {
		for i := range clipWidth * clipHeight {
			yuv = append(yuv, clipLuma(frame, i%clipWidth, i/clipWidth))
		}
		yuv = append(yuv, bytes.Repeat([]byte{128}, clipWidth*clipHeight/2)...)
	}
	line := fmt.Sprintf("-f rawvideo -s %dx%d -i %s", clipWidth, clipHeight, save(t, "clip.yuv", yuv))
	for _, c := range containers {
		line += " " + c.options + " " + c.name
	}
	ffmpegtest.Run(t, line)
}

// wantClip wants the first so many frames of the clip.
func (c container) wantClip(t *testing.T, got reading, frames int) {
	t.Helper()
	if len(got.times) != frames {
		t.Fatalf("got %d frames, want %d; then %v", len(got.times), frames, got.err)
	}
	all := got.last
	all.Pix, all.Height = got.pix, frames*got.Height
	for frame := range frames {
		for i := range clipWidth * clipHeight {
			x, y := i%clipWidth, i/clipWidth
			want := float64(clipLuma(frame, x, y)-16) * 255 / 219
			if v := all.At(x, frame*got.Height+y, 0); math.Abs(v-want) > 1+c.slack {
				t.Fatalf("frame %d has %v at (%d,%d), want %.1f", frame, v, x, y, want)
			}
		}
	}
}

func TestEveryContainerWholeAndCutOff(t *testing.T) {
	studio(t)
	makeClips(t, allContainers...)
	for _, c := range allContainers {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := read(t, c.name)
			equal(t, []any{got.Frames, got.FPS, got.err, got.notes}, []any{clipFrames, 25.0, io.EOF, notes(nil)})
			c.wantClip(t, got, clipFrames)
			if c.bare {
				return
			}
			file, middles := load(t, c.name), ffmpegtest.Middles(t, c.name)
			cuts := []int{clipFrames - 1, 6}
			if testing.Short() {
				cuts = cuts[:1]
			}
			for _, whole := range cuts {
				cut := read(t, save(t, fmt.Sprint(whole, c.name), file[:middles[whole]]))
				tally := fmt.Sprint("cut off: ", whole, " ")
				if c.declares {
					tally += fmt.Sprint("of the ", clipFrames, " frames were read")
				} else if strings.Contains(fmt.Sprint(cut.err), "of about") {
					tally += fmt.Sprint("of about ", clipFrames, " frames were read")
				}
				wantError(t, cut.err, imageio.ErrCorrupt, c.name, tally)
				c.wantClip(t, cut, whole)
			}
		})
	}
}

// Frames that are reordered, and packets of sound, must not let a part of a frame through.
func TestAStreamCutAnywhereYieldsOnlyWholeFrames(t *testing.T) {
	studio(t)
	ffmpegtest.Run(t, pattern+"-f lavfi -i sine=d=1 -c:v libx264 -qp 10 a.ts -c:v mpeg2video -bf 2 -q:v 2 a.vob")
	for _, name := range []string{"a.ts", "a.vob"} {
		file, whole := load(t, name), read(t, name)
		size := len(whole.pix) / len(whole.times)
		for end := len(file)/2 | 1; end < len(file)*7/8; end += len(file) / 24 * 2 {
			cut := read(t, save(t, "cut", file[:end]))
			wantError(t, cut.err, imageio.ErrCorrupt, fmt.Sprint("cut off: ", len(cut.times), " "))
			for i, at := range cut.times {
				if !bytes.Equal(cut.pix[i*size:][:size], whole.pix[int(math.Round(at*25))*size:][:size]) {
					t.Errorf("%s, cut at %d: the frame at %v s is damaged", name, end, at)
				}
			}
		}
	}
}

// Small frames share a pack, in which only the first has a time. A cut between packs shows only in the last frame's data.
func TestSmallReorderedFramesYieldOnlyWholeFrames(t *testing.T) {
	studio(t)
	const pack = 2048
	ffmpegtest.Run(t, "-f lavfi -i testsrc2=s=96x64:r=25:d=2 -c libx264 -x264-params b-adapt=0 h264.vob -c libx264 -x264-params b-adapt=0 h264.asf "+
		"-c mpeg2video -bf 2 mpeg2.vob -c mpeg1video mpeg1.mpg")
	for _, name := range []string{"h264.vob", "h264.asf", "mpeg2.vob", "mpeg1.mpg"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file, whole := load(t, name), read(t, name)
			equal(t, []any{len(whole.times), whole.err}, []any{50, io.EOF})
			step := pack * max(1, len(file)/pack/6)
			for end := 3 * pack; end < len(file)-2*pack; end += step {
				for _, end := range []int{end, end + 777} {
					cut := read(t, save(t, "cut-"+name, file[:end]))
					if len(cut.pix) == 0 || !bytes.HasPrefix(whole.pix, cut.pix) {
						t.Errorf("cut at %d: the %d frames are not the first of the whole file's; then %v", end, len(cut.times), cut.err)
					}
				}
			}
		})
	}
}

// A recorder writes whole packets, so that is where a transport stream is most often cut. A whole one may end with a full packet too.
func TestATransportStreamCutBetweenPackets(t *testing.T) {
	studio(t)
	containers := []container{
		{name: "hevc.ts", options: losslessHEVC},
		{name: "h264.ts", options: lossless},
		{name: "mpeg2.m2ts", options: "-c mpeg2video -q 1 -g 4", slack: 7},
	}
	makeClips(t, containers...)
	for _, c := range containers {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			const whole, begins, adapted = 10, 0x40, 0x20
			file, lead := load(t, c.name), 0
			if strings.HasSuffix(c.name, ".m2ts") {
				lead = 4
			}
			var packets [][]byte
			var starts []int // of the frames, among the packets
			for p := range slices.Chunk(file, lead+188) {
				if bytes.Contains(p, []byte("\x00\x00\x01\xE0")) && p[lead+1]&begins != 0 {
					starts = append(starts, len(packets))
				}
				packets = append(packets, p)
			}
			torn := slices.Concat(packets[:starts[whole]+1]...)
			for name, data := range map[string][]byte{"cut-": torn, "wiped-": slices.Concat(torn, make([]byte, 5000))} {
				got := read(t, save(t, name+c.name, data))
				wantError(t, got.err, imageio.ErrCorrupt, fmt.Sprint("cut off: ", whole, " "))
				c.wantClip(t, got, whole)
			}

			// The filler before the end of a frame's data becomes zeros after it, which every codec allows.
			end := starts[whole]
			stream := func(i int) uint16 { return binary.BigEndian.Uint16(packets[i][lead+1:]) & 0x1FFF }
			for stream(end-1) != stream(starts[0]) {
				end--
			}
			if p := packets[end-1][lead:]; p[3]&adapted != 0 {
				p[3] &^= adapted
				clear(p[4+copy(p[4:], p[5+int(p[4]):]):])
			}
			got := read(t, save(t, "full-"+c.name, slices.Concat(packets[:end]...)))
			equal(t, got.err, io.EOF)
			c.wantClip(t, got, whole)
		})
	}
}

func TestAProgramStreamCutBetweenPackets(t *testing.T) {
	studio(t)
	const whole, pack = 10, 2048
	c := container{name: "a.vob", options: losslessHEVC}
	makeClips(t, c)
	file := load(t, c.name)
	// The clip's frames are longer than a pack, so one ends inside each.
	data, before := ffmpegtest.Run(t, "-i a.vob -c copy -f rawvideo -"), ffmpegtest.Run(t, fmt.Sprint("-i a.vob -c copy -frames ", whole, " -f rawvideo -"))
	end := (bytes.Index(file, data[len(before):][:32])/pack + 1) * pack
	got := read(t, save(t, "cut.vob", file[:end]))
	wantError(t, got.err, imageio.ErrCorrupt, fmt.Sprint("cut off: ", whole, " frames"))
	c.wantClip(t, got, whole)

	// Not every program fills up the last pack.
	got = read(t, save(t, "unfilled.vob", file[:bytes.LastIndex(file, []byte("\x00\x00\x01\xBE"))]))
	equal(t, got.err, io.EOF)
	c.wantClip(t, got, clipFrames)
}

func TestALostPacketIsNoted(t *testing.T) {
	studio(t)
	makeClips(t, container{name: "a.ts", options: losslessHEVC})
	r, err := Open(t.Context(), "a.ts")
	check(t, err)
	defer r.Close()
	if r.decoder.(*ffmpegDecoder).version <= ffmpeg4 {
		t.Skip("not every FFmpeg before 5 tells")
	}
	at := ffmpegtest.Middles(t, "a.ts")[6] / 188 * 188
	got := read(t, save(t, "lost.ts", slices.Delete(load(t, "a.ts"), at, at+188)))
	equal(t, got.err, io.EOF)
	got.notes.want(t, "data was lost")
}

func TestACutBetweenFramesShowsWhereTheFileSaysThatMoreWasMeant(t *testing.T) {
	studio(t)
	flv, ogg := container{name: "a.flv", options: lossless}, container{name: "a.ogv", options: "-c libtheora -q 10 -g 1 -page_duration 1", slack: 7}
	makeClips(t, flv, ogg)
	file := load(t, flv.name)
	for range 2 { // the tag that ends the stream and the last frame's, each of which is followed by its size
		file = file[:len(file)-4-int(binary.BigEndian.Uint32(file[len(file)-4:]))]
	}
	pages := load(t, ogg.name)
	for c, data := range map[container][]byte{flv: file, ogg: pages[:bytes.LastIndex(pages, []byte("OggS"))]} {
		got := read(t, save(t, "cut-"+c.name, data))
		wantError(t, got.err, imageio.ErrCorrupt, fmt.Sprint("cut off: ", clipFrames-1, " "))
		c.wantClip(t, got, clipFrames-1)
	}
}

func TestDataBesideThePicturesIsNoDamage(t *testing.T) {
	studio(t)
	var stream []byte
	for i := range 5 {
		var frame bytes.Buffer
		check(t, jpeg.Encode(&frame, &image.Gray{Pix: bytes.Repeat([]byte{byte(50 * i)}, 256), Stride: 16, Rect: image.Rect(0, 0, 16, 16)}, &jpeg.Options{Quality: 100}))
		stream = slices.Concat(stream, frame.Bytes()[:2], []byte("\xFF\xFE\x00\x04mk"), frame.Bytes()[2:])
	}
	ffmpegtest.Run(t, "-f mjpeg -i "+save(t, "in.mjpeg", stream)+" -c copy in.avi")
	// Each comment becomes the short APP0 that some webcams write.
	got := read(t, save(t, "webcam.avi", bytes.ReplaceAll(load(t, "in.avi"), []byte("\xFF\xFE\x00\x04mk"), []byte("\xFF\xE0\x00\x04\x00\x00"))))
	equal(t, []any{len(got.times), slices.Compact(got.pix), got.err}, []any{5, []byte{0, 50, 100, 150, 200}, io.EOF})
}

func TestFramesThatCannotBeShownAreCounted(t *testing.T) {
	studio(t)
	stream, dropped := container{name: "a.mkv", options: lossless}, container{name: "a.avi", options: "-c ffv1 -vf setpts=PTS+2*gte(N\\,5)"}
	makeClips(t, stream, dropped)
	whole := read(t, stream.name)

	// A capture that starts between two keyframes.
	ffmpegtest.Run(t, "-i a.mkv -ss 0.03 -c copy -copyinkf late.ts -ss 0.03 -c copy -copyinkf late.mp4")
	for _, name := range []string{"late.ts", "late.mp4"} {
		got := read(t, name)
		equal(t, []any{name, bytes.Equal(got.pix, whole.pix[len(whole.pix)/3:]), got.err}, []any{name, true, io.EOF})
		got.notes.want(t, "3 of its 11 frames cannot be shown")
	}

	got := read(t, dropped.name)
	dropped.wantClip(t, got, clipFrames)
	equal(t, got.err, io.EOF)
	wantSeconds(t, got.times[4:6], 0.16, 0.28)
	got.notes.want(t, "2 of its 14 frames for being empty")
}

func TestDamageInTheMiddleIsAnError(t *testing.T) {
	studio(t)
	containers := []container{
		{name: "a.mp4", options: lossless}, {name: "a.ts", options: lossless}, {name: "a.mkv", options: "-c ffv1 -level 3"},
		{name: "a.avi", options: "-c mjpeg -q 1"}, {name: "a.y4m"},
	}
	makeClips(t, containers...)
	for _, c := range containers {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			file := load(t, c.name)
			clear(file[len(file)/2:][:len(file)/6])
			wantError(t, read(t, save(t, "wiped-"+c.name, file)).err, imageio.ErrCorrupt, "frames were read")
		})
	}
}

// A file that was still being written has no counts in its header.
func TestAnUnfinishedFileIsReadAsFarAsItGoes(t *testing.T) {
	studio(t)
	makeClips(t, container{name: "a.y4m"})
	for _, format := range strings.Fields("avi matroska flv") {
		got := read(t, save(t, format, ffmpegtest.Run(t, "-i a.y4m "+lossless+" -f "+format+" -")))
		container{}.wantClip(t, got, clipFrames)
		equal(t, []any{format, got.err}, []any{format, io.EOF})
	}
}

func TestAnUnknownCodecIsNoDamage(t *testing.T) {
	studio(t)
	makeClips(t, container{name: "a.avi", options: "-c ffv1"})
	got := read(t, save(t, "a.avi", bytes.ReplaceAll(load(t, "a.avi"), []byte("FFV1"), []byte("QQQ7"))))
	wantError(t, got.err, imageio.ErrUnsupported, "cannot decode its codec")
}
