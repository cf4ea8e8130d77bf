package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/doctor"
)

func (s *shell) doctor(env ...string) (r doctor.Report) {
	s.Helper()
	cmd := s.process("doctor --json")
	cmd.Env = append(cmd.Env, append(env, "DISPLAY=")...)
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%v: %s", err, out)
	}
	s.must(json.Unmarshal(out, &r))
	return r
}

func TestDoctor(t *testing.T) {
	s := newShell(t)
	t.Setenv("DISPLAY", "")
	r := s.doctor()
	if cpu := r.Devices[0]; cpu.Name != "cpu" || len(cpu.Checks) < 8 || len(cpu.Encoders) < 2 || len(r.Capture) != 1 || r.Capture[0].OK {
		t.Errorf("the report is %+v", r)
	}
	if noGPU := len(r.Devices) == 1; noGPU != (r.NoGPU != "") || noGPU && os.Getenv("PIXLANE_REQUIRE_CUDA") == "1" {
		t.Errorf("there are %d devices, and the reason for no GPU is %q", len(r.Devices), r.NoGPU)
	}
	page := s.run("doctor").stdout
	if t.Log(page); !strings.Contains(page, "  match                 ok\n") || strings.Contains(page, "FAILED") {
		t.Error("the checks are not shown as passed")
	}
}

func TestDoctorTriesReadingVideo(t *testing.T) {
	s := newVideoShell(t)
	s.equal(*s.doctor().Reading, doctor.Item{Name: "reading video", OK: true})
	lacking := s.doctor("PATH=").Reading
	s.equal(lacking.OK, false)
	s.contains(lacking.Detail, "install FFmpeg")

	folder := t.TempDir()
	s.must(os.WriteFile(filepath.Join(folder, "ffmpeg"), []byte("#!/bin/sh\necho No such filter >&2; exit 1\n"), 0o777))
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
	got := s.try("doctor")
	s.equal(got.status, statusFailed)
	s.contains(got.stdout, "ffmpeg failed: No such filter")
}

func TestDoctorKeepsItsJSONNames(t *testing.T) {
	s := newShell(t)
	const want = `{"version":"v","driver":"10.2","no_gpu":"why","devices":[{"name":"cuda:0","model":"m","kernels":"baseline",` +
		`"compute_capability":"5.3","memory_bytes":4,"can_pin":true,"transfers":[{"memory":"pinned","upload":1,"download":2}],` +
		`"checks":[{"name":"open","ok":true}],"encoders":[{"name":"x264","ok":false,"detail":"why"}]}],"capture":[]}`
	var r doctor.Report
	s.must(json.Unmarshal([]byte(want), &r))
	got, err := json.Marshal(r)
	s.must(err)
	s.equal(string(got), want)
}

func TestDoctorTellsMachinesApart(t *testing.T) {
	build, _ := filepath.Abs("../../internal/cuda/testdata/emulator/build.sh")
	if _, err := exec.LookPath(cmp.Or(os.Getenv("CLANG"), "clang-19")); err != nil {
		t.Skip("the emulated driver needs clang-19")
	}
	s, driver := newShell(t), t.TempDir()
	if out, err := exec.Command(build, driver).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	path := "LD_LIBRARY_PATH=" + driver
	for capability, words := range map[string]string{"0": "there is no NVIDIA GPU", "30": "only CUDA 9.1; update it"} {
		if r := s.doctor(path, "EMULATED_CAPABILITY="+capability); !strings.Contains(r.NoGPU, words) {
			t.Errorf("the reason for no GPU is %q, want %q", r.NoGPU, words)
		}
	}
	r := s.doctor(path, "EMULATED_CAPABILITY=53")
	if gpu := r.Devices[1]; r.Driver != "10.2" || gpu.Kernels != "baseline" || gpu.CanPin || len(gpu.Rates) != 2 || !r.Healthy() {
		t.Errorf("for a Jetson Nano the report is %+v, %+v", r, gpu.GPU)
	}
	// A GPU that is there but cannot be used is a fault.
	cmd := s.process("doctor")
	cmd.Env = append(cmd.Env, path, "EMULATED_CAPABILITY=75", "PIXLANE_KERNELS=tensor", "DISPLAY=")
	if out, _ := cmd.Output(); cmd.ProcessState.ExitCode() != statusFailed || !strings.Contains(string(out), "FAILED: ") {
		t.Errorf("status %d:\n%s", cmd.ProcessState.ExitCode(), out)
	}
}
