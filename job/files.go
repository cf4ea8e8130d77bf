package job

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/flats"
	"github.com/pixlane/pixlane/media"
)

// locate makes the names of files in a field count from the source's folder.
func (s *source) locate(field reflect.Value) {
	list, ok := field.Interface().([]string)
	if !ok {
		field.SetString(s.path(field.String()))
	}
	for i, name := range list {
		list[i] = flats.Move(name, s.path)
	}
}

// path takes a job file's backslashes for those of Windows, unless a file has them in its name.
func (s *source) path(name string) string {
	if _, err := os.Lstat(s.inFolder(name)); s.file && err != nil {
		name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	}
	return s.inFolder(name)
}

func (s *source) inFolder(name string) string {
	// A job file's names mean the same from any folder, so they never stand for the screen or stdin.
	special := s.file && (name == "-" || media.IsScreen(name))
	if s.folder == "." && !special || os.IsPathSeparator(name[0]) || filepath.VolumeName(name) != "" {
		return name
	}
	// Join would resolve ".." by the names alone, which is wrong in a folder that is a link.
	return s.folder + string(filepath.Separator) + name
}

// namesCamera reports whether there is a camera among the names of files in a field.
func namesCamera(field reflect.Value) bool {
	return slices.ContainsFunc(texts(field), func(value string) bool {
		_, name := flats.Cut(value)
		return camera.IsName(name)
	})
}
