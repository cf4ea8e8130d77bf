package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"
)

const kernel = "extern \"C\" __attribute__((global)) void run(const Args args) {}\n"

// twinsOf generates the twins of some CUDA sources, and returns those of the first.
func twinsOf(t *testing.T, sources ...string) (string, error) {
	t.Helper()
	clang, err := exec.LookPath(cmp.Or(os.Getenv("CLANG"), "clang-19"))
	if err != nil {
		t.Skip("needs clang-19")
	}
	t.Chdir(t.TempDir())
	var modules []string
	for i, source := range sources {
		name := fmt.Sprint(i, ".cu")
		if err := os.WriteFile(name, []byte(source+kernel), 0o666); err != nil {
			t.Fatal(err)
		}
		flags := "-x cuda --cuda-device-only -nocudainc -nocudalib -S -emit-llvm -Xclang -debug-info-kind=standalone -o " + name + ".ll " + name
		if out, err := exec.Command(clang, strings.Fields(flags)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		modules = append(modules, name+".ll")
	}
	if err := generate(modules); err != nil {
		return "", err
	}
	code, err := os.ReadFile("0.cu.go")
	return string(code), err
}

// packages holds Go declarations by the last name of their package.
type packages map[string]string

func (p packages) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	return p.compile("package " + path.Base(importPath) + "\n" + p[path.Base(importPath)])
}

func (p packages) compile(code string) (*types.Package, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", code, 0)
	if err != nil {
		return nil, err
	}
	return (&types.Config{Importer: p, Sizes: types.SizesFor("gc", "amd64")}).Check(file.Name.Name, files, []*ast.File{file}, nil)
}

func compile(code, backend string) error {
	_, err := packages{"structs": "type HostLayout struct{}", "cudriver": "type Address uint64", "backend": backend}.compile(code)
	return err
}

func TestTwinsHaveTheLayoutOfC(t *testing.T) {
	code, err := twinsOf(t, `
		typedef unsigned Words4 __attribute__((ext_vector_type(4)));
		enum Mode : short { one };
		namespace deep { struct alignas(32) Row { signed char near[3][2]; }; }
		struct Args { static constexpr int n = 1; bool flag; Mode mode; Words4 words; const deep::Row* first_row; double sum; float last; };
	`)
	if err != nil {
		t.Fatal(err)
	}
	const want = `
		var a Args
		var _ [64]byte = [unsafe.Sizeof(a)]byte{}
		var _ [2]byte = [unsafe.Offsetof(a.Mode)]byte{}
		var _ [16]byte = [unsafe.Offsetof(a.Words)]byte{}
		var _ [48]byte = [unsafe.Offsetof(a.Last)]byte{}
		var _ = Args{Flag: true, Mode: int16(0), Words: [4]uint32{}, FirstRow: cudriver.Address(0), Sum: float64(0), Last: float32(0)}
		var _ [32]byte = [unsafe.Sizeof(DeepRow{Near: [3][2]int8{}})]byte{}
	`
	if err := compile(code+want, ""); err != nil {
		t.Errorf("%v in\n%s", err, code)
	}
}

func TestABackendStructThatDiffersDoesNotCompile(t *testing.T) {
	code, err := twinsOf(t, "// The twin of backend.Spot. It is small.\nstruct Spot { int x, y; float value, unused; };\nstruct Args { Spot* spots; };\n")
	if err != nil {
		t.Fatal(err)
	}
	for fields, same := range map[string]bool{
		"X, Y int32; Value, _ float32": true,
		"Y, X int32; Value, _ float32": false,
		"X, Y int32; Value float32":    false,
		"X, Y, Value, _ int32":         false,
	} {
		if err := compile(code, "type Spot struct{"+fields+"}"); (err == nil) != same {
			t.Errorf("with %s, compiling gives %v", fields, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for words, sources := range map[string][]string{
		"rename one":          {"struct Args { int a; };\n", "struct Args { int b; };\n"},
		"Args.wide: __int128": {"struct Args { __int128 wide; };\n"},
		"a bit field":         {"struct Args { int a : 3; };\n"},
		"a base":              {"struct Base { int a; };\nstruct Args : Base {};\n"},
	} {
		if _, err := twinsOf(t, sources...); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("the error is %v, want %q", err, words)
		}
	}
}
