package screen

import (
	"errors"
	"image"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/pixel"
)

func TestDesktop(t *testing.T) {
	monitors, err := Monitors()
	if err != nil {
		t.Skip(err)
	}
	t.Log(monitors)
	primary := monitors[0]
	if !strings.HasPrefix(primary.Name, `\\.\DISPLAY`) || primary.Bounds.Empty() || primary.Bounds.Min != (image.Point{}) {
		t.Errorf("the primary monitor is %v", primary)
	}
	if _, err := Open(device(t), Options{Monitor: len(monitors)}); !errors.Is(err, pixlane.ErrUnavailable) || !strings.Contains(err.Error(), "no monitor") {
		t.Errorf("a monitor that is not there: %v", err)
	}

	c, err := Open(device(t), Options{Note: func(note string) { t.Log(note) }})
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		if t.Log(err); !errors.Is(err, pixlane.ErrUnavailable) || !strings.Contains(err.Error(), "no Desktop Duplication") {
			t.Errorf("under Wine: %v", err)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if img := next(t, c); img.Format != pixel.BGRX8 || img.Bounds() != primary.Bounds {
		t.Errorf("the frame is %v, but the monitor is %v", img, primary.Bounds)
	}
}
