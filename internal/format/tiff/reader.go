package tiff

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// Detect reports whether head is the start of a TIFF file.
func Detect(head string) bool {
	return len(head) >= 4 && slices.Contains([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, head[:4])
}

const maxDescription = 64 << 20

// A Reader walks a file's pages.
type Reader struct {
	dir          directory
	frames       int
	onlyPreviews bool  // the file has nothing else, so they are its frames
	repeated     *page // describes every frame, in a file that has one directory for all
	notes        []string
	meta         Meta
}

// Open checks the chain of directories in a file that [Detect] accepts, and counts its frames.
func Open(f raster.File) (*Reader, error) {
	first, err := firstDirectory(f)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(refuseCameraRaw(first), first.checkValues()); err != nil {
		return nil, err
	}
	r := &Reader{dir: first}
	d, start := &r.dir, first.offset
	if err := r.countPages(start); err != nil {
		return nil, err
	}
	d.next = start
	if err := r.advance(); err != nil {
		return nil, err
	}
	if err := r.readDescription(); err != nil {
		return nil, err
	}
	d.next = start
	return r, nil
}

func firstDirectory(f raster.File) (d directory, err error) {
	var header [16]byte
	if err := f.Fill(header[:], 0); err != nil {
		return d, err
	}
	if !Detect(string(header[:])) {
		return d, raster.ErrFormat
	}
	d.file = file{File: f, variant: classic, bigEndian: header[0] == 'M'}
	if d.load(header[2:], 2) == '+' {
		d.variant = bigTIFF
	}
	start := d.load(header[d.offsetSize:], d.offsetSize)
	if start == 0 {
		return d, raster.Corruptf("the file has no pages; it was never finished")
	}
	if err := d.read(start); err != nil {
		return d, fmt.Errorf("frame 0: %w", err)
	}
	return d, nil
}

func (r *Reader) countPages(offset int64) error {
	d, total := &r.dir, 0
	var landmark, bytes int64
	for ; offset != 0; offset = d.next {
		// A loop leads back to a landmark that moves at every power of two, so no list of offsets is needed.
		if offset == landmark || bytes > d.Size() {
			return raster.Corruptf("the chain of directories runs in a loop at byte %d", offset)
		}
		if err := d.read(offset); err != nil {
			return fmt.Errorf("frame %d: %w", r.frames, err)
		}
		if total++; total&(total-1) == 0 {
			landmark = offset
		}
		bytes += int64(len(d.entries))
		if !d.preview() {
			r.frames++
		} else if d.count(tagSubDirectories) > 0 && r.frames == 0 {
			return raster.Unsupportedf("the image is in a sub-directory, as in a camera's raw file; export it as plain TIFF")
		}
	}
	if err := cmp.Or(d.checkEnd(), d.checkValues()); err != nil {
		return fmt.Errorf("frame %d: %w", max(0, r.frames-1), err)
	}
	// A file is cut off at its end, so the last page tells at once what would otherwise show only after all the work.
	if _, err := readPage(d); errors.Is(err, raster.ErrCorrupt) && !d.preview() && total > 1 {
		return fmt.Errorf("frame %d: %w", r.frames-1, err)
	}
	if r.frames == 0 {
		r.frames, r.onlyPreviews = total, true
	}
	return nil
}

// advance moves to the next frame's directory.
func (r *Reader) advance() error {
	for {
		if err := r.dir.read(r.dir.next); err != nil || r.onlyPreviews || !r.dir.preview() {
			return err
		}
	}
}

// readDescription reads what the first page says about the whole stack.
func (r *Reader) readDescription() error {
	d := &r.dir
	text := d.text(tagDescription, maxDescription)
	d.measured = isImageJ(text) || isOME(text) || d.count(tagMetaMorphPlanes) > 0 || d.count(tagZeissLSM) > 0
	first, err := readPage(d)
	if err != nil {
		return err
	}
	if n := promisedFrames(d, text, first); r.frames == 1 && n > 1 && first.repeatable(d.offset) {
		if held := (d.Size() - first.offsets[0]) / first.storedSize(); held < int64(n) {
			return raster.Corruptf("the description declares %d frames, and the file holds %d", n, held)
		}
		r.frames, r.repeated = n, first
	}
	switch {
	case isImageJ(text):
		if r.meta.axes, err = parseImageJ(text, r.frames); err == nil {
			r.meta.axes.names = channelNames(sliceLabels(*d), r.meta.axes.grid)
		}
	case isOME(text):
		r.meta.axes, err = parseOME(text, d.Path, r.frames)
	}
	if err != nil {
		r.notes = []string{err.Error() + "; the pages are read as a plain stack"}
	}
	return nil
}

// promisedFrames returns the number of frames according to the programs that can write one directory for all of them.
func promisedFrames(d *directory, description string, first *page) int {
	if isImageJ(description) {
		return imageJFrames(description, first.encoding.Samples)
	}
	return cmp.Or(tifffileFrames(description, first), int(d.count(tagMetaMorphPlanes)))
}

// Stack returns the frames.
func (r *Reader) Stack() raster.Stack { return raster.Stack{Len: r.frames, Frame: r.frame} }

// Meta returns the metadata of the latest frame.
func (r *Reader) Meta() Meta { return r.meta }

func (r *Reader) nextPage() (*page, error) {
	if err := r.advance(); err != nil {
		return nil, err
	}
	d := &r.dir
	p, err := readPage(d)
	if err != nil {
		return nil, err
	}
	// To take such a directory for one page would lose the rest of its frames in silence.
	if n := tifffileFrames(d.text(tagDescription, 1024), p); n > 1 && p.repeatable(d.offset) {
		return nil, raster.Unsupportedf("one directory for %d frames, in a file that has others; save it without tifffile's truncate option", n)
	}
	return p, nil
}

func (r *Reader) frame(index int) (raster.Frame, error) {
	p, shift := r.repeated, int64(0)
	if p != nil {
		shift = int64(index) * p.storedSize()
	} else {
		var err error
		if p, err = r.nextPage(); err != nil {
			return raster.Frame{}, err
		}
	}
	frame := p.frame
	frame.Notes = slices.Concat(frame.Notes, r.notes)
	frame.Decode = func(dst pixel.Image) error { return p.decode(dst, shift) }
	r.meta.index, r.meta.resolution = index, p.resolution
	r.meta.size = image.Pt(frame.Width, frame.Height)
	if r.meta.axes != nil {
		r.applyDescription(&frame, p.encoding)
	}
	return frame, nil
}

// applyDescription adds what the description says of every page to the latest frame and its metadata.
func (r *Reader) applyDescription(f *raster.Frame, e raster.Encoding) {
	a := r.meta.axes
	if s := r.meta.place().series; s != nil && r.meta.resolution.unit <= noUnit && s.resolution.unit != 0 {
		r.meta.resolution = s.resolution
	}
	if a.significantBits < e.Bits && f.White == 0 && f.Format.Type() != pixel.Float32 && e.Verbatim() {
		f.SignificantBits = a.significantBits
	}
	if a.calibration != "" {
		r.meta.calibration = calibrate(f, e, a.calibration)
	}
}
