package pixlane_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/cmplx"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/op"
	"github.com/pixlane/pixlane/pixel"
)

// A calibration is made once, and then corrects any number of frames.
func ExampleFlatField_Correct() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close() // closes the flat field and the frame too

	// The sensor is dim at both ends, and its third pixel is dead.
	flat := pixel.Wrap([]uint16{850, 1350, 100, 1350, 850}, 5, 1, pixel.Gray)
	dark := pixel.Wrap([]uint16{100, 100, 100, 100, 100}, 5, 1, pixel.Gray)
	raw := pixel.Wrap([]uint16{400, 600, 100, 600, 400}, 5, 1, pixel.Gray)

	flatField, err := device.NewFlatField(pixlane.Calibration{Flat: pixlane.Mean(flat), Dark: pixlane.Mean(dark), Repair: true})
	if err != nil {
		panic(err)
	}
	frame, err := device.Upload(raw)
	if err != nil {
		panic(err)
	}
	if err := flatField.Correct(frame, frame); err != nil {
		panic(err)
	}
	corrected, err := frame.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println(pixel.Samples[uint16](corrected.Row(0)), "with", flatField.BadSamples(), "repaired")
	// Output: [400 400 400 400 400] with 1 repaired
}

// Sums come as red, green and blue, whatever their order in memory.
func ExampleFrame_Sums() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	frame, err := device.Upload(pixel.Wrap([]uint8{10, 20, 200, 30, 40, 250}, 2, 1, pixel.BGR))
	if err != nil {
		panic(err)
	}
	sums, err := frame.Sums()
	if err != nil {
		panic(err)
	}
	fmt.Println(sums)
	// Output: [450 60 40]
}

// A green cast is taken out, and the highlight stays white.
func ExampleBalance() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	img := pixel.Wrap([]uint8{50, 100, 80, 25, 50, 40, 255, 255, 255}, 3, 1, pixel.RGB)
	frame, err := device.Upload(img)
	if err != nil {
		panic(err)
	}
	gains, err := pixlane.Balance(frame, frame, pixlane.BalanceOptions{})
	if err != nil {
		panic(err)
	}
	if err := frame.Download(img); err != nil {
		panic(err)
	}
	fmt.Printf("%g %d\n", gains, img.Pix)
	// Output: [2 1 1.25] [100 100 100 50 50 50 255 255 255]
}

// A picture is photographed turned by 30° and a quarter larger, and its pose is read back.
func ExamplePattern_Find_turned() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	photograph := func(side int, degrees, scale float64) pixel.Image {
		samples, middle := make([]float32, side*side), float64(side-1)/2
		for i := range samples {
			p := complex(float64(i%side)-middle, float64(i/side)-middle) * cmplx.Rect(1/scale, degrees*math.Pi/180)
			u, v := real(p), imag(p)
			samples[i] = float32(math.Exp(-(u*u+v*v)/1000) * math.Sin(u/4+v*v/90) * math.Cos(v/5+1))
		}
		return pixel.Wrap(samples, side, side, pixel.Gray)
	}
	pattern, err := device.NewPattern(photograph(64, 0, 1), pixlane.PatternOptions{
		Angle: pixlane.Range{Min: -180, Max: 180},
		Scale: pixlane.Range{Min: 0.8, Max: 1.4},
	})
	if err != nil {
		panic(err)
	}
	frame, err := device.Upload(photograph(201, 30, 1.25))
	if err != nil {
		panic(err)
	}
	matches, _, err := pattern.Find(frame, pixlane.FindOptions{})
	if err != nil {
		panic(err)
	}
	for _, m := range matches {
		fmt.Printf("at (%.1f, %.1f), turned by %.1f°, scaled by %.2f\n", m.CX, m.CY, m.Angle, m.Scale)
	}
	// Output: at (100.0, 100.0), turned by 30.0°, scaled by 1.25
}

// The mask leaves out the pattern's corners, so the cross is found on any background and at any brightness.
func ExamplePattern_Find() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	cross := pixel.Wrap([]uint8{
		0, 2, 0,
		4, 9, 1,
		0, 3, 0,
	}, 3, 3, pixel.Gray)
	mask := pixel.Wrap([]uint8{
		0, 1, 0,
		1, 1, 1,
		0, 1, 0,
	}, 3, 3, pixel.Gray)
	scene := pixel.Wrap([]uint8{
		0, 2, 0, 0, 77, 77, 77, 77,
		4, 9, 1, 0, 77, 77, 20, 77,
		0, 3, 0, 0, 77, 40, 90, 10,
		0, 0, 0, 0, 77, 77, 30, 77,
	}, 8, 4, pixel.Gray)

	pattern, err := device.NewPattern(cross, pixlane.PatternOptions{Mask: mask})
	if err != nil {
		panic(err)
	}
	frame, err := device.Upload(scene)
	if err != nil {
		panic(err)
	}
	matches, _, err := pattern.Find(frame, pixlane.FindOptions{Threshold: new(0.9)})
	if err != nil {
		panic(err)
	}
	for _, m := range matches {
		fmt.Printf("centre (%g, %g), score %.3f\n", m.CX, m.CY, m.Score)
	}
	// Output:
	// centre (1, 1), score 1.000
	// centre (6, 2), score 1.000
}

