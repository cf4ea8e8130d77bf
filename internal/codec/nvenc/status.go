package nvenc

import (
	"fmt"

	"github.com/pixlane/pixlane/internal/fault"
)

// A status is an NVENCSTATUS.
type status uint32

const (
	success               status = 0
	noEncodeDevice        status = 1
	unsupportedDevice     status = 2
	deviceNotExist        status = 5
	outOfMemory           status = 10
	incompatibleClientKey status = 21
)

// statusNames follow NV_ENC_ERR_, from status 1 on.
var statusNames = [...]string{
	"NO_ENCODE_DEVICE", "UNSUPPORTED_DEVICE", "INVALID_ENCODERDEVICE", "INVALID_DEVICE", "DEVICE_NOT_EXIST", "INVALID_PTR",
	"INVALID_EVENT", "INVALID_PARAM", "INVALID_CALL", "OUT_OF_MEMORY", "ENCODER_NOT_INITIALIZED", "UNSUPPORTED_PARAM",
	"LOCK_BUSY", "NOT_ENOUGH_BUFFER", "INVALID_VERSION", "MAP_FAILED", "NEED_MORE_INPUT", "ENCODER_BUSY",
	"EVENT_NOT_REGISTERD", "GENERIC", "INCOMPATIBLE_CLIENT_KEY", "UNIMPLEMENTED", "RESOURCE_REGISTER_FAILED",
	"RESOURCE_NOT_REGISTERED", "RESOURCE_NOT_MAPPED",
}

func (s status) Error() string {
	if s == success || int(s) > len(statusNames) {
		return fmt.Sprintf("status %d", uint32(s))
	}
	return fmt.Sprintf("NV_ENC_ERR_%s (%d)", statusNames[s-1], uint32(s))
}

// Unwrap returns the kind of the error, if it has one that a caller can act on.
func (s status) Unwrap() error {
	switch s {
	case outOfMemory:
		return fault.ErrOutOfMemory
	case deviceNotExist:
		return fault.ErrDeviceLost
	}
	return nil
}

// of returns the error of a call that ended with s, which is nil for success.
func (s status) of(call string) error {
	if s == success {
		return nil
	}
	return fmt.Errorf("%s failed with %w", call, s)
}
