package declare

import (
	"image"
	"slices"
)

// StepKeys are those that any step has.
type StepKeys struct {
	Op     string          `help:"what the step does" required:""`
	Name   string          `help:"what checks, results and later steps call it; the default is its op"`
	From   string          `help:"the step whose picture it reads, or input; the default is the latest picture"`
	Region image.Rectangle `help:"the part of the picture that it reads"`
}

// StepOptions describe the StepKeys. The first is op.
var StepOptions = Options[StepKeys]()

// Shared returns those of StepOptions that the operation has not taken for itself.
func (op *Op) Shared() []Option {
	return slices.DeleteFunc(slices.Clone(StepOptions), func(o Option) bool { return op.Option(o.Name) != nil })
}
