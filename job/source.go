package job

import (
	"bytes"
	"errors"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/flats"
)

// A source is a job file, or one line that gives a step or a check.
type source struct {
	name, folder string
	numbered     bool
	anchors      map[string]any
}

// parse reads YAML, in UTF-8 or in the UTF-16 that PowerShell writes.
func (s *source) parse(text []byte) (*node, error) {
	root := &node{source: s, line: 1}
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	if err != nil {
		return nil, root.blame(err)
	}
	file, err := parser.ParseBytes(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		root.line = syntax.GetToken().Position.Line
		return nil, root.errorf("this is not valid YAML: %s", syntax.GetMessage())
	} else if err != nil {
		return nil, root.blame(err)
	}
	s.anchors = map[string]any{}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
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

// convert keeps plain values as they were spelt, since YAML's own guess would make a number of the name 007.
func (s *source) convert(from ast.Node) (n *node, err error) {
	t := from.GetToken()
	n = &node{source: s, line: t.Position.Line}
	switch from := from.(type) {
	case *ast.NullNode:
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
		if more, ok := value.value.([]member); ok && pair.Key.IsMergeKey() {
			merged = more
		} else {
			members = append(members, member{key.Value, node{s, key.Position.Line, value.value}})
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
	first, rest, _ := strings.Cut(line, " ")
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

// locate makes the names of files in a field count from the source's folder.
func (s *source) locate(field reflect.Value) {
	inFolder := func(name string) string {
		if s.folder == "." || filepath.IsAbs(name) {
			return name
		}
		// Join would resolve ".." by the names alone, which is wrong in a folder that is a link.
		return s.folder + string(filepath.Separator) + name
	}
	list, ok := field.Interface().([]string)
	if !ok {
		field.SetString(inFolder(field.String()))
	}
	for i, name := range list {
		list[i] = flats.Move(name, inFolder)
	}
}
