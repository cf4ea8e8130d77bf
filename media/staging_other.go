//go:build !linux

package media

import (
	"io"
	"os"
)

func reserving(file *os.File) io.Writer { return file }
