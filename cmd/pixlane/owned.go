package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ownedFiles tells the files that the demo left in a folder from any of the user's with the same names,
// by a list of their checksums.
type ownedFiles struct {
	folder string
	names  []string
}

func (o ownedFiles) list() string { return filepath.Join(o.folder, ".pixlane-demo") }

// entry returns a file's line in the list, or nothing if there is no such file.
func (o ownedFiles) entry(name string) (string, error) {
	f, err := os.Open(filepath.Join(o.folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return fmt.Sprintf("%x  %s\n", sum.Sum(nil), name), err
}

// check fails unless every one of the files is missing or as it was recorded.
func (o ownedFiles) check() error {
	recorded, err := os.ReadFile(o.list())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, name := range o.names {
		entry, err := o.entry(name)
		if err != nil {
			return err
		}
		if !strings.Contains(string(recorded), entry) {
			return fmt.Errorf("%s is not the demo's own, or has been changed; name another folder, or add --force to replace it",
				filepath.Join(o.folder, name))
		}
	}
	return nil
}

func (o ownedFiles) record() error {
	var list strings.Builder
	for _, name := range o.names {
		entry, err := o.entry(name)
		if err != nil {
			return err
		}
		list.WriteString(entry)
	}
	return os.WriteFile(o.list(), []byte(list.String()), 0o666)
}
