package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pixlane/pixlane/internal/testkit/ffmpegtest"
)

// startLive starts a run whose live frames are two letters each, and sends it some.
func (s *shell) startLive(output, frames string) *running {
	s.Helper()
	r := s.start("run - --raw 2x1:gray8 --json -o " + output)
	s.send(r, frames)
	return r
}

// send returns when the frames have been handed to the outputs.
func (s *shell) send(r *running, frames string) {
	s.Helper()
	_, err := io.WriteString(r.stdin, frames)
	s.must(err)
	for range len(frames) / 2 {
		s.awaitLine(r)
	}
}

func (r *running) end() outcome {
	r.stdin.Close()
	return r.finish()
}

func (s *shell) framesOf(name string) string {
	if filepath.Ext(name) == ".raw" {
		name += " --raw 2x1:gray8"
	}
	return s.try("run -o - " + name).stdout
}

func (s *shell) awaitFrames(name, want string) {
	s.Helper()
	for start := time.Now(); s.framesOf(name) != want; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			s.Fatalf("%s holds %q, want %q", name, s.framesOf(name), want)
		}
	}
}

func (s *shell) names() []string { return slices.Sorted(maps.Keys(s.snapshot())) }

// under returns the command, run by another program.
func (s *shell) under(line string, program ...string) *exec.Cmd {
	cmd := s.process(line)
	outer := exec.CommandContext(s.Context(), program[0], append(program[1:], cmd.Args...)...)
	outer.Env = cmd.Env
	return outer
}

// onFullDisk runs the command with room for 5120 bytes in each file.
func (s *shell) onFullDisk(line string, stdin []byte) outcome {
	r := s.launch(s.under(line, "sh", "-c", `ulimit -f 10 && exec "$@"`, "sh"))
	_, _ = r.stdin.Write(stdin) // it may stop reading
	return r.end()
}

func TestOverlappingLiveRunsKeepAllTheirFrames(t *testing.T) {
	for output, kept := range map[string]string{
		"run.tif": "run.live-2.tif", "run.ome.tif": "run.live-2.ome.tif", "run.npy --force": "run.live-2.npy", "run.raw": "run.live-2.raw",
	} {
		s := newShell(t)
		name := strings.Fields(output)[0]
		first, second := s.startLive(output, "ab"), s.startLive(output, "ABCD")
		s.equal(first.end().status, 0)
		s.send(second, "EF")
		got := second.end()
		s.equal([]any{got.status, strings.Count(got.stderr, "\n") - strings.Count(got.stderr, "no OME description")}, []any{1, 1})
		s.contains(got.stderr, "the frames are kept in "+kept+"\n")
		s.equal([]any{s.framesOf(name), s.framesOf(kept), len(s.names())}, []any{"ab", "ABCDEF", 2})
	}
}

func TestLiveNumberedFilesGoOnPastOthers(t *testing.T) {
	s := newShell(t)
	s.save("1.png", row[uint8]('x', 'y'))
	s.must(os.Mkdir("2.png", 0o777))
	got := s.startLive("%d.png", "abcdefgh").end()
	s.equal(got.status, 1)
	s.contains(got.stderr, ".png", "is kept in ", ".live.png, and 1 more")
	s.equal(s.framesOf("0.png 1.live.png 2.live.png 3.png 1.png"), "abcdefghxy")
}

func TestForceSparesTheNumberedFilesOfAnotherRun(t *testing.T) {
	s := newShell(t)
	s.save("0.tif", row[uint8]('x', 'y'))
	r := s.startLive("%d.tif --force", "ab")
	s.awaitFrames("0.tif", "ab")
	s.save("1.tif", row[uint8]('C', 'D'))
	soon := time.Now().Add(time.Second) // the file system's clock may not have ticked since the start
	s.must(os.Chtimes("1.tif", soon, soon))
	s.send(r, "cd")
	s.contains(r.end().stderr, "1.tif was written by something else during the run; its frame is kept in 1.live.tif")
	s.equal(s.framesOf("0.tif 1.live.tif 1.tif"), "abcdCD")
}

func TestKilledLiveRunLeavesItsFrames(t *testing.T) {
	for _, c := range []struct{ output, kept, frames string }{
		{"a.tif", "a.live.tif", "abcdef"}, {"a.ome.tif", "a.live.ome.tif", "abcdef"}, {"a.npy", "a.live.npy", "abcdef"},
		{"a.raw", "a.live.raw", "abcdef"}, {"a.png", "a.live.png", "ab"}, {"a/%d.png", "a", "abcdef"}, {"a/%d.tif", "a", "abcdef"},
	} {
		s := newShell(t)
		r := s.startLive(c.output, c.frames)
		s.awaitFrames(c.kept, c.frames) // though no more frames come to push them out
		s.must(r.Process.Kill())
		r.finish()
		s.equal(s.framesOf(c.kept), c.frames)
	}
}

