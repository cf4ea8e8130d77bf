package dxgi

import (
	"errors"
	"fmt"

	"github.com/pixlane/pixlane/internal/sys/d3d11"
)

// An Interruption is a failure that ends by itself, or by something that the user does.
type Interruption struct{ error }

// Unwrap returns the cause.
func (i Interruption) Unwrap() error { return i.error }

const (
	switching = "the desktop or the display mode is changing"
	locked    = "Windows is showing the lock screen or a security prompt, or this program runs outside the desktop session"
	restarted = "the graphics driver was restarted, or its GPU removed"
)

// failures puts the documented results into words.
var failures = map[d3d11.HRESULT]struct {
	words  string
	passes bool
}{
	d3d11.ErrAccessLost:            {switching, true},
	d3d11.ErrWaitAbandoned:         {switching, true},
	d3d11.ErrModeChangeInProgress:  {switching, true},
	d3d11.ErrAccessDenied:          {locked, true},
	d3d11.ErrDXGIAccessDenied:      {locked, true},
	d3d11.ErrDeviceRemoved:         {restarted, true},
	d3d11.ErrDeviceHung:            {restarted, true},
	d3d11.ErrDeviceReset:           {restarted, true},
	d3d11.ErrDriverInternal:        {restarted, true},
	d3d11.ErrNotFound:              {"the monitor is off or unplugged", true},
	d3d11.ErrSessionDisconnected:   {"the remote desktop session is disconnected", true},
	d3d11.ErrNotCurrentlyAvailable: {"too many programs are capturing the screen; close one", true},
	d3d11.ErrUnsupported: {"Windows cannot duplicate the desktop in this display mode or from this GPU; on a laptop with two GPUs, " +
		`set this program to "Power saving" under Settings > System > Display > Graphics`, true},

	d3d11.ErrInvalidArg:     {"this program may be capturing the monitor already, and Windows allows that only once", false},
	d3d11.ErrOutOfMemory:    {"the monitor's GPU has no memory left", false},
	d3d11.ErrNotImplemented: {missing, false},
	d3d11.ErrNoInterface:    {missing, false},
}

const missing = "this system has no Desktop Duplication, which needs Windows and is not in Wine"

// explain adds what a failure means, and makes it an Interruption if it may pass.
func explain(err error) error {
	var code d3d11.HRESULT
	errors.As(err, &code)
	failure, ok := failures[code]
	if !ok {
		return err
	}
	if err = fmt.Errorf("%s (%w)", failure.words, err); failure.passes {
		return Interruption{err}
	}
	return err
}
