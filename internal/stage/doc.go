// Package stage records the operations that are both a plain call of package pixlane and a step of package op.
// Each hands its result to a function, once the queue has been waited for.
package stage
