// Package raster holds what the image file formats share: their errors, the description of a frame that is yet to be
// decoded, and the ways in which rows of samples are stored.
package raster

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/pixel"
)

// The kinds of error. Package imageio exports and documents them.
var (
	ErrFormat      = errors.New("not a readable image")
	ErrUnsupported = errors.New("unsupported")
	ErrCorrupt     = errors.New("damaged or cut off")
)

// Unsupportedf returns an error that wraps [ErrUnsupported].
func Unsupportedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

// Corruptf returns an error that wraps [ErrCorrupt].
func Corruptf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, fmt.Sprintf(format, args...))
}

// Damaged blames a decoder's error on the data, unless it is nil, has a kind already or comes from the file system.
func Damaged(err error) error {
	_, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil, fromSystem, errors.Is(err, ErrCorrupt), errors.Is(err, ErrUnsupported):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Corruptf("the data ends early")
	}
	return Corruptf("%v", err)
}

// About names the file that the user knows, in place of any system call and temporary file in err.
func About(name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// NamedAsImage reports whether a file's ending is that of a format that is read. Other content under such a name is damage,
// and not a stray file.
func NamedAsImage(name string) bool {
	endings := []string{".tif", ".tiff", ".png", ".jpg", ".jpeg", ".bmp", ".npy", ".pbm", ".pgm", ".ppm", ".pnm",
		".fits", ".fit", ".fts", ".fits.gz", ".fit.gz", ".fts.gz", ".fz", ".fits.fz", ".fit.fz", ".fts.fz"}
	return slices.Contains(endings, strings.ToLower(Ending(name)))
}

var compressedFITS = regexp.MustCompile(`(?i)\.(fits?|fts)\.(gz|fz)$`)

// Ending returns a name's ending, which for a compressed FITS file has two parts.
func Ending(name string) string { return cmp.Or(compressedFITS.FindString(name), filepath.Ext(name)) }

// DeflateRatio is the most bytes that one byte of deflated data can stand for.
const DeflateRatio = 1032

// A File is the content of an image file, which many goroutines may read at once.
type File struct {
	*io.SectionReader
	Path string // empty if it has none
}

// NewFile returns the first size bytes of r.
func NewFile(r io.ReaderAt, size int64) File {
	return File{SectionReader: io.NewSectionReader(r, 0, size)}
}

// Holds reports whether the file has n bytes at offset.
func (f File) Holds(offset, n int64) bool {
	return offset >= 0 && n >= 0 && offset <= f.Size() && n <= f.Size()-offset
}

// Fill reads len(b) bytes at offset.
func (f File) Fill(b []byte, offset int64) error {
	if n, err := f.ReadAt(b, offset); n < len(b) {
		return Damaged(err)
	}
	return nil
}

// TooShort returns the error for a header that promises more than the file can hold.
func (f File) TooShort(width, height int) error {
	return Corruptf("the header declares %dx%d pixels, which a file of %d bytes cannot hold", width, height, f.Size())
}

// From returns a reader of the rest of the file.
func (f File) From(offset int64) io.Reader { return io.NewSectionReader(f, offset, f.Size()-offset) }

// A Frame describes an image in a file. Its size has been checked against the limits and against the file's size.
type Frame struct {
	Width, Height int
	Format        pixel.Format
	White         float64
	Notes         []string
	// SignificantBits, if not 0, is how many bits of an unsigned sample the file claims to use. It is fewer than all.
	SignificantBits int
	// Decode fills a valid image of the frame's size and format.
	Decode func(dst pixel.Image) error
}

// TurnedNote is the note for a frame with an orientation tag.
const TurnedNote = "the file asks to be shown turned or mirrored; its rows are read as they are stored"

// A Stack is the frames of a file.
type Stack struct {
	Len int
	// Frame is called once for each index, in order.
	Frame func(index int) (Frame, error)
}

// Single returns the stack of one frame.
func Single(f Frame) Stack {
	return Stack{Len: 1, Frame: func(int) (Frame, error) { return f, nil }}
}
