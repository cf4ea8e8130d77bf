package raster

import (
	"fmt"
	"io/fs"
	"os"
)

// Open opens a regular file, and describes the very file that it opened.
func Open(path string) (*os.File, fs.FileInfo, error) {
	// Look before opening, because opening a named pipe waits for its writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s: %w: it is a folder, a pipe or a device", path, ErrFormat)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	if info, err = f.Stat(); err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, info, nil
}
