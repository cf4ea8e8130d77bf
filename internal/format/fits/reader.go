package fits

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/pixlane/pixlane/internal/format/raster"
)

var firstCard = regexp.MustCompile(`^SIMPLE *= *[TF]`)

// Detect reports whether a file that starts so is FITS, plain or in gzip.
func Detect(f raster.File, head string) bool {
	if c, err := contentOf(f, head); err == nil && isGzip(head) {
		line := make([]byte, cardSize)
		return fill(c, line, 0) == nil && firstCard.Match(line)
	}
	return firstCard.MatchString(head)
}

func isGzip(head string) bool { return head[:min(len(head), len(gzipMagic))] == gzipMagic }

func contentOf(f raster.File, head string) (content, error) {
	if isGzip(head) {
		return newGzipFile(f)
	}
	return plainFile{f}, nil
}

// A Reader yields the planes of a file's images as frames.
type Reader struct {
	// End is where the file's last data stops, and only padding may follow.
	End int64

	frames int
	notes  []string
	cubes  []*cube // those that are still to come, and the latest
	latest Meta
}

// Open reads the headers of a file that [Detect] has passed. The choice is from [Cut], and may be empty.
func Open(f raster.File, head, choice string) (*Reader, error) {
	c, err := contentOf(f, head)
	if err != nil {
		return nil, err
	}
	r := &Reader{End: f.Size()}
	var all, images []*unit
	var cards int
	for u, err := range units(c) {
		if err != nil {
			return nil, err
		}
		if all, cards = append(all, u), cards+len(u.header); cards > mostFileCards {
			return nil, raster.Unsupportedf("headers of more than %d cards in all; split the file", mostFileCards)
		}
		if !isGzip(head) && c.endsAt(u.start+u.size) {
			r.End = u.start + u.size
		}
		if !u.isImage() {
			continue
		}
		if choice != "" && u.is(choice) {
			return r, r.add(c, all[0], []*unit{u})
		}
		images = append(images, u)
	}
	switch {
	case images == nil:
		return nil, noImage(all)
	case choice != "":
		return nil, notChosen(choice, images)
	}
	images, rest := sift(images)
	if rest != nil {
		r.notes = append(r.notes, fmt.Sprintf("skipped the extensions %s; to read one, put it after the file's name", list(rest)))
	}
	if promised := all[0].header.numberOr("NEXTEND", 0); len(all) > 1 && promised >= float64(len(all)) {
		r.notes = append(r.notes, fmt.Sprintf("NEXTEND declares %g extensions, and the file has %d; it may be cut off", promised, len(all)-1))
	}
	if last := all[len(all)-1]; !c.endsAt(last.start+last.size) && fill(c, make([]byte, 1), last.start+last.size+padding(last.size)+blockSize) == nil {
		r.notes = append(r.notes, "there is more after the last image, such as a damaged extension or the last frames of a recording that was killed, which is not read")
	}
	return r, r.add(c, all[0], images)
}

func (r *Reader) add(c content, primary *unit, images []*unit) error {
	var shared Header
	if !primary.isImage() {
		shared = primary.carried()
	}
	names := channelNames(images)
	for i, u := range images {
		b, err := newCube(c, u)
		if err != nil && len(images) > 1 {
			return fmt.Errorf("extension %d: %w", u.number, err)
		} else if err != nil {
			return err
		}
		if r.frames += b.frames; r.frames > math.MaxInt32 {
			return raster.Unsupportedf("more than %d frames", math.MaxInt32)
		}
		if b.apart, b.primary, b.channels = len(images) > 1, shared, 1; names != nil {
			b.channel, b.channels, b.channelName = i, len(images), names[i]
		}
		b.frame.Notes = slices.Concat(b.frame.Notes, r.notes)
		r.cubes = append(r.cubes, b)
	}
	return nil
}

// Stack returns the frames.
func (r *Reader) Stack() raster.Stack {
	return raster.Stack{Len: r.frames, Frame: func(index int) (raster.Frame, error) {
		if index == 0 || r.latest.plane+1 == r.cubes[0].frames {
			r.cubes = r.cubes[min(index, 1):]
			r.latest = r.cubes[0].meta()
		} else {
			r.latest.plane++
		}
		return r.cubes[0].at(r.latest.plane), nil
	}}
}

// Meta returns that of the latest frame.
func (r *Reader) Meta() Meta { return r.latest }

// plainPlanes reads an image that is not tiled.
func plainPlanes(c content, u *unit, width, height, sampleSize int) planeReader {
	return func(plane int, put func(x, y int, stored []byte)) error {
		return c.read(u.start+int64(plane)*int64(width*height*sampleSize), func(r io.Reader) error {
			return raster.EachRow(r, width*sampleSize, height, func(y int, row []byte) { put(0, y, row) })
		})
	}
}
