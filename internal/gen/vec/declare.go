package main

import (
	"bytes"
	"debug/dwarf"
	"fmt"
	"go/format"
	"path"
	"strings"
)

const runner = "github.com/pixlane/pixlane/internal/cpu/vec"

// declarations returns the Go file that declares the kernels and the twins of their structs.
func (o *object) declarations(pkg, heading string) ([]byte, error) {
	arguments, err := o.arguments()
	if err != nil {
		return nil, err
	}
	var imports, body bytes.Buffer
	qualifier := ""
	if pkg != path.Base(runner) {
		qualifier = path.Base(runner) + "."
		fmt.Fprintf(&imports, "import %q\n", runner)
	}
	declared := map[string]bool{}
	for _, k := range o.kernels {
		args := arguments[k.name]
		if !declared[args.StructName] {
			declared[args.StructName] = true
			twin, _, err := goType(args)
			if err != nil {
				return nil, fmt.Errorf("struct %s: %w", args.StructName, err)
			}
			fmt.Fprintf(&body, "\n// %s is struct %s.\ntype %[1]s %[3]s\n", exported(args.StructName), args.StructName, twin)
		}
		fmt.Fprintf(&body, "\n// %s is the kernel %s.\nvar %[1]s %[3]sKernel[%s]\n", exported(k.name), k.name, qualifier, exported(args.StructName))
	}
	if strings.Contains(body.String(), "unsafe.") {
		imports.WriteString("import \"unsafe\"\n")
	}
	return format.Source(fmt.Appendf(nil, "%spackage %s\n\n%s%s", heading, pkg, &imports, &body))
}

// arguments reads from the debugging information which struct each kernel takes.
func (o *object) arguments() (map[string]*dwarf.StructType, error) {
	data, err := o.file.DWARF()
	if err != nil {
		return nil, err
	}
	arguments := map[string]*dwarf.StructType{}
	var function string
	for r := data.Reader(); ; {
		entry, err := r.Next()
		if entry == nil {
			return arguments, err
		}
		if entry.Tag == dwarf.TagSubprogram {
			function, _ = entry.Val(dwarf.AttrName).(string)
		}
		offset, typed := entry.Val(dwarf.AttrType).(dwarf.Offset)
		if entry.Tag != dwarf.TagFormalParameter || !typed || arguments[function] != nil {
			continue
		}
		t, _ := data.Type(offset) // The parameters of other functions may be of any type.
		if pointer, ok := t.(*dwarf.PtrType); ok {
			arguments[function], _ = plain(pointer.Type).(*dwarf.StructType)
		}
	}
}

// plain looks through typedef and const.
func plain(t dwarf.Type) dwarf.Type {
	switch t := t.(type) {
	case *dwarf.TypedefType:
		return plain(t.Type)
	case *dwarf.QualType:
		return plain(t.Type)
	}
	return t
}

var scalars = map[string]string{
	"bool": "bool", "float": "float32", "double": "float64", "long": "int",
	"signed char": "int8", "short": "int16", "int": "int32", "long long": "int64",
	"unsigned char": "uint8", "unsigned short": "uint16", "unsigned int": "uint32", "unsigned long long": "uint64",
}

// goType returns a Go type with the layout of t, and its alignment. Structs have no names, so that sources can share
// one through an alias such as vec.Rows, which the Go compiler then checks.
func goType(t dwarf.Type) (name string, alignment int64, err error) {
	switch t := plain(t).(type) {
	case *dwarf.PtrType:
		if _, ok := plain(t.Type).(*dwarf.VoidType); ok {
			return "unsafe.Pointer", t.Size(), nil
		}
		name, _, err = goType(t.Type)
		return "*" + name, t.Size(), err
	case *dwarf.ArrayType:
		name, alignment, err = goType(t.Type)
		return fmt.Sprintf("[%d]%s", t.Count, name), alignment, err
	case *dwarf.StructType:
		return goStruct(t)
	default:
		if name, ok := scalars[t.String()]; ok {
			return name, t.Size(), nil
		}
		return "", 0, fmt.Errorf("%v has no twin in Go", t)
	}
}

func goStruct(t *dwarf.StructType) (name string, alignment int64, err error) {
	var end int64
	for _, f := range t.Field {
		twin, unit, err := goType(f.Type)
		if err != nil {
			return "", 0, err
		}
		if end += -end & (unit - 1); f.ByteOffset != end || f.BitSize != 0 {
			return "", 0, fmt.Errorf("%s is not where Go would put it", f.Name)
		}
		name += exported(f.Name) + " " + twin + "\n"
		end, alignment = end+f.Type.Size(), max(alignment, unit)
	}
	if end += -end & (alignment - 1); end != t.Size() {
		return "", 0, fmt.Errorf("%v has another size in Go", t)
	}
	return "struct {\n" + name + "}", alignment, nil
}

// exported turns blur_down into BlurDown.
func exported(name string) string {
	var s string
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		s += strings.ToUpper(word[:1]) + word[1:]
	}
	return s
}
