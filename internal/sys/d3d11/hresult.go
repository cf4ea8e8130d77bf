package d3d11

import "fmt"

// An HRESULT is the outcome of a call.
type HRESULT uint32

const sFalse HRESULT = 1

// The failures that Direct3D and DXGI document.
const (
	ErrWaitAbandoned         HRESULT = 0x80
	ErrNotImplemented        HRESULT = 0x80004001
	ErrNoInterface           HRESULT = 0x80004002
	ErrFail                  HRESULT = 0x80004005
	ErrAccessDenied          HRESULT = 0x80070005
	ErrOutOfMemory           HRESULT = 0x8007000E
	ErrInvalidArg            HRESULT = 0x80070057
	ErrInvalidCall           HRESULT = 0x887A0001
	ErrNotFound              HRESULT = 0x887A0002
	ErrMoreData              HRESULT = 0x887A0003
	ErrUnsupported           HRESULT = 0x887A0004
	ErrDeviceRemoved         HRESULT = 0x887A0005
	ErrDeviceHung            HRESULT = 0x887A0006
	ErrDeviceReset           HRESULT = 0x887A0007
	ErrDriverInternal        HRESULT = 0x887A0020
	ErrNotCurrentlyAvailable HRESULT = 0x887A0022
	ErrModeChangeInProgress  HRESULT = 0x887A0025
	ErrAccessLost            HRESULT = 0x887A0026
	ErrWaitTimeout           HRESULT = 0x887A0027
	ErrSessionDisconnected   HRESULT = 0x887A0028
	ErrDXGIAccessDenied      HRESULT = 0x887A002B
)

var resultNames = map[HRESULT]string{
	ErrWaitAbandoned:         "WAIT_ABANDONED",
	ErrNotImplemented:        "E_NOTIMPL",
	ErrNoInterface:           "E_NOINTERFACE",
	ErrFail:                  "E_FAIL",
	ErrAccessDenied:          "E_ACCESSDENIED",
	ErrOutOfMemory:           "E_OUTOFMEMORY",
	ErrInvalidArg:            "E_INVALIDARG",
	ErrInvalidCall:           "DXGI_ERROR_INVALID_CALL",
	ErrNotFound:              "DXGI_ERROR_NOT_FOUND",
	ErrMoreData:              "DXGI_ERROR_MORE_DATA",
	ErrUnsupported:           "DXGI_ERROR_UNSUPPORTED",
	ErrDeviceRemoved:         "DXGI_ERROR_DEVICE_REMOVED",
	ErrDeviceHung:            "DXGI_ERROR_DEVICE_HUNG",
	ErrDeviceReset:           "DXGI_ERROR_DEVICE_RESET",
	ErrDriverInternal:        "DXGI_ERROR_DRIVER_INTERNAL_ERROR",
	ErrNotCurrentlyAvailable: "DXGI_ERROR_NOT_CURRENTLY_AVAILABLE",
	ErrModeChangeInProgress:  "DXGI_ERROR_MODE_CHANGE_IN_PROGRESS",
	ErrAccessLost:            "DXGI_ERROR_ACCESS_LOST",
	ErrWaitTimeout:           "DXGI_ERROR_WAIT_TIMEOUT",
	ErrSessionDisconnected:   "DXGI_ERROR_SESSION_DISCONNECTED",
	ErrDXGIAccessDenied:      "DXGI_ERROR_ACCESS_DENIED",
}

func (h HRESULT) Error() string {
	if name, ok := resultNames[h]; ok {
		return fmt.Sprintf("%s (0x%08X)", name, uint32(h))
	}
	return fmt.Sprintf("HRESULT 0x%08X", uint32(h))
}
