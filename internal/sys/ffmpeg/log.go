package ffmpeg

import (
	"bufio"
	"io"
	"regexp"
	"strings"
)

// A Line is one of a program's log.
type Line struct {
	Speaker string // such as a decoder's name; empty for the program itself
	Warning bool   // as against an error
	Text    string
}

// lineForm fits "[h264 @ 0x55d0c8] [error] no frame!". Speakers may be nested, and the innermost comes last.
var lineForm = regexp.MustCompile(`^(?:\[([^\]]*) @ \w+\] *)*(?:\[(warning|error|fatal|panic)\] *)?(.*?)[.\s]*$`)

// readLog keeps the first few complaints, since the later ones follow from them.
func (p *Process) readLog(hear func(Line) bool) {
	defer p.log.Close()
	for lines := bufio.NewScanner(p.log); lines.Scan(); {
		parts := lineForm.FindStringSubmatch(strings.TrimSpace(lines.Text()))
		line := Line{parts[1], parts[2] == "warning", parts[3]}
		if line.Text != "" && (hear == nil || !hear(line)) && !line.Warning && len(p.complaints) < 2 {
			p.complaints = append(p.complaints, line.Text)
		}
	}
	_, _ = io.Copy(io.Discard, p.log) // what follows a line too long to scan must not block the program
}
