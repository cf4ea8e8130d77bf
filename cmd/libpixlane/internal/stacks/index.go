package stacks

import (
	"sync"

	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

// An index is the pages of one version of a file, as far as they have been asked for.
type index struct {
	version version
	file    lentFile
	reader  *imageio.Reader

	mu    sync.Mutex
	pages []*imageio.Page
}

func (x *index) page(number int) (*imageio.Page, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for len(x.pages) <= number {
		page, err := x.reader.Next()
		if err != nil {
			return nil, err
		}
		x.pages = append(x.pages, page)
	}
	return x.pages[number], nil
}

func (x *index) read(number int) (pixel.Image, error) {
	page, err := x.page(number)
	if err != nil {
		return pixel.Image{}, err
	}
	return page.Image()
}
