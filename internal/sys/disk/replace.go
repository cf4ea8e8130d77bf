package disk

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
)

// Replace makes a file that appears whole, in place of any that was there, or not at all.
func Replace(path string, write func(*os.File) error) error {
	folder, _ := filepath.Split(path)
	f, err := os.Create(folder + ".pixlane-" + rand.Text())
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err = write(f); err == nil {
		err = Sync(f)
	}
	if err := cmp.Or(err, f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	return SyncFolder(folder)
}
