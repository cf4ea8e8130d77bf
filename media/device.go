package media

import "github.com/pixlane/pixlane"

// A lazyDevice is the caller's device or, failing that, the CPU, which is opened when it is first needed.
type lazyDevice struct{ given, own *pixlane.Device }

func (l *lazyDevice) get() (_ *pixlane.Device, err error) {
	if l.given != nil {
		return l.given, nil
	}
	if l.own == nil {
		l.own, err = pixlane.Open(pixlane.Options{Device: "cpu"})
	}
	return l.own, err
}

func (l *lazyDevice) close() error {
	if l.own == nil {
		return nil
	}
	return l.own.Close()
}
