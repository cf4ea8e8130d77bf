package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/doctor"
	"github.com/pixlane/pixlane/internal/testkit/gigetest"
)

func TestFullDoctor(t *testing.T) {
	if !gigetest.Isolate(t) {
		return
	}
	build, _ := filepath.Abs("../../internal/cuda/testdata/emulator/build.sh")
	if _, err := exec.LookPath(cmp.Or(os.Getenv("CLANG"), "clang-19")); err != nil {
		t.Skip("the emulated driver needs clang-19")
	}
	s, driver := newDesktop(t), t.TempDir()
	if out, err := exec.Command(build, driver).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	const title = "My secret letter"
	s.must(xproto.ChangePropertyChecked(s.conn, xproto.PropModeReplace, s.mover, xproto.AtomWmName, xproto.AtomString, 8, uint32(len(title)), []byte(title)).Check())
	gigetest.Plug(t)

	cmd := s.process("doctor --full --json")
	cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+driver, "EMULATED_CAPABILITY=75")
	got := s.launch(cmd).finish()
	s.equal(got.status, 0)
	s.contains(got.stderr, "broadcasts")
	var r doctor.Report
	s.must(json.Unmarshal([]byte(got.stdout), &r))
	t.Log(r)
	var worked []string
	for _, d := range r.Devices {
		for _, p := range d.Paths {
			if p.OK {
				worked = append(worked, d.Name+" "+p.Name+": "+p.Detail)
			}
		}
	}
	for _, device := range []string{"cpu ", "cuda:0 "} {
		s.contains(strings.Join(worked, "\n"), device+"capture screen:0: 320x200 bgrx8", device+"capture a window: 32x32 bgrx8",
			device+"video by x264: 4 frames", device+"camera:0: Aravis Fake by gige, 5 frames of Mono8")
	}
	s.contains(strings.Join(worked, "\n"), "cpu OpenGL texture: read back", "cuda:0 OpenGL texture: mapped", "cuda:0 video by cuda: 4 frames")
	for _, private := range []string{title, gigetest.Serial, gigetest.Address} {
		if strings.Contains(got.stdout, private) {
			t.Errorf("the report has %q", private)
		}
	}
}
