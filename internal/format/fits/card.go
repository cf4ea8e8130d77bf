package fits

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	cardSize  = 80
	blockSize = 36 * cardSize
)

// A card is an entry of a header. A long string makes one card of several lines.
type card struct {
	key     string // in capitals, and without HIERARCH
	value   string // a string's content, or another value as it is written
	quoted  bool
	comment string
	// lines are what is written. They are the file's own, unless those break the standard.
	lines string
	// An inherited card is from the primary header, and an added one is from no file.
	inherited, added bool
}

var (
	plainKey   = regexp.MustCompile(`^[A-Z0-9_-]{0,8}$`)
	plainValue = regexp.MustCompile(`^(|T|F|` + realNumber + `|\( *` + realNumber + ` *, *` + realNumber + ` *\))$`)
)

const realNumber = `[+-]?(\d+\.?\d*|\.\d+)([ED][+-]?\d+)?`

func isRemark(key string) bool { return key == "COMMENT" || key == "HISTORY" || key == "" }

// parseCard makes the best of any line, since capture programs bend most of the rules.
func parseCard(line string) card {
	key, rest := strings.TrimRight(line[:8], " "), line[8:]
	standard := isPrintable(line)
	switch {
	case isRemark(key):
		c := card{key: key, comment: strings.TrimRight(rest, " "), lines: line}
		if !standard {
			c.lines = remark(key, c.comment).lines
		}
		return c
	case key == "CONTINUE":
	case key == "HIERARCH" && strings.Contains(rest, "="):
		key, rest, _ = strings.Cut(rest, "=")
	case strings.HasPrefix(rest, "= "):
		rest, standard = rest[2:], standard && plainKey.MatchString(key)
	case strings.Contains(line[:10], "="):
		key, rest, _ = strings.Cut(line, "=")
		standard = false
	default:
		return remark("COMMENT", strings.TrimSpace(line))
	}
	c := card{key: keyOf(key), lines: line}
	if isRemark(c.key) || c.key == "END" {
		return remark("COMMENT", strings.TrimSpace(line))
	}
	if !c.parseValue(rest) || !standard {
		return c.rewritten()
	}
	return c
}

func keyOf(name string) string {
	name = strings.ReplaceAll(name, "\x00", " ") // as it would be written
	return strings.TrimPrefix(strings.ToUpper(strings.Join(strings.Fields(name), " ")), "HIERARCH ")
}

// parseValue reports whether the text follows the standard. What is no other value becomes a string.
func (c *card) parseValue(text string) (standard bool) {
	text = strings.Trim(text, " \t\x00")
	if !strings.HasPrefix(text, "'") {
		value, comment, _ := strings.Cut(text, "/")
		c.value, c.comment = strings.TrimSpace(value), strings.TrimSpace(comment)
		if plainValue.MatchString(c.value) {
			return true
		}
		// A program in a German or French locale writes 0,5.
		if mended := strings.ToUpper(strings.Replace(c.value, ",", ".", 1)); plainValue.MatchString(mended) {
			c.value = mended
		} else {
			c.quoted = true
		}
		return false
	}
	c.quoted, standard = true, true
	for i := 1; i < len(text); i++ {
		if text[i] != '\'' {
			continue
		}
		if after := strings.TrimLeft(text[i+1:], " "); after == "" || after[0] == '/' {
			c.value, c.comment = unquote(text[1:i]), strings.TrimSpace(strings.TrimPrefix(after, "/"))
			return standard
		} else if text[i+1] == '\'' {
			i++
		} else { // as in 'Barnard's Loop'
			standard = false
		}
	}
	c.value = unquote(text[1:])
	return false
}

func unquote(s string) string { return strings.TrimRight(strings.ReplaceAll(s, "''", "'"), " ") }

// continues reports whether a line goes on with the card's string.
func (c card) continues(next card) bool {
	return next.key == "CONTINUE" && next.quoted && c.quoted && strings.HasSuffix(c.value, "&")
}

// rewritten returns the card with lines that follow the standard.
func (c card) rewritten() card {
	key, value, comment := printable(c.key), printable(c.value), printable(c.comment)
	line := fmt.Sprintf("%-8s= ", key)
	if !plainKey.MatchString(key) {
		line = "HIERARCH " + strings.ReplaceAll(key, "=", "_") + " = "
	}
	const shortest = len("'x&'") + 1
	if !c.quoted && len(line)+len(value) > cardSize || c.quoted && len(line)+shortest > cardSize {
		c.lines = remark("COMMENT", key+" = "+value).lines
		return c
	}
	c.lines = ""
	if c.quoted {
		for value = strings.ReplaceAll(value, "'", "''"); len(line)+len(value)+len("''") > cardSize; line = "CONTINUE  " {
			n := cardSize - len(line) - len("'&'")
			n -= strings.Count(value[:n], "'") % 2 // a doubled quote stays whole
			c.lines, value = c.lines+padded(line+"'"+value[:n]+"&'"), value[n:]
		}
		line += fmt.Sprintf("'%-*s'", min(8, cardSize-len(line)-len("''")), value)
	} else {
		line += fmt.Sprintf("%*s", max(0, 30-len(line)), value)
	}
	if comment != "" {
		line = fmt.Sprintf("%-30s / %s", line, comment)
	}
	c.lines += padded(line)
	return c
}

// remark returns a COMMENT or a HISTORY of any length. Its lines break between words where they can.
func remark(key, text string) card {
	const room = cardSize - 8
	c := card{key: key, comment: text}
	for text = printable(text); len(text) > room; {
		n := strings.LastIndexByte(text[:room+1], ' ')
		if n < room/2 {
			n = room
		}
		c.lines, text = c.lines+padded(fmt.Sprintf("%-8s%s", key, text[:n])), text[n:]
	}
	c.lines += padded(fmt.Sprintf("%-8s%s", key, text))
	return c
}

func padded(line string) string { return fmt.Sprintf("%-*.*s", cardSize, cardSize, line) }

func isPrintable(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

// printable spells what a header cannot hold, which is all but ASCII, as Python would: é is \xe9.
func printable(s string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if size == 1 {
			r = rune(s[0]) // what is not UTF-8 is most likely Latin-1
		}
		switch s = s[size:]; {
		case r == 0, r == '\t':
			b.WriteByte(' ')
		case r >= ' ' && r <= '~':
			b.WriteRune(r)
		case r < 1<<8:
			fmt.Fprintf(&b, `\x%02x`, r)
		case r < 1<<16:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return b.String()
}
