package report

import (
	"bytes"
	"encoding/json"
	"io"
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
			quoted, _ := json.Marshal(f.value) // a string always can be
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