// A stage of the user's own runs between correction and measurement. This one blanks a camera's time stamp.
func ExamplePipeline() {
	// On a GPU, the stage would launch a kernel with the borrowed Pointer and Stream instead.
	device, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	dark := pixel.Wrap([]uint16{100, 100, 100, 100}, 2, 2, pixel.Gray)
	flatField, err := device.NewFlatField(pixlane.Calibration{Dark: pixlane.Mean(dark)})
	if err != nil {
		panic(err)
	}
	blankTopRow := func(_ context.Context, r *pixlane.Result) error {
		return r.Frame.Borrow(func(m pixlane.Memory) error {
			clear(m.Row(0))
			return nil
		})
	}
	source := pixlane.Images(
		pixel.Wrap([]uint16{9001, 9002, 110, 120}, 2, 2, pixel.Gray),
		pixel.Wrap([]uint16{9003, 9004, 150, 190}, 2, 2, pixel.Gray),
	)
	pipeline := pixlane.Pipeline{Device: device, FlatField: flatField, Stages: []pixlane.Stage{blankTopRow}, Stats: true}
	err = pipeline.Run(context.Background(), source, func(r *pixlane.Result) error {
		fmt.Printf("frame %d: sum %g, largest %g\n", r.Index, r.Stats[0].Sum, r.Stats[0].Max)
		return nil
	})
	if err != nil {
		panic(err)
	}
	// Output:
	// frame 0: sum 30, largest 20
	// frame 1: sum 140, largest 90
}

// A frame grabber's ring of buffers is pinned once, and each frame in it is corrected where it lies.
func ExampleDevice_Pin() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	ring := []byte{11, 22, 33, 44, 51, 62, 73, 84}
	pin, err := device.Pin(ring)
	if err != nil {
		panic(err)
	}
	defer pin.Close()

	flatField, err := device.NewFlatField(pixlane.Calibration{Dark: pixlane.Mean(pixel.Wrap([]uint8{1, 2, 3, 4}, 2, 2, pixel.Gray))})
	if err != nil {
		panic(err)
	}
	for _, buffer := range [][]byte{ring[:4], ring[4:]} {
		img := pixel.Image{Pix: buffer, Width: 2, Height: 2, Stride: 2, Format: pixel.Gray8}
		if err := flatField.CorrectImage(img, img); err != nil {
			panic(err)
		}
	}
	fmt.Printf("%d\n", ring)
	// Output: [10 20 30 40 50 60 70 80]
}

// Images of the standard library go to a device and come back.
func ExampleDevice_Upload() {
	device, err := pixlane.Open(pixlane.Options{})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	picture := image.NewNRGBA(image.Rect(0, 0, 4, 3))
	picture.Set(2, 1, color.NRGBA{R: 255, G: 128, A: 200})
	img, err := pixel.FromImage(picture)
	if err != nil {
		panic(err)
	}
	frame, err := device.Upload(img)
	if err != nil {
		panic(err)
	}
	if img, err = frame.Image(); err != nil {
		panic(err)
	}
	back, err := img.ToImage()
	if err != nil {
		panic(err)
	}
	fmt.Printf("%v became %T with %v\n", frame, back, back.At(2, 1))
	// Output: 4x3 rgba8 became *image.NRGBA with {255 128 0 200}
}

func ExampleOperation() {
	// On a GPU, the step would launch a kernel with the borrowed pointers and stream instead.
	device, err := pixlane.Open(pixlane.Options{Device: "cpu"})
	if err != nil {
		panic(err)
	}
	defer device.Close()

	// This operation makes an 8-bit mask of a 16-bit picture, and a table of one row.
	type area struct{ Pixels int }
	bright := pixlane.PlanFunc(func(in pixlane.Picture) (pixlane.Plan, error) {
		if in.Format != pixel.Gray16 {
			return pixlane.Plan{}, fmt.Errorf("bright takes gray16, not %v", in.Format)
		}
		mask := pixlane.Picture{Width: in.Width, Height: in.Height, Format: pixel.Gray8}
		return pixlane.Plan{Makes: mask, Run: func(_ context.Context, w *pixlane.Work) error {
			return w.Borrow(func(dst, src pixlane.Memory) error {
				var found area
				for y := range src.Height {
					clear(dst.Row(y))
					for x, v := range pixel.Samples[uint16](src.Row(y)) {
						if v > 1000 {
							dst.Row(y)[x] = 255
							found.Pixels++
						}
					}
				}
				w.SetTable([]area{found})
				return nil
			})
		}}, nil
	})

	pipeline := pixlane.Pipeline{Device: device, Download: true, Steps: []pixlane.Step{
		{Op: op.Crop{Region: image.Rect(1, 0, 4, 1)}},
		{Name: "bright", Op: bright},
	}}
	source := pixlane.Images(pixel.Wrap([]uint16{9000, 2000, 30, 4000}, 4, 1, pixel.Gray))
	err = pipeline.Run(context.Background(), source, func(r *pixlane.Result) error {
		fmt.Printf("%v %d\n", r.Image.Row(0), r.Tables["bright"].([]area)[0].Pixels)
		return nil
	})
	if err != nil {
		panic(err)
	}
	// Output: [255 0 255] 2
}
