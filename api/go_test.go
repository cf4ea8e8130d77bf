package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
)

// goAPI lists what the compiler lets another module see of each package.
func goAPI(t *testing.T) (lines []string) {
	compiled := map[string]string{}
	var public []string
	for line := range strings.Lines(output(t, "go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.Name}}\t{{.DepOnly}}", "../...")) {
		field := strings.Split(strings.TrimSpace(line), "\t")
		if compiled[field[0]] = field[1]; field[1] != "" && field[2] != "main" && field[3] == "false" && !strings.Contains(field[0], "/internal/") {
			public = append(public, field[0])
		}
	}
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for _, path := range public {
		pkg, err := load.Import(path)
		must(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, fact := range facts(object) {
					lines = append(lines, pkg.Name()+"."+name+fact)
				}
			}
		}
	}
	return lines
}

func facts(object types.Object) (facts []string) {
	switch object := object.(type) {
	case *types.Const:
		return []string{" const " + spell(object.Type()) + " = " + object.Val().ExactString()}
	case *types.Var:
		return []string{" var " + spell(object.Type())}
	case *types.Func:
		return []string{" " + spell(object.Type())}
	}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		facts = append(facts, " type struct")
		for field := range fields.Fields() {
			if field.Exported() {
				facts = append(facts, fmt.Sprintf(".%s field %s%s", field.Name(), spell(field.Type()), map[bool]string{true: ", embedded"}[field.Embedded()]))
			}
		}
	} else {
		// An interface is one fact, since a method that is added breaks the types that satisfy it.
		facts = append(facts, " type "+spell(object.Type().Underlying()))
	}
	if types.Comparable(object.Type()) && hasOnlyExportedFields(object.Type()) {
		facts = append(facts, " is comparable")
	}
	onValue := types.NewMethodSet(object.Type())
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if name := method.Obj().Name(); method.Obj().Exported() {
			receiver := map[bool]string{true: "value", false: "pointer"}[onValue.Lookup(nil, name) != nil]
			facts = append(facts, fmt.Sprintf(".%s %s method %s", name, receiver, spell(method.Type())))
		}
	}
	return facts
}

// hasOnlyExportedFields is true of the structs that are plain data, which programs compare.
func hasOnlyExportedFields(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		ok = fields.Field(i).Exported()
	}
	return ok
}

var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

// spell leaves out the names of parameters, which no caller depends on.
func spell(t types.Type) string {
	return parameterName.ReplaceAllString(types.TypeString(t, (*types.Package).Name), "$1")
}
