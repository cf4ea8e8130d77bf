package op_test

import (
	"testing"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
)

func TestMediansPlan(t *testing.T) {
	checkFilter(t, op.Median{}, map[string]pixlane.Operation{
		"size is -3": op.Median{Size: -3}, "size is 4": op.Median{Size: 4}, "3 or 5": op.Median{Size: 7},
	})
}