func TestTwoSignalsAtOnceAreOne(t *testing.T) {
	s := newShell(t)
	r := s.start("run - --raw 1x1:gray8 --json -o out.tif")
	_, err := r.stdin.Write(make([]byte, 4000)) // whose results overfill the pipe, and keep the run from ending
	s.must(err)
	s.awaitLine(r)
	time.Sleep(100 * time.Millisecond)
	for range 2 {
		s.must(r.Process.Signal(syscall.SIGTERM))
		time.Sleep(20 * time.Millisecond)
	}
	got := r.finish()
	s.equal(got.status, 0)
	s.contains(got.stderr, "wrote "+count(len(s.load("out.tif")), "frame"))
}

func TestMovedFolderKeepsLiveFrames(t *testing.T) {
	for output, kept := range map[string]string{"a.tif": "after/a.tif", "%d.png": "after/"} {
		s := newShell(t)
		r := s.startLive("before/"+output, "ab")
		s.must(os.Rename("before", "after"))
		s.send(r, "cd")
		got := r.end()
		s.equal([]any{got.status, s.framesOf(kept)}, []any{1, "abcd"})
		s.contains(got.stderr, "before/ was moved", "/"+kept+"\n")
	}
}

func TestDeletedRecordingIsWrittenAgain(t *testing.T) {
	s := newShell(t)
	r := s.startLive("out/a.tif", "ab")
	s.must(os.RemoveAll("out"))
	s.send(r, "cd")
	s.equal([]any{r.end().status, s.framesOf("out/a.tif"), s.names()}, []any{0, "abcd", []string{"out", "out/a.tif"}})
}

func TestLiveNumberedFilesOutlastTheirHiddenFolder(t *testing.T) {
	s := newShell(t)
	r := s.startLive("out/%d.tif", "ab")
	s.awaitFrames("out/0.tif", "ab")
	hidden, _ := filepath.Glob("out/.pixlane-*")
	s.must(os.Remove(hidden[0]))
	s.send(r, "cd")
	s.awaitFrames("out", "abcd")
	s.must(os.RemoveAll("out"))
	_, err := io.WriteString(r.stdin, "ef")
	s.must(err)
	got := r.end()
	s.equal(got.status, 1)
	s.contains(got.stderr, "the folder of out/2.tif was deleted")
}

func TestOutputsThatMayCollideAreRefused(t *testing.T) {
	s := newShell(t)
	s.save("p.png", texture(2, 2))
	const line = "run - --raw 4x4:gray8 --pattern p.png --force "
	for outputs, shared := range map[string]string{
		"-o lv/%04d.tif --scores lv/0002.tif":      "lv/0002.tif",
		"-o lv/12345.tif --scores ./lv/%04d.tif":   "lv/12345.tif",
		"--overlay %d.png --plot 70.png":           "70.png",
		"-o %d.tif --scores %04d.tif":              "1111.tif",
		"-o a2%d.tif --scores a%d3.tif":            "a23.tif",
		"-o %d.tif --scores 5.tif --frames 3:6 -q": "5.tif",
	} {
		s.fails(statusUsage, line+outputs, "would both write", shared)
	}
	for _, outputs := range []string{
		"-o a/%04d.tif --scores a/002.tif", "-o b/%d.tif --scores b/0%d.tif", "-o c/%d.tif --scores c/s%d.tif", "-o d/%d.tif --scores d/5.tif --frames :5",
	} {
		s.stdin = bytes.NewReader(texture(4, 4).Pix)
		s.run(line + outputs)
	}
}

func TestURLIsNoOutput(t *testing.T) {
	s := newShell(t)
	s.save("a.png", texture(16, 16))
	for _, output := range []string{"-o rtsp://localhost/live.mp4", "-o rtsp:/localhost/live.tif", "-o s3://frames/", "-o file:///%d.tif", "--plot HTTP://localhost/p.png"} {
		s.fails(statusUsage, "run a.png "+output, "is a URL")
	}
}

func TestOneOutputThatFailsReplacesNothing(t *testing.T) {
	s := newShell(t)
	s.save("in.png", row[uint8]('a', 'b'))
	s.put("keep.tif", []byte("earlier"))
	s.put("0.png", []byte("earlier"))
	before := s.snapshot()
	for _, output := range []string{"keep.tif", "%d.png"} {
		s.equal(s.onFullDisk("run in.png --plot p.png --force -o "+output, nil), outcome{1, "", "pixlane: p.png: file too large\n"})
		s.equal(s.snapshot(), before)
	}
	got := s.onFullDisk("run - --raw 2x1:gray8 --plot p.png --force -o keep.tif", []byte("abcde"))
	s.contains(got.stderr, "p.png: file too large", "kept in keep.live.tif", "1 of the 2 bytes")
	s.equal([]any{got.status, string(s.bytes("keep.tif")), s.framesOf("keep.live.tif")}, []any{1, "earlier", "abcd"})
}

