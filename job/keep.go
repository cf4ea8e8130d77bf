package job

import (
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/op"
)

// keepKey names the step that it stands for, too.
const keepKey = "keep"

func keeps(step pixlane.Step) bool { return declare.Of(step.Op) == declare.Of(op.Keep{}) }

// addKeep adds the step that the job's key keep asks for.
func (j *Job) addKeep(n *node) error {
	if n.absent() {
		return nil
	}
	var keep op.Keep
	options := declare.Of(keep).Options
	if err := n.allow(keepKey, names(options)); err != nil {
		return err
	}
	if err := n.fill(&keep, options); err != nil {
		return err
	}
	if err := declare.Complete(&keep); err != nil {
		return n.blame(err)
	}
	if j.step(keepKey) != nil {
		return n.errorf("the key keep adds a step of that name, and the job has one already; leave out or rename one of them")
	}
	return j.place(n, pixlane.Step{Name: keepKey, Op: keep})
}

// place adds a step. One that keeps frames stays last, where the verdict is known.
func (j *Job) place(n *node, step pixlane.Step) error {
	at := slices.IndexFunc(j.Steps, keeps)
	switch {
	case keeps(step) && at >= 0:
		return n.errorf("the job keeps its failed frames already; it can do so in one folder")
	case keeps(step):
		step.From = input
	case declare.Judges(step) && step.From == "":
		step.From = declare.Backdrop(j.Steps)
	}
	if at < 0 {
		at = len(j.Steps)
	}
	j.Steps = slices.Insert(j.Steps, at, step)
	declare.Tell(j.Steps, j.Checks)
	return nil
}

func keepSchema() object {
	schema := mappingSchema(declare.Of(op.Keep{}).Options)
	schema["description"] = "saves the frames that fail a check, with their results"
	return schema
}
