package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
	}
}

func TestMoveNewReplacesNothing(t *testing.T) {
	for _, move := range []func(from, to string) error{MoveNew, linkNew} {
		t.Chdir(t.TempDir())
		must(t, errors.Join(os.WriteFile("a", []byte("a"), 0o666), os.WriteFile("b", []byte("b"), 0o666)))
		if err := move("a", "b"); !errors.Is(err, fs.ErrExist) {
			t.Errorf("moving onto a file gave %v", err)
		}
		must(t, move("a", "c"))
		holds(t, "b", "b")
		holds(t, "c", "a")
		if _, err := os.Stat("a"); err == nil {
			t.Error("the old name is still there")
		}
	}
}

// counted returns a recording whose first byte counts the others, and a function that adds one.
func counted(t *testing.T, beats <-chan time.Time, sync func() error) (r *Recording, add func() error) {
	file, err := os.Create(filepath.Join(t.TempDir(), "frames"))
	must(t, err)
	t.Cleanup(func() { file.Close() })
	r, count := record(file, beats, sync), byte('0')
	_, err = r.Write([]byte{count})
	must(t, err)
	return r, func() error {
		_, err := r.Write([]byte("x"))
		count++
		r.Amend(0, []byte{count})
		return err
	}
}

func TestFramesAreSyncedBeforeTheyAreCounted(t *testing.T) {
	beats, synced := make(chan time.Time), make(chan string, 2)
	var r *Recording
	r, add := counted(t, beats, func() error {
		content, err := os.ReadFile(r.Name())
		synced <- string(content)
		return err
	})
	expect := func(want string) {
		t.Helper()
		if got := <-synced; got != want {
			t.Errorf("synced %q, want %q", got, want)
		}
	}
	must(t, errors.Join(add(), add(), add()))
	beats <- time.Time{}
	expect("1xxx")
	must(t, add())
	beats <- time.Time{}
	expect("3xxxx")
	beats <- time.Time{} // the source has stalled
	expect("4xxxx")
	must(t, errors.Join(add(), r.Settle()))
	expect("4xxxxx")
	expect("5xxxxx")
}

func TestSlowDiskHoldsNothingUp(t *testing.T) {
	beats, stuck, broken := make(chan time.Time), make(chan struct{}), errors.New("the disk is broken")
	r, add := counted(t, beats, func() error {
		<-stuck
		return broken
	})
	for range 5 {
		must(t, add())
		beats <- time.Time{}
	}
	for range 3 { // the last shows that the one before is over
		beats <- time.Time{}
	}
	holds(t, r.Name(), "5xxxxx")
	close(stuck)
	if err := r.Settle(); !errors.Is(err, broken) {
		t.Errorf("the failure to sync was reported as %v", err)
	}
}
