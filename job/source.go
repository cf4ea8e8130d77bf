package job

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pixlane/pixlane/internal/declare"
)

// A source is a job file, or one line that gives a step or a check.
type source struct {
	name, folder string
	file         bool
	anchors      map[string]any
	// secrets are the words that no message may show, by their line.
	secrets map[int][]string
}

const notUTF8 = "this is not text in UTF-8; save the job in that encoding"

// afterIndent matches all of a line but its indentation.
var afterIndent = regexp.MustCompile(`\S.*`)

// parse reads YAML, in UTF-8 or in the UTF-16 that PowerShell writes.
func (s *source) parse(saved []byte) (*node, error) {
	root := &node{source: s, line: 1}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(saved))
	if err != nil || strings.Contains(text, "\x00") {
		return nil, root.errorf("%s", notUTF8)
	}
	// YAML allows a tab wherever a space parts two words, but the parser does not.
	text = afterIndent.ReplaceAllStringFunc(strings.ReplaceAll(text, "\r\n", "\n"), strings.NewReplacer("\t", " ").Replace)
	s.secrets = secretsIn(text)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if hasWindowsPath(line) {
			root.line = i + 1
			return nil, root.errorf(`between double quotes, \ starts an escape; write a path with /, or between single quotes`)
		}
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		root.line = syntax.GetToken().Position.Line
		switch line := lines[min(max(root.line, 1), len(lines))-1]; {
		case strings.Contains(syntax.GetMessage(), "'\t'"):
			return nil, root.errorf("a tab indents this line, but YAML takes only spaces there")
		case strings.Contains(line, "\u00A0"):
			return nil, root.errorf("this is not valid YAML; it has a no-break space, which looks like a plain one")
		}
		return nil, root.errorf("this is not valid YAML: %s", syntax.GetMessage())
	} else if err != nil {
		return nil, root.blame(err)
	}
	s.anchors = map[string]any{}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType || doc.Body.Type() == ast.NullType {
			continue
		}
		next, err := s.convert(doc.Body)
		if err != nil {
			return nil, err
		}
		if root.value != nil {
			return nil, next.errorf("a second YAML document starts here, but a file holds one job")
		}
		root = next
	}
	return root, nil
}

// quotedOrComment matches a value in either kind of quotes, or a comment.
var quotedOrComment = regexp.MustCompile(`(?:^|[\s:,\[{])(?:'[^']*'|("(?:\\.|[^"\\])*"))|(?:^|\s)#.*`)

// printableEscape matches the escapes that programs write for the letters of a name.
var printableEscape = regexp.MustCompile(`\\(?:[\\"/ _]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8})`)

// hasWindowsPath finds the likes of "C:\Users\new.png", which the parser would turn into another name.
func hasWindowsPath(line string) bool {
	return slices.ContainsFunc(quotedOrComment.FindAllStringSubmatch(line, -1), func(m []string) bool {
		return strings.Contains(printableEscape.ReplaceAllString(m[1], ""), `\`)
	})
}

// convert keeps plain values as they were spelt, since YAML's own guess would make a number of the name 007.
func (s *source) convert(from ast.Node) (n *node, err error) {
	t := from.GetToken()
	n = &node{source: s, line: t.Position.Line}
	switch from := from.(type) {
	case *ast.NullNode:
		if t.Type == token.ImplicitNullType {
			n.value = blank
		}
	case *ast.TagNode:
		return s.convert(from.Value)
	case *ast.AnchorNode:
		if n, err = s.convert(from.Value); err == nil {
			s.anchors[from.Name.GetToken().Value] = n.value
		}
	case *ast.AliasNode:
		name, known := from.Value.GetToken().Value, false
		if n.value, known = s.anchors[name]; !known {
			err = n.errorf("*%s names no anchor; a name that starts with * goes in quotes", name)
		}
	case *ast.LiteralNode:
		n.value = strings.TrimSuffix(from.Value.Value, "\n")
	case *ast.SequenceNode:
		items := make([]*node, len(from.Values))
		for i, item := range from.Values {
			if items[i], err = s.convert(item); err != nil {
				return nil, err
			}
		}
		n.value = items
	case *ast.MappingNode:
		n.value, err = s.members(from)
	default:
		if n.value = declare.Word(t.Value); t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType {
			n.value = t.Value
		}
		if strings.ContainsRune(t.Value, utf8.RuneError) {
			err = n.errorf("%s", notUTF8)
		}
	}
	return n, err
}

func (s *source) members(mapping *ast.MappingNode) ([]member, error) {
	members, merged := []member{}, []member(nil)
	for _, pair := range mapping.Values {
		value, err := s.convert(pair.Value)
		if err != nil {
			return nil, err
		}
		key := pair.Key.GetToken()
		if !pair.Key.IsMergeKey() {
			members = append(members, member{key.Value, node{s, key.Position.Line, value.value}})
			continue
		}
		others, several := value.value.([]*node)
		if !several {
			others = []*node{value}
		}
		for _, other := range others {
			more, ok := other.value.([]member)
			if !ok {
				return nil, other.errorf("<< takes keys with values, or a list of such")
			}
			merged = append(merged, more...)
		}
	}
	for _, m := range merged {
		if !slices.ContainsFunc(members, func(own member) bool { return own.key == m.key }) {
			members = append(members, m)
		}
	}
	return members, nil
}

// setting matches key=value at the start of a line. The value may be in quotes or brackets.
var setting = regexp.MustCompile(`^([^\s=]+)=(?:"([^"]*)"|'([^']*)'|(\[[^\]]*\]|[^\s"']\S*))(?:\s+|$)`)

// parseLine reads a word, which is firstKey's value, and then settings. A key that is repeated makes a list.
func (s *source) parseLine(line, firstKey string) (*node, error) {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "{") {
		return s.parse([]byte(line))
	}
	line = strings.TrimPrefix(line, firstKey+"=")
	end := strings.IndexAny(line+" ", " \t\r\n")
	first, rest := line[:end], line[end:]
	n := &node{source: s, value: []member{{firstKey, node{source: s, value: declare.Word(first)}}}}
	for rest = strings.TrimSpace(rest); rest != ""; {
		m := setting.FindStringSubmatch(rest)
		if m == nil {
			return nil, n.errorf("write each option as key=value, not as %q", rest)
		}
		key, value := strings.ReplaceAll(m[1], "-", "_"), node{source: s, value: declare.Word(m[2] + m[3] + m[4])}
		if earlier := n.get(key); earlier == nil {
			n.value = append(n.value.([]member), member{key, value})
		} else if list, ok := earlier.value.([]*node); ok {
			earlier.value = slices.Concat(list, []*node{&value})
		} else {
			earlier.value = []*node{new(*earlier), &value}
		}
		rest = rest[len(m[0]):]
	}
	return n, nil
}
