// Command bindings writes the parts of the bindings that mirror something else. From bindings/c/pixlane.h come the
// library's entry points, the declarations for Python and .NET, and the manual's table of LabVIEW nodes. From the
// operations' declarations come the typed steps and rows.
//
// Its argument is the module's root. Each file comes from the template of the same name.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"text/template"
)

//go:generate go run . ../../..

//go:embed all:templates
var templates embed.FS

const (
	python = "bindings/python/src/pixlane/"
	dotnet = "bindings/dotnet/Pixlane/"
)

var outputs = []string{
	"cmd/libpixlane/entry.c", "cmd/libpixlane/exports.go",
	python + "_header.py", python + "op.py", python + "rows.py",
	dotnet + "Native.cs", dotnet + "Enums.cs", dotnet + "Steps.cs", dotnet + "Rows.cs",
	"docs/labview-nodes.md",
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: bindings ROOT")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal("bindings: ", err)
	}
}

func generate(root string) error {
	text, err := os.ReadFile(filepath.Join(root, "bindings/c/pixlane.h"))
	if err != nil {
		return err
	}
	h, err := parseHeader(string(text))
	if err != nil {
		return err
	}
	all, err := template.New("").Funcs(spellings).ParseFS(templates, "templates/*")
	if err != nil {
		return err
	}
	steps := allSteps()
	facts := struct {
		header
		Steps []step
		Rows  []row
	}{h, steps, allRows(steps)}
	for _, output := range outputs {
		var code bytes.Buffer
		if err := all.ExecuteTemplate(&code, path.Base(output)+".tmpl", facts); err != nil {
			return fmt.Errorf("%s: %w", output, err)
		}
		if err := os.WriteFile(filepath.Join(root, output), code.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
