package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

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

// reading tries a video of a black and a white frame. It is uncompressed, so that no encoder is needed to make it.
func reading() *Item {
	const pixels = 16 * 16
	frame := func(luma string) string {
		return "FRAME\n" + strings.Repeat(luma, pixels) + strings.Repeat("\x80", pixels/2)
	}
	got, err := readVideo("YUV4MPEG2 W16 H16 F25:1 C420jpeg\n" + frame("\x10") + frame("\xEB"))
	if want := append(make([]byte, 3*pixels), bytes.Repeat([]byte{255}, 3*pixels)...); err == nil && !bytes.Equal(got, want) {
		err = errors.New("FFmpeg gave the wrong pixels")
	}
	it := item("reading video", err)
	_, noRoom := errors.AsType[*fs.PathError](err)
	it.broken = err != nil && !noRoom && !errors.Is(err, pixlane.ErrUnavailable)
	return &it
}

func readVideo(content string) (pixels []byte, err error) {
	file, err := os.CreateTemp("", "pixlane-*.y4m")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(content)
	if err = cmp.Or(err, file.Close()); err != nil {
		return nil, err
	}
	reader, err := video.Open(context.Background(), file.Name())
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the file's name
	}
	defer reader.Close()
	for {
		var in pixlane.Input
		if err := reader.Next(context.Background(), &in); errors.Is(err, io.EOF) {
			return pixels, nil
		} else if err != nil {
			return nil, err
		}
		pixels = append(pixels, in.Image.Pix...)
	}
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
