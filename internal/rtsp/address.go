package rtsp

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/bluenviron/gortsplib/v5/pkg/base"

	"github.com/pixlane/pixlane/internal/fault"
)

// An address is a camera's, taken apart.
type address struct {
	url *base.URL
	// fingerprint is the SHA-256 of the only certificate that is trusted, if the user has given one.
	fingerprint string
	shown       string
}

// Shown returns an address as it may be shown: without its user, its password or its parameters' values, where some
// cameras want the password.
func Shown(id string) string {
	a, _ := parseAddress(id)
	return a.shown
}

var (
	hostAndPort = regexp.MustCompile(`^([\w.-]+|\[[\w:.%-]+\])(:\d{1,5})?$`)
	pinned      = regexp.MustCompile(`#sha256=([[:xdigit:]]{64})$`)
	unsendable  = regexp.MustCompile(`[\x00-\x20\x7f]`)
)

const hidden = "***"

// parseAddress takes a password as it is typed, with any of @ : / ? # and % in it. Its errors quote no part of the text.
func parseAddress(text string) (address, error) {
	scheme, rest, _ := strings.Cut(text, "://")
	a := address{shown: "rtsp://" + hidden}
	if scheme = strings.ToLower(scheme); scheme != "rtsp" && scheme != "rtsps" {
		return a, fault.Invalid("a network camera's address starts with rtsp:// or rtsps://")
	}
	if m := pinned.FindStringSubmatch(rest); m != nil {
		rest, a.fingerprint = strings.TrimSuffix(rest, m[0]), strings.ToLower(m[1])
	}
	readings := readingsOf(rest)
	if len(readings) > 1 {
		return a, fault.Invalid("it is not clear where the password ends in the camera's address; write / ? and @ in a password as %%2F %%3F and %%40, and @ in a path as %%40")
	}
	if readings == nil || unsendable.MatchString(readings[0].target) {
		return a, fault.Invalid("a network camera's address is like rtsp://user:password@192.168.1.64:554/path, with no space after the password")
	}
	r := readings[0]
	path, query, asks := strings.Cut(r.target, "?")
	a.url = &base.URL{Scheme: scheme, Host: unescaped(r.host), Path: unescaped(path), RawPath: path, RawQuery: query, ForceQuery: asks}
	if user, password, _ := strings.Cut(r.login, ":"); r.login != "" {
		a.url.User = url.UserPassword(unescaped(user), unescaped(password))
	}
	if a.shown = scheme + "://" + r.host + r.target; strings.ContainsAny(r.target, "?=#") {
		a.shown = scheme + "://" + r.host + r.target[:strings.IndexAny(r.target, "?=#")+1] + hidden
	}
	return a, nil
}

// A reading is a way to cut an address, after its scheme.
type reading struct{ login, host, target string }

func readingsOf(rest string) (readings []reading) {
	inParameter := false
	for start := range len(rest) {
		if start > 0 && rest[start-1] != '@' {
			continue
		}
		r := reading{login: rest[:max(0, start-1)], host: rest[start:]}
		if end := strings.IndexAny(r.host, "/?"); end >= 0 {
			r.host, r.target = r.host[:end], r.host[end:]
		}
		if user, _, _ := strings.Cut(r.login, ":"); !hostAndPort.MatchString(r.host) || strings.ContainsAny(user, "/?") {
			continue
		}
		// An @ in a parameter, as in ?password=p@ss, starts no host unless a port or a path follows.
		if !inParameter || r.target != "" || strings.Contains(r.host, ":") {
			readings = append(readings, r)
		}
		inParameter = inParameter || strings.Contains(strings.Split(r.target, "@")[0], "=")
	}
	return readings
}

// unescaped leaves text as it is if a % in it starts no code.
func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// quoted fits what an error of the library's may quote from the camera, which may send our address back.
var quoted = regexp.MustCompile(`(?s)(rtsps?://|['"]).*`)

// scrub returns the text of a foreign error, without any secret.
func (a address) scrub(err error) string {
	text := quoted.ReplaceAllString(err.Error(), hidden)
	password, _ := a.url.User.Password()
	for _, secret := range []string{password, a.url.RawQuery} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, hidden)
		}
	}
	return text
}