func TestLiveFramesOnAFullDiskReplaceNothing(t *testing.T) {
	s := newShell(t)
	s.put("old.raw", []byte("earlier"))
	s.equal(s.onFullDisk("run - --raw 1000x1:gray8 --force -o old.raw", make([]byte, 9000)), outcome{1, "", "pixlane: old.raw: file too large; " +
		"the file keeps the first 5 of its frames; old.raw is left as it was, since the run failed; the frames are kept in old.live.raw\n"})
	s.equal([]any{string(s.bytes("old.raw")), len(s.bytes("old.live.raw"))}, []any{"earlier", 5000})
	s.equal(s.onFullDisk("run - --raw 6000x1:gray8 -o none.tif", make([]byte, 6000)).status, 1)
	s.equal(s.names(), []string{"old.live.raw", "old.raw"})
}

func TestVideoReplacesOnlyWhenWhole(t *testing.T) {
	s := newVideoShell(t)
	noise := make([]byte, 64*64*60)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	s.put("noise.raw", noise)
	s.put("old.mp4", []byte("earlier"))
	before := s.snapshot()
	const line = "run noise.raw --raw 64x64:gray8 --force -o old.mp4"
	got := s.onFullDisk(line, nil)
	s.contains(got.stderr, "old.mp4: file too large\n")
	s.equal([]any{got.status, s.snapshot()}, []any{1, before})
	s.run(line)
	s.equal([]int{len(ffmpegtest.Probe(t, "old.mp4").Times), len(s.names())}, []int{60, 2})
}

func TestLiveVideoSparesOneThatIsStillGrowing(t *testing.T) {
	s := newVideoShell(t)
	const line = "run - --raw 16x16:gray8 --json -o out.mp4 --force"
	frame := func(r *running) {
		_, err := r.stdin.Write(make([]byte, 256))
		s.must(err)
		s.awaitLine(r)
	}
	first := s.start(line)
	frame(first)
	second := s.start(line)
	frame(second)
	frame(first)
	s.equal(first.end().status, 0)
	s.contains(second.end().stderr, "the frames are kept in out.live.mp4")
	s.equal([]bool{len(ffmpegtest.Probe(t, "out.mp4").Times) > 0, len(ffmpegtest.Probe(t, "out.live.mp4").Times) == 1}, []bool{true, true})
}

func TestDataIsOnTheDiskBeforeItsName(t *testing.T) {
	s := newVideoShell(t)
	log := filepath.Join(t.TempDir(), "calls")
	strace := []string{"strace", "-f", "-y", "-o", log, "-e", "trace=fsync,syncfs,/^rename"}
	if err := s.under("--help", strace...).Run(); err != nil {
		t.Skipf("strace cannot be used: %v", err)
	}
	s.put("in.raw", make([]byte, 256*300))
	s.put("out/old.mp4", nil)
	call := regexp.MustCompile(`(fsync|syncfs)\(\d+<(.*?)>|rename.*?"(.*?)".*?"(.*?)"`)
	for line, files := range map[string]int{
		"in.raw -o out/a.tif --plot out/p.png": 2, "in.raw -o out/old.mp4 --force": 1, "in.raw --frames :3 -o out/b%d.png": 3,
		"in.raw -o out/c%d.raw": 300, "- -o out/d.npy": 1, "- -o out/e%d.tif": 3,
		"demo out": 8, // it uses imageio.WriteFile too
	} {
		if !strings.HasPrefix(line, "demo") {
			line = "run --raw 16x16:gray8 " + line
		}
		r := s.launch(s.under(line, strace...))
		_, _ = r.stdin.Write(make([]byte, 256*3)) // not all of them read it
		s.equal(r.end().status, 0)
		synced, named, pending := map[string]bool{}, 0, false
		for _, c := range call.FindAllStringSubmatch(string(s.bytes(log)), -1) {
			switch file := filepath.Base(c[2] + c[3]); {
			case c[1] == "syncfs":
				synced["all"] = true
			case c[1] == "fsync":
				synced[file], pending = true, pending && file != "out"
			case !synced[file] && !synced["all"]:
				t.Errorf("%s: %s was named before it was synced", line, c[4])
			default:
				named, pending = named+1, true
			}
		}
		s.equal(fmt.Sprint(line, named >= files, pending), fmt.Sprint(line, true, false))
	}
}
