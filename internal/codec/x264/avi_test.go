package x264

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func chunk(kind string, content []byte) []byte {
	b := append(binary.LittleEndian.AppendUint32([]byte(kind), uint32(len(content))), content...)
	return append(b, make([]byte, len(content)%2)...)
}

// Units come back whole from among other chunks, and whatever follows them cannot change that or cause a panic.
func FuzzAVI(f *testing.F) {
	f.Add([]byte("odd"), []byte("even"), []byte("00dc\x09\x00\x00\x00cut"))
	f.Add([]byte("RIFF"), []byte{0}, []byte("LIST\xff\xff\xff\xffmoviJUNK\xff\xff\xff\xff"))
	f.Add([]byte("0"), []byte("0"), []byte("00000000")) // a chunk that claims 800 MB
	f.Fuzz(func(t *testing.T, first, second, rest []byte) {
		if len(first) == 0 || len(second) == 0 {
			return
		}
		list := bytes.Join([][]byte{[]byte("movi"), chunk("00dc", first), chunk("JUNK", rest), chunk("00dc", second)}, nil)
		var got [][]byte
		_ = eachUnit(bytes.NewReader(append(chunk("RIFF", append([]byte("AVI "), chunk("LIST", list)...)), rest...)), func(unit []byte) bool {
			got = append(got, bytes.Clone(unit))
			return true
		})
		if len(got) < 2 || !bytes.Equal(got[0], first) || !bytes.Equal(got[1], second) {
			t.Errorf("got %q, want %q and %q first", got, first, second)
		}
	})
}
