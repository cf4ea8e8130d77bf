package picture

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/pixlane/pixlane/pixel"
)

// A Panel is a picture with a caption.
type Panel struct {
	Title, Detail string
	Canvas
}

// SideBySide puts panels of one size in a row.
func SideBySide(panels ...Panel) (pixel.Image, error) {
	const gap, caption, letters = 16, 48, 19
	pen, err := newPen(letters)
	if err != nil {
		return pixel.Image{}, err
	}
	size := panels[0].Rect.Size()
	sheet := image.NewRGBA(image.Rect(0, 0, gap+len(panels)*(size.X+gap), caption+size.Y+gap))
	fill(sheet, sheet.Rect, darkColor)
	for i, p := range panels {
		left := gap + i*(size.X+gap)
		draw.Draw(sheet, p.Rect.Add(image.Pt(left, caption)), p.RGBA, image.Point{}, draw.Src)
		title := pen.measure(p.Title)
		at := image.Pt(left, (caption-title.Y)/2)
		pen.write(sheet, at, p.Title, color.White)
		pen.write(sheet, at.Add(image.Pt(title.X+gap, 0)), p.Detail, color.RGBA{0x9A, 0xA5, 0xB4, 0xFF})
	}
	return pixel.FromImage(sheet)
}
