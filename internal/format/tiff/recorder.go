package tiff

import (
	"bufio"
	"cmp"

	"github.com/pixlane/pixlane/internal/format/raster"
	"github.com/pixlane/pixlane/pixel"
)

// A Recorder writes a stack that is valid after every frame.
//
// Each frame is followed by its directory, which is then linked to the one before. When classic TIFF can address no
// more, the directories so far are written again as BigTIFF, and a new header leads to those.
type Recorder struct {
	stack  *Writer // counts the whole frames, and writes nothing
	file   raster.Recording
	b      builder
	end    int64
	link   int64 // where the last directory says that none follows
	second int64 // the second directory
	cut    bool  // there is no room for more
}

// NewRecorder returns a recorder to an empty file.
func NewRecorder(file raster.Recording) *Recorder {
	return &Recorder{stack: NewWriter(nil), file: file, b: builder{variant: classic}, end: headerSize}
}

// KeepSeries is [Writer.KeepSeries].
func (r *Recorder) KeepSeries() { r.stack.KeepSeries() }

// Losses is [Writer.Losses].
func (r *Recorder) Losses() []string { return r.stack.Losses() }

// Write adds a frame.
func (r *Recorder) Write(img pixel.Image, meta Meta) error {
	if r.stack.frames == 0 {
		if _, err := r.file.Write(classic.header(0)); err != nil {
			return err
		}
	}
	l := lookOf(img, meta)
	if err := r.makeRoom(l.size()); err != nil {
		return err
	}
	if err := raster.Write(r.file, img, l.format); err != nil {
		return err
	}
	at := r.end + padded(l.size())
	directory, link := r.b.page(l, r.end, "", at, true)
	if _, err := r.file.Write(append(make([]byte, l.size()%2), directory...)); err != nil {
		return err
	}
	if r.stack.frames == 0 {
		r.file.Amend(0, r.b.header(at))
	} else {
		r.file.Amend(r.link, appendUint(nil, uint64(at), r.b.offsetSize))
	}
	if r.stack.frames == 1 {
		r.second = at
	}
	r.end, r.link = at+int64(len(directory)), at+link
	r.stack.count(img, meta)
	return nil
}

// padded makes a size even, as a directory's offset must be.
func padded(size int64) int64 { return size + size%2 }

// page returns the directory that goes at offset, and where in it the offset of the next one is.
func (b *builder) page(l look, pixels int64, description string, offset int64, last bool) (directory []byte, link int64) {
	b.describe(l, pixels, description)
	link = int64(b.directorySize(len(b.entries)) - b.offsetSize)
	return b.finish(offset, last), link
}

// makeRoom turns to BigTIFF if classic TIFF could not address so many more bytes and a directory.
func (r *Recorder) makeRoom(size int64) error {
	const largestDirectory = 512
	if r.b.variant == bigTIFF || r.end+size+largestDirectory <= r.stack.classicLimit {
		return nil
	}
	out := bufio.NewWriterSize(r.file, 256<<10) // it keeps its first error for Flush
	big, pixels, at := builder{variant: bigTIFF}, int64(headerSize), r.end
	var link, second int64
	for _, run := range r.stack.runs {
		old, _ := r.b.page(run.look, 0, "", 0, true)
		step := padded(run.size()) + int64(len(old))
		for range run.frames {
			directory, next := big.page(run.look, pixels, "", at, pixels+step == r.end)
			_, _ = out.Write(directory)
			pixels, link, at = pixels+step, at+next, at+int64(len(directory))
			second = cmp.Or(second, at)
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if r.stack.frames > 0 {
		r.file.Amend(0, big.header(r.end))
	}
	r.b, r.end, r.link, r.second = big, at, link, second
	return nil
}

// Shrink is [Writer.Shrink] after a write has failed. Only the frame that it was writing is lost.
func (r *Recorder) Shrink(int64) (frames int, offset, size int64) {
	r.cut = true
	return r.stack.frames, r.end, r.end
}

// Close adds the description of one or more frames, if they have one, in a new first directory.
func (r *Recorder) Close() error {
	description, several := r.stack.description(), r.stack.frames > 1
	// ImageJ would take its description to mean that there is nothing between the frames.
	if r.cut || description == "" || several && isImageJ(description) {
		return nil
	}
	if err := r.makeRoom(int64(len(description))); err != nil {
		return err
	}
	directory, link := r.b.page(r.stack.runs[0].look, headerSize, description, r.end, true)
	if several {
		copy(directory[link:], appendUint(nil, uint64(r.second), r.b.offsetSize))
	}
	if _, err := r.file.Write(directory); err != nil {
		return err
	}
	r.file.Amend(0, r.b.header(r.end))
	return nil
}
