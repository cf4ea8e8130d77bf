package server

import (
	"bytes"
	"cmp"
	"image/png"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/jobtext"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/live"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/pixel"
)

func (s *Server) job(w http.ResponseWriter, _ *http.Request) error {
	state := s.Draft.State()
	w.Header().Set("ETag", strconv.Quote(state.Revision))
	send(w, "application/yaml", []byte(state.Text.String()))
	return nil
}

// revision is the one that a change is meant for, or empty for any.
func revision(r *http.Request) string { return strings.Trim(r.Header.Get("If-Match"), `"*`) }

func (s *Server) putJob(w http.ResponseWriter, r *http.Request) error {
	text, err := body(w, r, maxBody)
	if err != nil {
		return err
	}
	if err := s.Draft.Replace(r.Context(), revision(r), text, r.URL.Query().Get("save") != "false"); err != nil {
		return err
	}
	return s.job(w, r)
}

func (s *Server) outline(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, s.Draft.State().Outline())
}

const maxEdits = 64

func (s *Server) edit(w http.ResponseWriter, r *http.Request) error {
	var edits []jobtext.Edit
	if err := decode(w, r, &edits); err != nil {
		return err
	} else if len(edits) > maxEdits {
		return failf(http.StatusBadRequest, "a change has at most %d edits", maxEdits)
	}
	if err := s.Draft.Edit(r.Context(), revision(r), edits); err != nil {
		return err
	}
	return s.outline(w, r)
}

func (s *Server) save(w http.ResponseWriter, r *http.Request) error {
	var wish struct {
		Name  string
		Force bool
	}
	if err := decode(w, r, &wish); err != nil {
		return err
	}
	if err := s.Draft.Save(wish.Name, wish.Force); err != nil {
		return err
	}
	return reply(w, s.Draft.State().File)
}

// create makes a new file of the images that fill writes, and answers with its name.
func (s *Server) create(w http.ResponseWriter, r *http.Request, ending string, fill func(*imageio.Writer) error) error {
	name, err := s.Draft.Create(r.Context(), r.URL.Query().Get("name"), ending, fill)
	if err != nil {
		return err
	}
	return reply(w, name)
}

// pattern saves a region of a picture, with its true values.
func (s *Server) pattern(w http.ResponseWriter, r *http.Request) error {
	var img pixel.Image
	if err := s.look(r, false, func(v live.View) (err error) {
		img, err = v.Cut(region(r))
		return err
	}); err != nil {
		return err
	}
	ending := ".png"
	if img.Format.Type() != pixel.Uint8 {
		ending = ".tif"
	}
	return s.create(w, r, ending, func(file *imageio.Writer) error { return file.Write(img, nil) })
}

// mask saves a PNG of the size of a step's pattern, as black and white.
func (s *Server) mask(w http.ResponseWriter, r *http.Request) error {
	content, err := body(w, r, maxMask)
	if err != nil {
		return err
	}
	pattern, err := s.Draft.ReadImage(r.URL.Query().Get("step"), "pattern")
	if err != nil {
		return err
	}
	if size, err := png.DecodeConfig(bytes.NewReader(content)); err != nil || size.Width != pattern.Width || size.Height != pattern.Height {
		return failf(http.StatusBadRequest, "the mask must be a PNG of %dx%d", pattern.Width, pattern.Height)
	}
	painted, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		return statusError{http.StatusBadRequest, err}
	}
	mask, err := pixel.New(pattern.Width, pattern.Height, pixel.Gray8)
	if err != nil {
		return err
	}
	for i := range mask.Width * mask.Height {
		if _, green, _, _ := painted.At(i%mask.Width, i/mask.Width).RGBA(); green > math.MaxInt16 {
			mask.Set(i%mask.Width, i/mask.Width, 0, math.MaxUint8)
		}
	}
	return s.create(w, r, ".png", func(file *imageio.Writer) error { return file.Write(mask, nil) })
}

// capturedFrames is how many make a flat or a dark, which leaves a quarter of their noise.
const capturedFrames = 16

// capture saves the next frames of a picture as a stack.
func (s *Server) capture(w http.ResponseWriter, r *http.Request) error {
	return s.create(w, r, ".tif", func(file *imageio.Writer) error {
		return s.Station.Capture(r.Context(), cmp.Or(r.URL.Query().Get("step"), "input"), capturedFrames, func(v live.View) error {
			img, err := v.Frame.Image()
			if err != nil {
				return err
			}
			return file.Write(img, nil)
		})
	})
}

// image shows a file that the job names, by its step and option.
func (s *Server) image(w http.ResponseWriter, r *http.Request) error {
	img, err := s.Draft.ReadImage(r.URL.Query().Get("step"), r.URL.Query().Get("option"))
	if err != nil {
		return err
	}
	if img.Format.Type() != pixel.Uint8 {
		if img, err = s.Station.Lit(r.Context(), img); err != nil {
			return err
		}
	}
	return sendPNG(w, img)
}

func (s *Server) features(w http.ResponseWriter, _ *http.Request) error {
	if s.Draft.Camera == nil {
		return failf(http.StatusNotFound, "the input is not a camera")
	}
	features, err := s.Draft.Camera.Features()
	if err != nil {
		return statusError{http.StatusServiceUnavailable, err}
	}
	for i, f := range features {
		features[i].Min, features[i].Max = max(f.Min, -math.MaxFloat64), min(f.Max, math.MaxFloat64)
	}
	return reply(w, features)
}
