package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"

	"github.com/pixlane/pixlane"
)

// CSV prints a header, and then a row for each channel and for each match. With neither, it prints one for each frame.
func CSV(w io.Writer, parts Parts) Printer {
	var channel, match []field
	if parts.Stats {
		channel = channelFields(pixlane.Stats{}, false)
	}
	if parts.Matches {
		match = matchFields(pixlane.Match{}, parts.Poses)
	}
	noChannel, noMatch := make([]field, len(channel)), make([]field, len(match))
	out, started := csv.NewWriter(w), false
	return func(f Frame) error {
		var rows [][]string
		f.Source = spreadsheetText(f.Source)
		frame := frameFields(f)
		if !started {
			started = true
			rows = append(rows, pick(slices.Concat(frame, channel, match), func(f field) string { return f.name }))
		}
		add := func(channel, match []field) {
			rows = append(rows, pick(slices.Concat(frame, channel, match), func(f field) string { return f.value }))
		}
		for _, s := range f.Stats {
			add(channelFields(s, f.float()), noMatch)
		}
		for _, m := range f.Matches {
			add(noChannel, matchFields(m, parts.Poses))
		}
		if parts == (Parts{}) || f.needsRow && len(f.Stats)+len(f.Matches) == 0 {
			add(noChannel, noMatch)
		}
		return out.WriteAll(rows)
	}
}

func pick(fields []field, part func(field) string) []string {
	cells := make([]string, len(fields))
	for i, f := range fields {
		cells[i] = part(f)
	}
	return cells
}

// notText matches what a spreadsheet would run as a formula, or read as a number or a date.
var notText = regexp.MustCompile(`^[\s=+\-@]|^[\d.][\d\s.,:/+\-eE%]*$`)

// spreadsheetText keeps a path from being interpreted, in a way that leaves it the same path.
func spreadsheetText(path string) string {
	if notText.MatchString(path) {
		return "./" + path
	}
	return path
}
