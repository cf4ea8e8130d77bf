package imageio

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A Kind is a file format that can be written.
type Kind uint8

// The kinds of file.
const (
	TIFF Kind = iota + 1 // uncompressed; frames of any sizes and formats
	PNG                  // one frame of 8 or 16 bits
	JPEG                 // one frame of 8 bits without alpha; lossy
	BMP                  // one frame of 8 bits without alpha
	NPY                  // NumPy's array; frames of one size and format
	Raw                  // samples as they are in memory, with no header; frames of one size and format
)

var (
	kindNames = [...]string{TIFF: "TIFF", PNG: "PNG", JPEG: "JPEG", BMP: "BMP", NPY: "NumPy", Raw: "raw"}
	endings   = map[string]Kind{
		".tif": TIFF, ".tiff": TIFF, ".png": PNG, ".jpg": JPEG, ".jpeg": JPEG, ".bmp": BMP, ".npy": NPY, ".raw": Raw,
	}
)

// KindOf returns the kind that a file name's ending stands for, in any letter case.
func KindOf(name string) (Kind, bool) {
	kind, ok := endings[strings.ToLower(filepath.Ext(name))]
	return kind, ok
}

// Stack reports whether a file of this kind can hold more than one frame.
func (k Kind) Stack() bool { return k == TIFF || k == NPY || k == Raw }

// String returns the kind's name, such as "TIFF".
func (k Kind) String() string {
	if !k.valid() {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return kindNames[k]
}

func (k Kind) valid() bool { return k >= TIFF && k <= Raw }
