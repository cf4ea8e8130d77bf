// Package tiff reads and writes TIFF stacks.
package tiff

import (
	"io"

	"github.com/pixlane/pixlane/internal/raster"
	"github.com/pixlane/pixlane/pixel"
)

var errNotYet = raster.Unsupportedf("TIFF is not implemented yet")

type (
	Reader struct{}
	Writer struct{}
	Meta   struct{}
)

func Detect(head string) bool                 { return len(head) > 4 && (head[:3] == "II*" || head[:3] == "MM\x00") }
func Open(raster.File) (*Reader, error)       { return nil, errNotYet }
func (*Reader) Stack() raster.Stack           { return raster.Stack{} }
func (*Reader) Meta() Meta                    { return Meta{} }
func (Meta) Channel() (int, int)              { return 0, 1 }
func NewWriter(io.WriteSeeker) *Writer        { return nil }
func (*Writer) Write(pixel.Image, Meta) error { return errNotYet }
func (*Writer) Close() error                  { return errNotYet }
