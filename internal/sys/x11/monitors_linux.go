package x11

import (
	"context"
	"image"
	"slices"

	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/xproto"
)

// A Monitor is a named part of the screen.
type Monitor struct {
	Name   string
	Bounds image.Rectangle
}

// Monitors lists the monitors, with the primary one first. Where the server names none, the whole screen is one.
func (d *Display) Monitors(ctx context.Context) ([]Monitor, error) {
	return await(ctx, d, func() ([]Monitor, error) {
		root, err := xproto.GetGeometry(d.conn, xproto.Drawable(d.screen.Root)).Reply()
		if err != nil {
			return nil, err
		}
		whole := rectangle(0, 0, root.Width, root.Height)
		monitors, err := d.monitorsIn(whole)
		if len(monitors) == 0 {
			monitors = []Monitor{{"screen", whole}}
		}
		return monitors, err
	})
}

func (d *Display) monitorsIn(whole image.Rectangle) (monitors []Monitor, _ error) {
	if !d.hasMonitors {
		return nil, nil
	}
	reply, err := randr.GetMonitors(d.conn, d.screen.Root, true).Reply()
	if err != nil {
		return nil, err
	}
	for _, info := range reply.Monitors {
		name, err := xproto.GetAtomName(d.conn, info.Name).Reply()
		if err != nil {
			return nil, err
		}
		switch m := (Monitor{name.Name, rectangle(info.X, info.Y, info.Width, info.Height).Intersect(whole)}); {
		case m.Bounds.Empty():
		case info.Primary:
			monitors = slices.Insert(monitors, 0, m)
		default:
			monitors = append(monitors, m)
		}
	}
	return monitors, nil
}

// Rearranged reports whether the screen's size or monitors may have changed since it was last called.
func (d *Display) Rearranged() (changed bool) {
	for {
		event, err := d.conn.PollForEvent()
		if event == nil && err == nil {
			return changed
		}
		if _, ok := event.(xproto.ConfigureNotifyEvent); ok {
			changed = true
		}
	}
}

func rectangle(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(0, 0, int(width), int(height)).Add(image.Pt(int(x), int(y)))
}
