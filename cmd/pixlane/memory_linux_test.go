package main

import (
	"strings"
	"testing"
)

func TestHugeHeadersAreRefusedInLittleMemory(t *testing.T) {
	s := newShell(t)
	s.put("huge.tif", tiffOf(32768, 32768, "none\x00", make([]byte, 100)))
	s.put("huge.pgm", []byte("P5 30000 30000 65535\nabc"))
	s.put("huge.npy", []byte("\x93NUMPY\x01\x00\x46\x00{'descr': '<f4', 'fortran_order': False, 'shape': (30000, 30000), }  \n"))
	s.put("huge.raw", make([]byte, 100))
	for _, input := range []string{"huge.tif", "huge.pgm", "huge.npy", "huge.raw --raw 30000x30000:rgb16"} {
		cmd := s.process("run " + input + " -o out.tif")
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -d 1000000 && exec "$@"`, "sh"}, cmd.Args...)
		out, _ := cmd.CombinedOutput()
		s.equal(cmd.ProcessState.ExitCode(), statusFailed)
		s.contains(string(out), "pixlane: "+strings.Fields(input)[0]+": damaged or cut off")
	}
}
