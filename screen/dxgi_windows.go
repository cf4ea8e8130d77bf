package screen

import (
	"errors"

	"github.com/pixlane/pixlane"
)

var errWindows = unavailable(errors.New("only X11 can be captured"))

func monitors() ([]Monitor, error) { return nil, errWindows }

func newGrabber(*pixlane.Device, Options) (grabber, error) { return nil, errWindows }
