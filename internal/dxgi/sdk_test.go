package dxgi

import (
	"testing"

	"github.com/pixlane/pixlane/internal/d3d11/sdktest"
)

func TestDeclarationsAreTheSDKs(t *testing.T) {
	sdktest.Check(t, []any{adapterDesc{}, outputDesc{}, duplicationDesc{}, frameInfo{}, shapeInfo{}, bufferDesc{}, viewport{}})
}
