package texture_test

import (
	"fmt"
	"log"
	"runtime"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/texture"
)

func ExampleOpenGL() {
	runtime.LockOSThread()
	var name uint32 // from the host, whose OpenGL context is current on this thread

	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	tex, err := texture.OpenGL(device, name)
	if err != nil {
		log.Panic(err)
	}
	defer tex.Close()

	for range 60 {
		// The host draws to the texture here.
		frame, err := tex.Frame()
		if err != nil {
			log.Panic(err)
		}
		route, reason := tex.Route()
		fmt.Println(frame, route, reason)
	}
}
