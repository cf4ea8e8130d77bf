package main

import (
	"slices"
	"strings"
	"text/template"
)

var spellings = template.FuncMap{"camel": camel, "pascal": pascal, "sentence": sentence, "join": strings.Join, "comma": comma}

// pascal spells max_matches or MAX_MATCHES as MaxMatches.
func pascal(name string) (spelled string) {
	for word := range strings.SplitSeq(strings.ToLower(name), "_") {
		spelled += capital(word)
	}
	return spelled
}

// camel spells max_matches as maxMatches.
func camel(name string) string { return name[:1] + pascal(name)[1:] }

// pythonName keeps a name apart from Python's keywords, as from_ is.
func pythonName(name string) string {
	const keywords = `and as assert async await break class continue def del elif else except finally for from global if import in is
		lambda nonlocal not or pass raise return try while with yield`
	if slices.Contains(strings.Fields(keywords), name) {
		return name + "_"
	}
	return name
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func sentence(phrase string) string { return capital(strings.TrimSuffix(phrase, ".")) + "." }

// comma goes before the item of a list with this index.
func comma(index int) string {
	if index == 0 {
		return ""
	}
	return ", "
}
