package media

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/maruel/natural"
)

// list returns the visible entries of a folder whose names match a pattern, in natural order.
func list(folder, pattern string) ([]string, error) {
	entries, err := os.ReadDir(cmp.Or(folder, "."))
	if err != nil {
		return nil, about(folder, err)
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && matches(pattern, name) {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return natural.Compare(strings.ToLower(a), strings.ToLower(b)) })
	for i, name := range names {
		names[i] = join(folder, name)
	}
	return names, nil
}

func matches(pattern, name string) bool {
	if runtime.GOOS == "windows" {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	ok, _ := filepath.Match(pattern, name) // a malformed pattern is a name that nothing has
	return ok
}

// glob differs from filepath.Glob in its order, in passing over hidden names, and in that any part of the path which
// exists as it is written, brackets and all, is no pattern.
func glob(pattern string) ([]string, error) {
	if _, err := os.Stat(cmp.Or(pattern, ".")); err == nil {
		return []string{pattern}, nil
	}
	if !isGlob(pattern) {
		return nil, nil
	}
	parent, last := filepath.Split(strings.TrimRightFunc(pattern, func(r rune) bool { return r == '/' || r == filepath.Separator }))
	folders, err := glob(parent)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, folder := range folders {
		if !isFolder(cmp.Or(folder, ".")) {
			continue
		}
		found, err := list(folder, last)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	if endsInSlash(pattern) {
		paths = slices.DeleteFunc(paths, func(path string) bool { return !isFolder(path) })
	}
	return paths, nil
}

func isGlob(name string) bool { return strings.ContainsAny(name, "*?[") }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func endsInSlash(name string) bool { return name != "" && os.IsPathSeparator(name[len(name)-1]) }

// join is filepath.Join without the cleaning, which takes link/.. to a different folder than the system does.
func join(folder, name string) string {
	if folder == "" || endsInSlash(folder) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}
