package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// JSON prints a line for each frame.
func JSON(w io.Writer, parts Parts) Printer {
	var b jsonLine
	return func(f Frame) error {
		b.Reset()
		b.WriteByte('{')
		b.members(frameFields(f))
		if parts.Stats {
			b.array("channels", len(f.Stats), func(i int) []field {
				fields := channelFields(f.Stats[i], f.float())
				if !f.float() {
					return fields[:len(fields)-1]
				}
				return fields
			})
		}
		if parts.Matches {
			b.array("matches", len(f.Matches), func(i int) []field { return matchFields(f.Matches[i], parts.Poses) })
		}
		b.WriteString("}\n")
		_, err := b.WriteTo(w)
		return err
	}
}

type jsonLine struct{ bytes.Buffer }

func (b *jsonLine) members(fields []field) {
	for i, f := range fields {
		b.separate(i)
		if f.text {
			quoted, _ := json.Marshal(asUnicode(f.value)) // a string always can be
			f.value = string(quoted)
		}
		b.WriteString(`"` + f.name + `":` + f.value)
	}
}

func (b *jsonLine) array(name string, n int, object func(i int) []field) {
	b.WriteString(`,"` + name + `":[`)
	for i := range n {
		b.separate(i)
		b.WriteByte('{')
		b.members(object(i))
		b.WriteByte('}')
	}
	b.WriteByte(']')
}

func (b *jsonLine) separate(i int) {
	if i > 0 {
		b.WriteByte(',')
	}
}

// asUnicode keeps apart the names that are not UTF-8, which JSON cannot hold: each stray byte becomes U+FFFD and its
// value in hex.
func asUnicode(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var b strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r != utf8.RuneError {
			b.WriteRune(r)
		} else {
			size = 1 // a true U+FFFD is spelt out too
			fmt.Fprintf(&b, "\uFFFD%02X", name[0])
		}
		name = name[size:]
	}
	return b.String()
}
