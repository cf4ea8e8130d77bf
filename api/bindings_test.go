package api

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sources returns the files that match a pattern, joined.
func sources(t *testing.T, pattern string) (text string) {
	files, err := filepath.Glob(pattern)
	must(t, err)
	for _, file := range files {
		text += read(t, file)
	}
	return text
}

// oneLine undoes a formatter's breaking of a declaration.
func oneLine(text string) string {
	return strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(strings.Join(strings.Fields(text), " "))
}

// pythonAPI lists what the package exports. A keyword-only parameter has a line of its own, so that more can be added.
func pythonAPI(t *testing.T) (lines []string) {
	const folder = "../bindings/python/src/pixlane/"
	_, all, _ := strings.Cut(read(t, folder+"__init__.py"), "__all__")
	all += `"Resource"` // which others inherit from
	lines = pythonDeclarations(sources(t, folder+"_*.py"), func(name string) bool { return strings.Contains(all, `"`+name+`"`) })

	// Each of a step's choices has a line of its own too.
	choices := regexp.MustCompile(`^(.*): Literal\[(.*?)\](.*)`)
	for _, module := range []string{"op", "rows"} {
		code := strings.ReplaceAll(read(t, folder+module+".py"), "builtins.", "")
		for _, line := range pythonDeclarations(code, func(string) bool { return true }) {
			if m := choices.FindStringSubmatch(line); m != nil {
				for choice := range strings.SplitSeq(m[2], ", ") {
					lines = append(lines, module+": "+m[1]+" takes "+choice)
				}
				line = m[1] + ": Literal" + m[3]
			}
			lines = append(lines, module+": "+line)
		}
	}
	return lines
}

func pythonDeclarations(code string, exported func(name string) bool) (lines []string) {
	code = regexp.MustCompile(`(?s)""".*?"""`).ReplaceAllString(code, "")
	declaration := regexp.MustCompile(`(?m)^(?:class (\w+).*:|( {4}@\S*property\n)?( {4})?def (\w+)(\((?s:.*?)\) -> .*):(?: \.\.\.)?| {4}([a-z]\w*: [^=\n]+).*)$`)
	keyword := regexp.MustCompile(`, (\w+: )`)

	var class string
	for _, m := range declaration.FindAllStringSubmatch(code, -1) {
		newClass, isProperty, isMethod, function, signature, field := m[1], m[2] != "", m[3] != "", m[4], oneLine(m[5]), m[6]
		name := class + "." + function
		if newClass != "" {
			class = newClass
		} else if function != "" && !isMethod {
			class, name = function, function
		}
		switch {
		case !exported(class):
		case newClass != "":
			lines = append(lines, strings.TrimSuffix(m[0], ":"))
		case field != "":
			lines = append(lines, class+"."+strings.TrimSpace(field))
		case isProperty && function[0] != '_':
			lines = append(lines, name+": "+strings.TrimPrefix(signature, "(self) -> "))
		// Users make only a Device by its constructor.
		case function[0] != '_' || strings.HasSuffix(function, "__") && (function != "__init__" || class == "Device"):
			end := strings.LastIndex(signature, ") -> ")
			positional, keywords, found := strings.Cut(signature[:end], ", *, ")
			lines = append(lines, name+positional+signature[end:])
			if found {
				lines = append(lines, strings.Split(name+" takes "+keyword.ReplaceAllString(keywords, "\n"+name+" takes $1"), "\n")...)
			}
		}
	}
	return lines
}

// dotnetAPI lists the public types and their members. Callers compile in an enum's numbers, so those are listed too.
func dotnetAPI(t *testing.T) (lines []string) {
	code := regexp.MustCompile(`(?m)^ *///.*\n|\b(unsafe|partial|async) |\[EnumeratorCancellation\] `).ReplaceAllString(sources(t, "../bindings/dotnet/Pixlane/*.cs"), "")
	types := regexp.MustCompile(`(?ms)^public ((?:[a-z]+ )+(\w+)[^\n;]*)(?:;$|\n\{\n(.*?)^\})`)
	members := regexp.MustCompile(`(?ms)^ {4}public (.*?(?:\{ get;[^}]*\}|=>|: base|\n {4}\{))`)
	noise := strings.NewReplacer(" internal init;", "", "=>", "{ get; }")
	for _, m := range types.FindAllStringSubmatch(code, -1) {
		heading, name, body := m[1], m[2], m[3]
		lines = append(lines, heading)
		if strings.HasPrefix(heading, "enum ") {
			for i, value := range slices.Collect(strings.Lines(body)) {
				if value = strings.Trim(value, " ,\n"); !strings.Contains(value, "=") {
					value = fmt.Sprintf("%s = %d", value, i)
				}
				lines = append(lines, name+": "+value)
			}
		}
		for _, member := range members.FindAllStringSubmatch(body, -1) {
			// A method's body may be a block or an expression.
			text := regexp.MustCompile(`(\).*?) (=>|: base|\{)$`).ReplaceAllString(oneLine(member[1]), "$1")
			lines = append(lines, name+": "+noise.Replace(text))
		}
	}
	return lines
}
