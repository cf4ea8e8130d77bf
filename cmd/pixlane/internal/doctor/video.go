package doctor

import (
	"fmt"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/screen"
	"github.com/pixlane/pixlane/video"
)

func encoders(d *pixlane.Device) (items []Item) {
	for _, name := range video.Encoders() {
		items = append(items, item(name, video.Check(d, name)))
	}
	return items
}

func captureMethods() (items []Item) {
	monitors, err := screen.Monitors()
	if err != nil {
		return []Item{item("screen", err)}
	}
	for i, m := range monitors {
		detail := fmt.Sprintf("%s, %dx%d, by %s", m.Name, m.Bounds.Dx(), m.Bounds.Dy(), m.Method)
		items = append(items, Item{Name: fmt.Sprint("screen:", i), OK: true, Detail: detail})
	}
	return items
}
