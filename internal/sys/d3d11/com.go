// Package d3d11 calls Direct3D 11 without cgo, and reads its textures into frames.
//
// It builds everywhere, so that its declarations can be checked anywhere, but only Windows has devices.
package d3d11

import (
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// An Object is what a COM interface pointer points to.
type Object struct{ methods *[128]uintptr }

// A GUID identifies an interface.
type GUID struct {
	Data1        uint32
	Data2, Data3 uint16
	Data4        [8]byte
}

// An Interface is a COM interface, with the SDK's name.
type Interface struct {
	Name string
	ID   GUID
}

// A Method is a slot in an interface's table, with the SDK's names. Slots count the inherited methods.
type Method struct {
	Interface, Name string
	Slot            int
}

// Call calls a method that returns an HRESULT. Any but S_OK and S_FALSE gives an *Error.
// Whatever is converted to uintptr in the argument list stays alive and in place.
//
//go:uintptrescapes
func (m Method) Call(o *Object, args ...uintptr) error {
	if code := HRESULT(m.Do(o, args...)); code > sFalse {
		return &Error{Call: m.Interface + "::" + m.Name, Code: code}
	}
	return nil
}

// Do is Call for a method that returns something else, or nothing.
//
//go:uintptrescapes
func (m Method) Do(o *Object, args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(o.methods[m.Slot], append([]uintptr{o.Address()}, args...)...)
	return result
}

// Address returns the interface pointer as an argument for a call.
func (o *Object) Address() uintptr { return uintptr(unsafe.Pointer(o)) }

// Query returns another interface of the object, which the caller releases.
func (o *Object) Query(i *Interface) (other *Object, err error) {
	err = queryInterface.Call(o, uintptr(unsafe.Pointer(&i.ID)), uintptr(unsafe.Pointer(&other)))
	return other, within(err, "%s", i.Name)
}

// Release gives up a reference. A nil object has none.
func (o *Object) Release() {
	if o != nil {
		release.Do(o)
	}
}

// An Error is a call that Direct3D or DXGI refused. It wraps its code.
type Error struct {
	Call string // such as ID3D11Device::CreateTexture2D, with the arguments that matter
	Code HRESULT
}

func (e *Error) Error() string { return fmt.Sprintf("%s failed with %v", e.Call, e.Code) }

// Unwrap returns the code, for errors.Is.
func (e *Error) Unwrap() error { return e.Code }

// within adds its arguments to a failed call.
func within(err error, format string, args ...any) error {
	if e, ok := err.(*Error); ok { //nolint:errorlint // Call returns it bare
		e.Call += "(" + fmt.Sprintf(format, args...) + ")"
	}
	return err
}
