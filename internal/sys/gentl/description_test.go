package gentl

import (
	"errors"
	"testing"
)

// Wherever in its registers a device says that its description is, the place is refused or the port is read. This port is closed.
func FuzzLocation(f *testing.F) {
	for _, location := range []string{"Local:a.zip;0x8000;3f1?SchemaVersion=1.1.0", "local:a.xml; 0; 0", "local:;0;ffffffffffffffff"} {
		f.Add(location)
	}
	f.Fuzz(func(t *testing.T, location string) {
		if inFile.MatchString(location) {
			return // which would read any file of this machine
		}
		data, err := port{&camera{closed: true}, 1}.fetch(location)
		if data != nil || err == nil || errors.Is(err, errClosed) && !inRegisters.MatchString(location) {
			t.Errorf("%q gives %d bytes and %v", location, len(data), err)
		}
	})
}
