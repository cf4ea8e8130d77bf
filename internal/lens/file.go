package lens

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The names that ROS, OpenCV's programs and its tutorials give to the two parts of a lens.
var (
	matrixKeys     = []string{"camera_matrix", "intrinsic_matrix", "k", "mtx", "m"}
	distortionKeys = []string{"distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff", "distortion", "dist", "d"}
)

// Read reads a lens from ROS's camera_info or from OpenCV's YAML. An error about what the file says wraps pixel.ErrInvalid.
func Read(path string) (Lens, error) {
	return read(path, func(k keys) (Lens, error) {
		switch {
		case k.get(matrixKeys...) != nil:
			return parseLens(k)
		case k.get("m1", "k1") != nil && k.get("d1") != nil:
			return Lens{}, errors.New("this has the cameras of a stereo pair; name those of one camera_matrix and distortion_coefficients")
		}
		return Lens{}, errors.New(`this is not a lens file, since it has no camera_matrix; "pixlane calibrate lens" makes one`)
	})
}

func parseLens(k keys) (l Lens, err error) {
	if l.Width, l.Height, err = parseSize(k); err != nil {
		return l, err
	}
	m, err := k.numbers(matrixKeys...)
	switch {
	case err != nil:
		return l, err
	case len(m) != 9 || m[0] <= 0 || m[4] <= 0 || m[3] != 0 || !slices.Equal(m[6:], []float64{0, 0, 1}):
		return l, errors.New("camera_matrix must be [fx, 0, cx, 0, fy, cy, 0, 0, 1], with fx and fy above zero")
	case m[1] != 0:
		return l, errors.New("camera_matrix has a skew, which pixlane's model lacks; calibrate without it")
	}
	l.FX, l.CX, l.FY, l.CY = m[0], m[2], m[4], m[5]
	d, err := k.numbers(distortionKeys...)
	if err = cmp.Or(err, checkModel(k, d)); err != nil {
		return l, err
	}
	d = append(d, 0)
	l.K1, l.K2, l.P1, l.P2, l.K3 = d[0], d[1], d[2], d[3], d[4]
	return l, nil
}

// checkModel wants the coefficients to be plumb_bob's. A longer list is that too, if the rest of it is zero.
func checkModel(k keys, d []float64) error {
	model := strings.ToLower(k.word("distortion_model", "camera_model"))
	used := func(from int) bool {
		return from < len(d) && slices.ContainsFunc(d[from:], func(v float64) bool { return v != 0 })
	}
	switch {
	case k.word("fisheye_model") == "1" || k.word("fisheye_model") == "true":
		model = "fisheye"
	case model == "equidistant":
		model = "fisheye (equidistant)"
	case !slices.Contains([]string{"", "plumb_bob", "radtan", "pinhole", "rational_polynomial"}, model):
	case !slices.Contains([]int{4, 5, 8, 12, 14}, len(d)):
		return fmt.Errorf("distortion_coefficients has %d numbers, but must be [k1, k2, p1, p2, k3]", len(d))
	case used(12):
		model = "tilted"
	case used(8):
		model = "thin prism"
	case used(5):
		model = "rational"
	case len(d) == 4 && used(0) && (model == "" || model == "pinhole") && k.word("fisheye_model") == "":
		return errors.New(`four distortion coefficients may be the fisheye model's, which pixlane lacks; if they are k1, k2, p1 and p2, add the line "distortion_model: plumb_bob"`)
	default:
		return nil
	}
	return fmt.Errorf(`the lens has the %s model, but pixlane has only plumb_bob; calibrate with that, as "pixlane calibrate lens" does`, model)
}

// parseSize returns zeros if the file does not give the size of the frames.
func parseSize(k keys) (width, height int, err error) {
	var size []float64
	if pair := []string{"image_size", "camera_resolution", "resolution"}; k.get(pair...) != nil {
		size, err = k.numbers(pair...)
	} else if k.get("image_width", "width", "image_height", "height") != nil {
		w, widthErr := k.numbers("image_width", "width")
		h, heightErr := k.numbers("image_height", "height")
		size, err = slices.Concat(w, h), cmp.Or(widthErr, heightErr)
	} else {
		return 0, 0, nil
	}
	if err != nil {
		return 0, 0, err
	}
	if len(size) != 2 || slices.ContainsFunc(size, func(v float64) bool { return v < 1 || v > 1<<30 || v != float64(int(v)) }) {
		return 0, 0, errors.New("image_width and image_height must be whole numbers above zero")
	}
	return int(size[0]), int(size[1]), nil
}

// YAML returns the lens as ROS's camera_info. Its projection is that of the undistorted picture.
func (l Lens) YAML() (text string) {
	if l.Width > 0 {
		text = fmt.Sprintf("image_width: %d\nimage_height: %d\n", l.Width, l.Height)
	}
	return text + "camera_name: camera\n" + l.model() +
		matrix("rectification_matrix", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1) +
		matrix("projection_matrix", 3, l.FX, 0, l.CX, 0, 0, l.FY, l.CY, 0, 0, 0, 1, 0)
}

func (l Lens) model() string {
	return matrix("camera_matrix", 3, l.FX, 0, l.CX, 0, l.FY, l.CY, 0, 0, 1) +
		"distortion_model: plumb_bob\n" + matrix("distortion_coefficients", 1, l.K1, l.K2, l.P1, l.P2, l.K3)
}
