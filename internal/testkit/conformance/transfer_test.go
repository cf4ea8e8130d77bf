package conformance

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/pixlane/pixlane"
)

func wantPixels(want picture, ok matcher) func(*testing.T, outcome) {
	return func(t *testing.T, got outcome) { report(t, "pixels", got.pixels.difference(want, ok)) }
}

// transferTrial uploads into a frame from one storage, and downloads it to another.
func transferTrial(p picture, from storage, at placement, to storage) trial {
	want := p.onDevice()
	return trial{verify: wantPixels(want, sameBits), run: func(t *testing.T, d *pixlane.Device) outcome {
		f, src := at.place(t, d, clutter(p.size, want.format)), from.holdFor(t, d, p)
		must(t, f.Upload(src.Image))
		src.unchanged(t)
		report(t, "after the upload", f.read(t).difference(want, sameBits))
		dst := to.holdFor(t, d, clutter(p.size, want.format))
		must(t, f.Download(dst.Image))
		got := dst.read(t)
		got.white = f.WhiteLevel()
		return outcome{pixels: got}
	}}
}

func TestTransfer(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	add := func(f format, size image.Point, from, to storage) {
		at := anyPlacement(r)
		s.add(fmt.Sprintf("%v,%s,%v-to-%v-to-%v", f, sizeName(size), from, at, to), func(r *rand.Rand) trial {
			return transferTrial(rough(r, size, f), from, at, to)
		})
	}
	for _, f := range hostFormats {
		for _, size := range someSizes(r) {
			add(f, size, anyStorage(r), anyStorage(r))
		}
	}
	for i, st := range storages {
		for _, pinned := range []bool{false, true} {
			add(pick(r, hostFormats...), image.Pt(37, 9), st.pinnedIf(pinned), st.pinnedIf(pinned))
		}
		if !testing.Short() && i%2 == 0 {
			// These take several of the buffers that a transfer is staged through.
			f := []format{gray32f, {"rgb", "16s"}, rgb16}[i%3]
			add(f, image.Pt(1201, 701), st.pinnedIf(i == 4), st.pinnedIf(i == 2))
		}
	}
	if !testing.Short() {
		add(format{"rgba", "16"}, image.Pt(1<<20, 1), storages[0], storages[5])
		add(format{"gray", "16s"}, image.Pt(1<<20, 2), storages[6], storages[0])
		add(gray8, image.Pt(1, 70000), storages[3], storages[6])
	}
	s.run(t)
}

func TestCopy(t *testing.T) {
	var s suite
	r := seeded(t.Name())
	for _, f := range deviceFormats {
		for i, size := range someSizes(r) {
			if i%3 != 0 && size.X < 300 {
				continue
			}
			rt := anyRoute(r, r.IntN(8) == 0)
			s.add(fmt.Sprintf("%v,%s,%v", f, sizeName(size), rt), func(r *rand.Rand) trial {
				p := rough(r, size, f)
				return trial{verify: wantPixels(p, sameBits), run: func(t *testing.T, d *pixlane.Device) outcome {
					return outcome{pixels: rt.apply(t, d, p, f, pixlane.Copy)}
				}}
			})
		}
	}
	s.run(t)
}

func TestCopyBetweenRegionsOfOneFrame(t *testing.T) {
	p := noise(seeded(t.Name()), image.Pt(41, 13), rgb8)
	size, from, to := image.Pt(19, 11), image.Pt(1, 2), image.Pt(20, 1)
	want := p.clone()
	want.paste(to, p.cut(from, size))
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		f := placement{}.place(t, d, p)
		src, err := f.Region(image.Rectangle{from, from.Add(size)})
		must(t, err)
		outer, err := f.Region(image.Rect(17, 1, 41, 13))
		must(t, err)
		dst, err := outer.Region(image.Rectangle{to, to.Add(size)})
		must(t, err)
		must(t, pixlane.Copy(dst, src))
		report(t, "pixels", f.read(t).difference(want, sameBits))
	})
}

func TestNewFrameIsZero(t *testing.T) {
	size := image.Pt(67, 13)
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, f := range thin(seeded("zero"), 4, hostFormats) {
			// The new frame is likely to get this one's memory.
			must(t, placement{}.place(t, d, clutter(size, f)).Close())
			frame, err := d.NewFrame(size.X, size.Y, f.public())
			must(t, err)
			closeLater(t, frame)
			report(t, "pixels", download(t, frame).difference(blank(size, f).onDevice(), sameBits))
		}
	})
}

// A transfer may be handed memory of which only a part is pinned, or that two pins share.
func TestTransferAcrossPins(t *testing.T) {
	p := noise(seeded(t.Name()), image.Pt(211, 60), gray16)
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for _, parts := range [][][2]int{{{0, 9000}}, {{9000, 25320}}, {{5000, 5100}}, {{0, 10001}, {10001, 25320}}} {
			t.Run(fmt.Sprint(parts), func(t *testing.T) {
				src, dst := storage{}.holdFor(t, d, p), storage{}.holdFor(t, d, clutter(p.size, p.format))
				for _, h := range []*held{src, dst} {
					for _, part := range parts {
						pin, err := d.Pin(h.Pix[part[0]:part[1]])
						must(t, err)
						closeLater(t, pin)
					}
				}
				f, err := d.Upload(src.Image)
				must(t, err)
				closeLater(t, f)
				must(t, f.Download(dst.Image))
				report(t, "pixels", dst.read(t).difference(p, sameBits))
			})
		}
	})
}
