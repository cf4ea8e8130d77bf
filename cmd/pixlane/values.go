package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

// A parser turns a flag's text into its value, or says what it should be.
type parser[T any] func(text string) (T, error)

// A value is a flag that is checked as it is parsed, and may be given only once.
type value[T any] struct {
	to    *T
	parse parser[T]
	given bool
}

func (v *value[T]) Set(text string) (err error) {
	if v.given {
		return errors.New("it can be given only once")
	}
	v.given = true
	*v.to, err = v.parse(text)
	return err
}

func (*value[T]) String() string { return "" }
func (*value[T]) Type() string   { return "value" }

func parseName(text string) (string, error) {
	if text == "" {
		return "", errors.New("the name is empty")
	}
	return text, nil
}

func oneOf[T ~string](choices ...string) parser[T] {
	return func(text string) (T, error) {
		i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		if i < 0 {
			return "", fmt.Errorf("use %s", either(choices))
		}
		return T(choices[i]), nil
	}
}

func numberIn(low, high float64, want string) parser[float64] {
	return func(text string) (float64, error) {
		v, err := strconv.ParseFloat(text, 64)
		if err != nil || !(v >= low && v <= high) {
			return 0, errors.New("it must be " + want)
		}
		return v, nil
	}
}

var (
	parseNumber   = numberIn(-math.MaxFloat32, math.MaxFloat32, "a finite number")
	parsePositive = numberIn(math.SmallestNonzeroFloat32, math.MaxFloat32, "a number above 0")
	parseShare    = numberIn(0, 1, "from 0 to 1")
)

// span reads A:B, or one value for both.
func span(end parser[float64], widest float64, example string) parser[pixlane.Range] {
	return func(text string) (pixlane.Range, error) {
		ends := strings.SplitN(text, ":", 2)
		low, errLow := end(ends[0])
		high, errHigh := end(ends[len(ends)-1])
		switch err := cmp.Or(errLow, errHigh); {
		case err != nil:
			return pixlane.Range{}, fmt.Errorf("write A:B, as in %s; %w", example, err)
		case high < low:
			return pixlane.Range{}, fmt.Errorf("write A:B with the lower first, as in %s", example)
		case high-low > widest:
			return pixlane.Range{}, fmt.Errorf("the ends can be at most %v apart, as in %s", widest, example)
		}
		return pixlane.Range{Min: low, Max: high}, nil
	}
}

var (
	parseAngles = span(numberIn(-360, 360, "in degrees from -360 to 360"), 360, "-180:180")
	parseScales = span(numberIn(0.1, 10, "from 0.1 to 10, where 1 is the pattern's size"), 10, "0.8:1.25")
)

// optional is for the options in which nil stands for the default.
func optional[T any](parse parser[T]) parser[*T] {
	return func(text string) (*T, error) {
		v, err := parse(text)
		return &v, err
	}
}

func wholeFrom(low int) parser[int] {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < low {
			return 0, fmt.Errorf("it must be a whole number, %d or more", low)
		}
		return n, nil
	}
}

var parseWhole, parseCount = wholeFrom(0), wholeFrom(1)

var (
	devicePattern = regexp.MustCompile(`^(auto|cpu|cuda(:\d+)?)$`)
	rawPattern    = regexp.MustCompile(`^(\d{1,9})[xX](\d{1,9}):(.*)$`)
	rangePattern  = regexp.MustCompile(`^(\d{0,18}):(\d{0,18})$`)
	regionPattern = regexp.MustCompile(`^(\d{1,9}), *(\d{1,9}), *(\d{1,9}), *(\d{1,9})$`)
)

// digits reads what a pattern has matched, and is 0 for nothing.
func digits(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func parseDevice(text string) (string, error) {
	if text = strings.ToLower(text); !devicePattern.MatchString(text) {
		return "", errors.New("use auto, cpu, cuda or cuda:N")
	}
	return text, nil
}

func parseRaw(text string) (pixel.Raw, error) {
	m := rawPattern.FindStringSubmatch(text)
	if m == nil {
		return pixel.Raw{}, errors.New("write WxH:FORMAT, as in 1920x1080:gray16")
	}
	raw := pixel.Raw{Width: digits(m[1]), Height: digits(m[2]), Format: m[3]}
	if _, err := raw.Unpacked(); err != nil {
		return raw, errors.New(bare(err))
	}
	return raw, nil
}

// bare leaves out "invalid argument", which is plain from a usage error.
func bare(err error) string { return strings.TrimPrefix(err.Error(), pixel.ErrInvalid.Error()+": ") }

// A frameRange is frames first to end−1. An end of 0 means to the last.
type frameRange struct{ first, end int }

func parseRange(text string) (frameRange, error) {
	m := rangePattern.FindStringSubmatch(text)
	if m == nil {
		return frameRange{}, errors.New("write A:B for frames A to B-1, as in 0:10, 5: or :100")
	}
	r := frameRange{digits(m[1]), digits(m[2])}
	if m[2] != "" && r.end <= r.first {
		return r, errors.New("A:B takes frames A to B-1, so B must be above A")
	}
	return r, nil
}

func parseRegion(text string) (image.Rectangle, error) {
	m := regionPattern.FindStringSubmatch(text)
	if m == nil || digits(m[3]) == 0 || digits(m[4]) == 0 {
		return image.Rectangle{}, errors.New("write X,Y,W,H in pixels, with W and H above 0, as in 100,50,640,480")
	}
	return image.Rect(0, 0, digits(m[3]), digits(m[4])).Add(image.Pt(digits(m[1]), digits(m[2]))), nil
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if err != nil {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d <= 0 {
		return 0, errors.New("write a time above 0, as in 10s, 500ms or 1m30s")
	}
	return d, nil
}

func parseQuality(text string) (int, error) {
	q, err := strconv.Atoi(text)
	if err != nil || q < 1 || q > 51 {
		return 0, errors.New("it must be a whole number from 1, the best, to 51")
	}
	return q, nil
}

var bitRatePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)([kKM]?)$`)

func parseBitRate(text string) (int, error) {
	var rate float64
	if m := bitRatePattern.FindStringSubmatch(text); m != nil {
		rate, _ = strconv.ParseFloat(m[1], 64) // too many digits are infinite
		rate *= map[string]float64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6}[m[2]]
	}
	if rate < 1e3 || rate > 2e9 {
		return 0, errors.New("write bits a second from 1k to 2000M, as in 800k or 8M")
	}
	return int(math.Round(rate)), nil
}
