package d3d11

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/pixlane/pixlane/internal/testkit/sdktest"
)

func TestDeclarationsAreTheSDKs(t *testing.T) {
	conditions := append(sdktest.Layout("GUID", reflect.TypeFor[GUID]()),
		fmt.Sprintf("S_FALSE == %d", uint32(sFalse)), "!__builtin_memcmp(&IID_ID3D11Multithread, &IID_ID3D10Multithread, 16)")
	for code, name := range resultNames {
		conditions = append(conditions, fmt.Sprintf("(UINT)%s == %#x", name, uint32(code)))
	}
	for format := range formats {
		conditions = append(conditions, fmt.Sprintf("%v == %d", format, uint32(format)))
	}
	sdktest.Check(t, []any{TextureDesc{}, mappedSubresource{}}, conditions...)
}

func TestErrorNamesTheCall(t *testing.T) {
	err := within(&Error{"ID3D11Device::CreateTexture2D", ErrDeviceRemoved}, "%dx%d", 4, 3)
	const want = "ID3D11Device::CreateTexture2D(4x3) failed with DXGI_ERROR_DEVICE_REMOVED (0x887A0005)"
	if err.Error() != want || !errors.Is(err, ErrDeviceRemoved) {
		t.Errorf("the error is %q, want %q", err, want)
	}
}
