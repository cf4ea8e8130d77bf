package media

import (
	"io"
	"strings"

	"github.com/pixlane/pixlane/imageio"
)

// newWriter returns a writer of the kind of file that a name asks for.
func newWriter(w io.Writer, name string) (*imageio.Writer, error) {
	kind, _ := imageio.KindOf(name)
	writer, err := imageio.NewWriter(w, kind)
	if err == nil && strings.HasPrefix(strings.ToLower(fullEnding.FindString(name)), ".ome.") {
		writer.KeepSeries()
	}
	return writer, err
}

// noteLoss tells the source's user what a file could not keep.
func (p *place) noteLoss(name string, w *imageio.Writer) {
	if p.source != nil {
		p.source.note(p.path(name), w.Notes())
	}
}
