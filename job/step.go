package job

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/words"
)

const input = "input"

// goodName keeps a name from being taken for a formula where it heads a column of CSV.
var goodName = regexp.MustCompile(`^[\pL\pN_]\PC*$`)

func (j *Job) addStep(n *node) error {
	op, err := opOf(n)
	if err != nil {
		return err
	}
	var keys declare.StepKeys
	shared, operation := op.Shared(), reflect.New(op.Type)
	if follow := n.get("follow"); follow != nil && !op.Follows && op.Picture {
		return follow.errorf("%s makes one picture, so it cannot follow matches; to move a part to its position in a reference image, use align before it", op.Name)
	}
	if err := n.allow(op.Name, slices.Concat(names(op.Options), names(shared))); err != nil {
		return err
	}
	own := slices.Clone(op.Options)
	for _, options := range [][]declare.Option{shared, own} {
		for i := range options {
			options[i].Outside = n.get("follow") != nil
		}
	}
	if err := cmp.Or(n.fill(&keys, shared), n.fill(operation.Interface(), own)); err != nil {
		return err
	}
	if err := cmp.Or(j.checkNamed(n, &keys, shared), j.checkNamed(n, operation.Interface(), own)); err != nil {
		return err
	}
	if i := slices.IndexFunc(own, func(o declare.Option) bool { return o.Required && n.get(o.Name) == nil }); i >= 0 {
		return n.blame(op.Needs(own[i]))
	}
	if err := declare.Complete(operation.Interface()); err != nil {
		return n.blame(err)
	}

	name, named := cmp.Or(keys.Name, op.Name), cmp.Or(n.get("name"), n)
	switch pictures := append(j.stepsThat(func(op *declare.Op) bool { return op.Picture }), input); {
	case !goodName.MatchString(name):
		return named.errorf("the name %q must start with a letter, a digit or _, and be one line", name)
	case name == input:
		return named.errorf("the name input stands for the frame as it was read; choose another")
	case j.step(name) != nil:
		return named.errorf("an earlier step is called %s too; give this one a name of its own", name)
	case keys.From == "" || slices.Contains(pictures, keys.From):
	case j.step(keys.From) != nil:
		return n.get("from").errorf("the step %s makes no picture to read; use %s", keys.From, words.Either(pictures))
	default:
		return n.get("from").errorf("no earlier step is called %q; %s", keys.From, words.Suggest(keys.From, pictures))
	}
	return j.place(n, pixlane.Step{Name: name, Op: operation.Elem().Interface().(pixlane.Operation), From: keys.From, Region: keys.Region, Follow: keys.Follow})
}

// checkNamed wants the steps that a struct's options name to be earlier ones, of the right ops.
func (j *Job) checkNamed(n *node, filled any, options []declare.Option) error {
	for _, o := range options {
		if len(o.StepOps) == 0 || n.get(o.Name) == nil {
			continue
		}
		fitting := j.stepsThat(func(op *declare.Op) bool { return slices.Contains(o.StepOps, op.Name) })
		for _, name := range texts(reflect.ValueOf(filled).Elem().FieldByName(o.Field)) {
			switch {
			case slices.Contains(fitting, name):
			case fitting == nil || j.step(name) != nil:
				return n.get(o.Name).errorf("%s needs an earlier step whose op is %s, and %q is none", o.Name, words.Either(o.StepOps), name)
			default:
				return n.get(o.Name).errorf("no earlier step is called %q; %s", name, words.Suggest(name, fitting))
			}
		}
	}
	return nil
}

func opOf(step *node) (*declare.Op, error) {
	var keys declare.StepKeys
	if err := step.fill(&keys, declare.StepOptions[:1]); err != nil {
		return nil, err
	}
	if keys.Op == "" {
		return nil, step.errorf("a step needs the key op, as in {op: stats}; it is one of %s", words.Either(declare.Names()))
	}
	op := declare.Named(keys.Op)
	if op == nil {
		return nil, step.get("op").errorf("there is no op %q; %s", keys.Op, words.Suggest(keys.Op, declare.Names()))
	}
	return op, nil
}

// step returns nil if no step has the name.
func (j *Job) step(name string) *pixlane.Step {
	if i := slices.IndexFunc(j.Steps, func(s pixlane.Step) bool { return s.Name == name }); i >= 0 {
		return &j.Steps[i]
	}
	return nil
}

// stepsThat names the steps that make something. A program's own declare nothing, so they may make anything.
func (j *Job) stepsThat(makes func(*declare.Op) bool) (names []string) {
	for _, step := range j.Steps {
		if op := declare.Of(step.Op); op == nil || makes(op) {
			names = append(names, step.Name)
		}
	}
	return names
}
