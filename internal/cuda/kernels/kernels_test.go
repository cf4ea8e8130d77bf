package kernels

import (
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A Jetson Nano's driver takes PTX up to 6.5, and its GPU is sm_53.
func TestEverythingButTheTensorKernelsRunsOnAJetsonNano(t *testing.T) {
	sources, _ := filepath.Glob("*.cu")
	if len(sources) == 0 {
		t.Fatal("found no kernels")
	}
	header := regexp.MustCompile(`(?m)^\.version 6\.[0-5]\n\.target sm_53$`)
	// Only the variant tensor launches these. Older GPUs score the whole map with dot.cu.
	tensor := map[string]bool{"tensor.cu": true, "sieve.cu": true}
	for _, source := range sources {
		if code, err := PTX(strings.TrimSuffix(source, ".cu"), 53); !tensor[source] && !header.Match(code) {
			t.Errorf("%s has no baseline build: %v", source, err)
		}
	}
}

// NVIDIA's assembler is the driver's compiler, so this shows that GPUs that we don't have will accept the code.
func TestPTXAssemblesForOtherGPUs(t *testing.T) {
	if _, err := exec.LookPath("ptxas"); err != nil {
		t.Skip("needs ptxas from CUDA 12.8 or 12.9")
	}
	files, _ := fs.Glob(ptx, "ptx/*")
	targets := map[string]string{".sm_53": "sm_53", ".sm_61": "sm_75", ".sm_80": "sm_120"}
	for _, file := range files {
		target := targets[filepath.Ext(strings.TrimSuffix(file, ".ptx"))]
		if out, err := exec.Command("ptxas", "-arch", target, "-o", filepath.Join(t.TempDir(), "out"), file).CombinedOutput(); err != nil {
			t.Errorf("%s for %s: %v\n%s", file, target, err, out)
		}
	}
}
