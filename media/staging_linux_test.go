package media

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestReservedWritesKeepTheirBytes(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "frames"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var want []byte
	random := rand.NewChaCha8([32]byte{})
	for _, size := range []int{128, 3 * pieceSize, pieceSize - 128, 2 * pieceSize, pieceSize + 1, 1} {
		b := make([]byte, size)
		_, _ = random.Read(b)
		if n, err := (reserver{file}).Write(b); n != size || err != nil {
			t.Fatalf("wrote %d of %d bytes: %v", n, size, err)
		}
		want = append(want, b...)
	}
	if got, err := os.ReadFile(file.Name()); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the file has %d bytes that differ from the %d written: %v", len(got), len(want), err)
	}
}
