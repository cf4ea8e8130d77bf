// Package job reads job files, which list a pipeline's steps and the checks that each frame must pass.
//
//	j, err := job.Read("line3.yaml")
//	…
//	err = pixlane.Pipeline{Device: device, Steps: j.Steps}.Run(ctx, frames, func(r *pixlane.Result) error {
//		fmt.Println(r.Name, j.Failed(r))
//		return nil
//	})
//
// Every error about what a job says wraps [pixlane.ErrInvalid], and names the file and the line.
package job

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/fault"
	_ "github.com/pixlane/pixlane/op" // declares the operations
)

// version is that of the format, which a file gives under the key "pixlane".
const version = 1

const maxSize = 1 << 20

// A Job is the steps of a pipeline, and checks on their tables. The zero Job has none of either.
type Job struct {
	Steps  []pixlane.Step
	Checks []Check
	// Camera is for an input that is a camera.
	Camera camera.Options
}

// Read reads a job file, in YAML or JSON. The names of files in it count from its own folder.
func Read(path string) (*Job, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxSize+1))
	if err != nil {
		return nil, err
	}
	folder := filepath.Dir(path)
	if info, err := f.Stat(); err == nil && !info.Mode().IsRegular() {
		folder = "." // a pipe has none of its own
	}
	return parse(text, &source{name: path, folder: folder, file: true})
}

// Parse is [Read] for a file's text. The path may be empty, and then names count from the current folder.
func Parse(text []byte, path string) (*Job, error) {
	return parse(text, &source{name: cmp.Or(path, "the job"), folder: filepath.Dir(path), file: true})
}

func parse(text []byte, src *source) (*Job, error) {
	if len(text) > maxSize {
		return nil, fault.New(pixlane.ErrInvalid, "%s is larger than a job can be, which is 1 MiB", src.name)
	}
	root, err := src.parse(text)
	if err != nil {
		return nil, err
	}
	// The version goes first, since it explains whatever else is unknown.
	if err := checkVersion(root.get("pixlane")); err != nil {
		return nil, err
	}
	root.drop(schemaKey)
	if err := root.allow("a job", []string{"pixlane", "steps", "checks", "camera", worldKey, keepKey}); err != nil {
		return nil, err
	}
	if steps := root.get("steps"); steps.absent() {
		return nil, root.errorf("a job needs a list of steps")
	}
	j := new(Job)
	if err := root.each("steps", j.addStep); err != nil {
		return nil, err
	}
	if err := j.addWorld(root); err != nil {
		return nil, err
	}
	if err := j.addKeep(root.get(keepKey)); err != nil {
		return nil, err
	}
	if err := root.each("checks", j.addCheck); err != nil {
		return nil, err
	}
	if err := j.readCamera(root.get("camera")); err != nil {
		return nil, err
	}
	return j, nil
}

func checkVersion(n *node) error {
	if n == nil {
		return nil
	}
	word, _ := n.written(false).(declare.Word)
	switch v, err := strconv.ParseFloat(string(word), 64); {
	case err == nil && v > version:
		return n.errorf("the job has version %s of the format, and this pixlane reads up to version %d; it needs a newer pixlane", word, version)
	case err != nil || v != version:
		return n.errorf("the key pixlane gives the format's version, and must be the number %d", version)
	}
	return nil
}

// AddStep adds a step that is written on one line: "blur sigma=2", or as in a file, "{op: blur, sigma: 2}".
// A value with spaces goes in quotes. Names of files count from the current folder.
func (j *Job) AddStep(line string) error { return addLine(line, "op", j.addStep) }

// AddCheck is [Job.AddStep] for a check: "plate.count min=1 max=1".
func (j *Job) AddCheck(line string) error { return addLine(line, "value", j.addCheck) }

func addLine(line, firstKey string, add func(*node) error) error {
	name := strings.ReplaceAll(strconv.Quote(line), `\"`, `"`) // the bindings give JSON
	n, err := (&source{name: name, folder: "."}).parseLine(line, firstKey)
	if err != nil {
		return err
	}
	return add(n)
}
