package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A record is a struct of the kernels, with Go's names for everything. Sizes and offsets are in bytes.
type record struct {
	name, source string
	line, size   int
	fields       []field
}

type field struct {
	name, goType string
	offset, size int
}

// records holds them by name.
type records map[string]record

func (all records) addParameters(m metadata) error {
	for _, n := range m {
		// Only kernels are extern "C", and so have no mangled name.
		if n.kind != "DISubprogram" || !strings.Contains(n.body, "DISPFlagDefinition") || n.text("linkageName") != "" {
			continue
		}
		for _, parameter := range n.child("type").child("types").items()[1:] {
			if _, err := all.goType(parameter); err != nil {
				return fmt.Errorf("the kernel %s: %w", n.text("name"), err)
			}
		}
	}
	return nil
}

var basicTypes = map[string]string{
	"DW_ATE_signed": "int", "DW_ATE_signed_char": "int", "DW_ATE_unsigned": "uint", "DW_ATE_unsigned_char": "uint", "DW_ATE_float": "float",
}

// goType adds the records that a type leads to.
func (all records) goType(t node) (string, error) {
	t = t.bare()
	switch tag, encoding := t.text("tag"), t.text("encoding"); {
	case encoding == "DW_ATE_boolean":
		return "bool", nil
	case basicTypes[encoding] != "" && t.number("size") <= 64:
		return basicTypes[encoding] + t.text("size"), nil
	case tag == "DW_TAG_enumeration_type":
		return all.goType(t.child("baseType"))
	case tag == "DW_TAG_pointer_type":
		if target := t.child("baseType").bare(); target.text("tag") == "DW_TAG_structure_type" && !target.has("DIFlagFwdDecl") {
			if _, err := all.add(target); err != nil {
				return "", err
			}
		}
		return "cudriver.Address", nil
	case tag == "DW_TAG_array_type":
		var lengths string
		for _, dimension := range t.child("elements").items() {
			lengths += "[" + dimension.text("count") + "]"
		}
		element, err := all.goType(t.child("baseType"))
		return lengths + element, err
	case tag == "DW_TAG_structure_type":
		return all.add(t)
	}
	return "", fmt.Errorf("%s has no twin in Go", cmp.Or(t.text("name"), t.text("tag")))
}

func (all records) add(t node) (string, error) {
	r := record{source: path.Clean(t.child("file").text("filename")), line: t.number("line"), size: t.number("size") / 8}
	text, err := os.ReadFile(r.source)
	if err != nil {
		return "", err
	}
	r.name = cmp.Or(twinIn(string(text), r.line), nameOf(t))
	if known, ok := all[r.name]; ok {
		if known.source != r.source || known.line != r.line || known.size != r.size {
			return "", fmt.Errorf("two structs would be %s in Go, from %s:%d and %s:%d; rename one", r.name, known.source, known.line, r.source, r.line)
		}
		return r.name, nil
	}
	all[r.name] = r // already, since it may point to itself
	for _, member := range t.child("elements").items() {
		switch tag := member.text("tag"); {
		case tag == "DW_TAG_inheritance" || member.has("DIFlagBitField"):
			return "", fmt.Errorf("%s: a base or a bit field has no twin in Go", r.name)
		case tag != "DW_TAG_member" || member.has("DIFlagStaticMember") || member.text("name") == "unused":
			continue
		}
		goType, err := all.goType(member.child("baseType"))
		if err != nil {
			return "", fmt.Errorf("%s.%s: %w", r.name, member.text("name"), err)
		}
		r.fields = append(r.fields, field{exported(member.text("name")), goType, member.number("offset") / 8, member.number("size") / 8})
	}
	all[r.name] = r
	return r.name, nil
}

// nameOf leaves out a template's arguments, and puts the namespace first unless the name already starts with it.
func nameOf(t node) string {
	name, _, _ := strings.Cut(t.text("name"), "<")
	namespace := exported(t.child("scope").text("name"))
	return namespace + strings.TrimPrefix(name, namespace)
}

func exported(name string) (camel string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		camel += strings.ToUpper(word[:1]) + word[1:]
	}
	return camel
}

var twinComment = regexp.MustCompile(`^// The twin of (backend\.\w+)\.( |$)`)

// twinIn returns the type that the comment above a line names, if any.
func twinIn(source string, line int) string {
	for _, above := range slices.Backward(strings.Split(source, "\n")[:line-1]) {
		if !strings.HasPrefix(above, "//") {
			break
		}
		if match := twinComment.FindStringSubmatch(above); match != nil {
			return match[1]
		}
	}
	return ""
}

func (all records) bySource() map[string][]record {
	sources := map[string][]record{}
	for _, r := range slices.SortedFunc(maps.Values(all), func(a, b record) int { return cmp.Or(a.line-b.line, cmp.Compare(a.name, b.name)) }) {
		sources[r.source] = append(sources[r.source], r)
	}
	return sources
}
