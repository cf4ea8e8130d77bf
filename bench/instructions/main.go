// Command instructions counts the instructions that each step takes on arm64, with NEON and without. It builds itself
// for arm64, and runs that under qemu-aarch64, which logs every block of code that it enters.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	run := compare
	if len(os.Args) > 1 {
		run = func() error { return work(os.Args[1]) }
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	dir, err := os.MkdirTemp("", "instructions")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	guest := filepath.Join(dir, "guest")
	build := exec.Command("go", "build", "-o", guest, "github.com/pixlane/pixlane/bench/instructions")
	build.Env, build.Stderr = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	portable, err := trace(guest, "portable")
	if err != nil {
		return err
	}
	neon, err := trace(guest, "neon")
	if err != nil {
		return err
	}
	fmt.Println("| instructions a pixel | NEON | portable | ratio |\n|---|---|---|---|")
	for i, w := range workloads {
		fmt.Printf("| %s, %v | %.1f | %.1f | %.1f× |\n", w.name, w.format, neon[i]/(width*height), portable[i]/(width*height), portable[i]/neon[i])
	}
	return nil
}

// trace returns the instructions of each workload.
func trace(guest, kernels string) ([]float64, error) {
	qemu := exec.Command("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "in_asm,exec,nochain", "-D", "/dev/stdout", guest, kernels)
	qemu.Env, qemu.Stderr = append(os.Environ(), "GOGC=off", "GODEBUG=asyncpreemptoff=1"), os.Stderr
	logged, err := qemu.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := qemu.Start(); err != nil {
		return nil, err
	}
	counts := count(logged)
	if err := qemu.Wait(); err != nil {
		return nil, err
	}
	if len(counts) != len(workloads) || counts[0] == 0 {
		return nil, fmt.Errorf("cannot read the log of this qemu: it gives %v", counts)
	}
	return counts, nil
}

// count adds up the blocks that run between each call of begin and the next of end. qemu lists a block's instructions
// when it first meets it, and then names its address each time that it runs:
//
//	IN: main.begin
//	0x00089a40:  d65f03c0  ret
//	Trace 0: 0x7f5c [00000000/0000000000089a40/00000001/ff200000] main.begin
func count(logged io.Reader) (counts []float64) {
	lengths := map[string]int{}
	var block string
	var sum int
	for lines := bufio.NewScanner(logged); lines.Scan(); {
		switch line := lines.Bytes(); {
		case bytes.HasPrefix(line, []byte("IN:")):
			block = ""
		case bytes.HasPrefix(line, []byte("0x")):
			if address, _, _ := bytes.Cut(line, []byte(":")); block == "" {
				block = string(bytes.TrimLeft(address, "0x"))
				lengths[block] = 0
			}
			lengths[block]++
		case bytes.HasSuffix(line, []byte("] main.begin")):
			sum = 0
		case bytes.HasSuffix(line, []byte("] main.end")):
			counts = append(counts, float64(sum))
		default:
			_, rest, _ := bytes.Cut(line, []byte("/"))
			address, _, _ := bytes.Cut(rest, []byte("/"))
			sum += lengths[string(bytes.TrimLeft(address, "0"))]
		}
	}
	return counts
}
