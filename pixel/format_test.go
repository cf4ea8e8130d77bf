package pixel_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pixlane/pixlane/pixel"
)

// formats returns every format by its name.
func formats(t *testing.T) map[string]pixel.Format {
	t.Helper()
	all := map[string]pixel.Format{}
	for _, layout := range []string{"gray", "rgb", "bgr", "rgba", "bgra", "rgbx", "bgrx"} {
		for _, sample := range []string{"8", "16", "32f", "16s"} {
			f, err := pixel.ParseFormat(layout + sample)
			if err != nil {
				t.Fatal(err)
			}
			all[layout+sample] = f
		}
	}
	return all
}

func TestFormatsAgreeWithTheirNames(t *testing.T) {
	for name, f := range formats(t) {
		digit := strings.IndexAny(name, "138")
		order, size := strings.Replace(name[:digit], "gray", "r", 1), map[string]int{"8": 1, "16": 2, "16s": 2, "32f": 4}[name[digit:]]
		l := f.Layout()
		if f.String() != name || l.With(f.Type()) != f || f.Size() != len(order)*size || l.Samples() != len(order) ||
			l.Colors() != min(len(order), 3) || l.Channels() != len(strings.TrimSuffix(order, "x")) {
			t.Errorf("%s is %v, of %d bytes, %d samples, %d colours and %d channels", name, f, f.Size(), l.Samples(), l.Colors(), l.Channels())
		}
		for c := range l.Channels() {
			if got, want := l.Index(c), strings.IndexByte(order, "rgba"[c]); got != want {
				t.Errorf("%s has channel %d at %d, want %d", name, c, got, want)
			}
		}
		if upper, err := pixel.ParseFormat(strings.ToUpper(name)); upper != f {
			t.Errorf("%s in capitals is %v, %v", name, upper, err)
		}
	}
}

func TestFormatConstants(t *testing.T) {
	var got []string
	for _, f := range []pixel.Format{
		pixel.Gray8, pixel.Gray16, pixel.Gray32F, pixel.RGB8, pixel.RGB16, pixel.RGB32F, pixel.BGR8, pixel.BGR16, pixel.BGR32F,
		pixel.RGBA8, pixel.RGBA16, pixel.RGBA32F, pixel.BGRA8, pixel.BGRA16, pixel.BGRA32F,
		pixel.RGBX8, pixel.RGBX16, pixel.RGBX32F, pixel.BGRX8, pixel.BGRX16, pixel.BGRX32F, 0, 255,
	} {
		got = append(got, f.String())
	}
	want := "gray8 gray16 gray32f rgb8 rgb16 rgb32f bgr8 bgr16 bgr32f rgba8 rgba16 rgba32f bgra8 bgra16 bgra32f " +
		"rgbx8 rgbx16 rgbx32f bgrx8 bgrx16 bgrx32f Format(0) Format(255)"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestParseFormatListsTheChoices(t *testing.T) {
	for _, name := range []string{"", "gray", "gray12", "argb8", "Format(0)"} {
		if _, err := pixel.ParseFormat(name); !errors.Is(err, pixel.ErrInvalid) || !strings.Contains(err.Error(), "bgrx") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
