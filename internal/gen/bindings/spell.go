package main

import (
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

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func sentence(phrase string) string { return capital(strings.TrimSuffix(phrase, ".")) + "." }

// comma goes before the item of a list with this index.
func comma(index int) string {
	if index == 0 {
		return ""
	}
	return ", "
}
