package job_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/pixlane/pixlane/job"
	"github.com/pixlane/pixlane/op"
)

func TestNamesFromAPipeCountFromTheCurrentFolder(t *testing.T) {
	r, w, err := os.Pipe()
	must(t, err)
	defer r.Close()
	_, err = w.WriteString("steps: [{op: find, pattern: a.png}]")
	must(t, err)
	must(t, w.Close())
	j, err := job.Read(fmt.Sprint("/proc/self/fd/", r.Fd()))
	must(t, err)
	if got := j.Steps[0].Op.(op.Find).Pattern; got != "a.png" {
		t.Errorf("the pattern is %s", got)
	}
}

func TestABackslashMayBePartOfAName(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile(`a\b.png`, nil, 0o666))
	j, err := job.Parse([]byte(`steps: [{op: find, pattern: a\b.png, mask: a\c.png}]`), "")
	must(t, err)
	if find := j.Steps[0].Op.(op.Find); find.Pattern != `a\b.png` || find.Mask != "a/c.png" {
		t.Errorf("got %s and %s", find.Pattern, find.Mask)
	}
}
