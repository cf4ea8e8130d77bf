package flats

import (
	"errors"
	"fmt"
	"math"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/loading"
	"github.com/pixlane/pixlane/internal/spotcheck"
	"github.com/pixlane/pixlane/internal/words"
	"github.com/pixlane/pixlane/media"
)

// review refuses references that cannot give what the user expects, and notes those that may not.
func (s *Set) review(sources calibrate.Sources) error {
	spell, d := s.setting.Spell, sources.Dark
	timed := s.Exposure != 0 || s.DarkExposure != 0 || s.FlatExposure != 0
	switch {
	case sources.Bias.Kind == "dark" && d.Kind == "bias", sources.Bias.Exposure > d.Exposure && calibrate.ExposuresDiffer(sources.Bias.Exposure, d.Exposure):
		return fault.New(pixlane.ErrMismatch, "the bias %s was exposed for longer than the dark %s; are the two swapped?", sources.Bias.Name, d.Name)
	case sources.Scales():
	case timed && d.Frames > 0 && d.Exposure == 0:
		return fault.New(pixlane.ErrInvalid, "%s does not give its exposure, so it cannot be scaled; add %s", d.Name, spell("dark_exposure"))
	case timed && d.Frames > 0:
		return fault.New(pixlane.ErrInvalid, "a dark can be scaled only without its bias; add %s, or %s if that is subtracted already", spell("bias"), spell("bias_free_dark"))
	case d.Frames > 0 && d.Less == calibrate.Nothing && sources.Bias.Frames > 0:
		s.setting.Notef("the dark holds the bias too, and is not scaled, since its exposure is not known; %s gives that", spell("dark_exposure"))
	}
	if sources.FlatDark.Frames > 0 {
		d = sources.FlatDark
	}
	for _, f := range []calibrate.Source{sources.Flat, sources.FlatAfter} {
		if f.Unsure && f.Frames == 1 && f.Less == calibrate.Nothing && d.Frames+sources.Bias.Frames > 0 {
			s.setting.Notef("%s is not a raw frame, and does not say whether its bias and dark were subtracted; they are subtracted now, unless you add %s", f.Name, spell("bias_free_flat"))
		}
		switch {
		case f.Frames == 0 || f.Less == calibrate.BiasAndDark:
		case f.Less == calibrate.Nothing && s.lacksBias(sources, d):
			return s.biasNeeded(f.Shot, d)
		case f.Exposure == 0 && sources.Scales() && sources.FlatDark.Frames == 0:
			return fault.New(pixlane.ErrInvalid, "the dark is scaled by exposure, but %s does not give its own; add %s, %s or %s",
				f.Name, spell("flat_exposure"), spell("flat_dark"), spell("bias_free_flat"))
		case f.Less == calibrate.Nothing && sources.Bias.Frames == 0 && d.Less == calibrate.Nothing && calibrate.ExposuresDiffer(f.Exposure, d.Exposure):
			s.setting.Notef("the flat was exposed for %s and its dark for %s, which is subtracted unscaled; add %s, or a %s of the flat's exposure",
				seconds(f.Exposure), seconds(d.Exposure), spell("bias"), spell("flat_dark"))
		}
	}
	return nil
}

// lacksBias reports whether the header of a dark says that its bias was subtracted, and nothing stands in for that.
func (s *Set) lacksBias(sources calibrate.Sources, dark calibrate.Source) bool {
	return dark.Less != calibrate.Nothing && sources.Bias.Frames == 0 && !s.BiasFreeDark && s.Calibration == ""
}

func (s *Set) biasNeeded(frame calibrate.Shot, dark calibrate.Source) error {
	return fault.New(pixlane.ErrMismatch, "%s has had its bias subtracted, but %s has not; add %s, or %s to go on without one",
		dark.Name, frame.Name, s.setting.Spell("bias"), s.setting.Spell("bias_free_dark"))
}

// suits refuses a frame whose bias and dark these are not.
func (s *Set) suits(shot calibrate.Shot, sources calibrate.Sources) error {
	for _, source := range []calibrate.Source{sources.Flat, sources.Dark, sources.Bias} {
		if err := shot.Clash(source.Shot); err != nil {
			return fmt.Errorf("%s: %w", shot.Name, err)
		}
	}
	s.compareCameras(shot, sources.Bias.Shot)
	s.compareCameras(shot, sources.Dark.Shot)
	switch d := sources.Dark; {
	case shot.Less == calibrate.BiasAndDark:
	case shot.Less == calibrate.Nothing && s.lacksBias(sources, d):
		return s.biasNeeded(shot, d)
	case shot.Exposure == 0 && sources.Scales():
		return fault.New(pixlane.ErrInvalid, "the dark is scaled by exposure, but %s does not give its own; add %s", shot.Name, s.setting.Spell("exposure"))
	case !sources.Scales() && calibrate.ExposuresDiffer(shot.Exposure, d.Exposure):
		s.setting.Notef("frames were exposed for another time than the dark's %s, which is subtracted unscaled; %s lets it be scaled", seconds(d.Exposure), s.setting.Spell("bias"))
	}
	return nil
}

// admit is suits for a frame that is to be corrected, from which all of them come off.
func (s *Set) admit(shot calibrate.Shot, from media.Origin, sources calibrate.Sources) error {
	switch {
	case sources.Repeats(shot.Less):
		return fault.New(pixlane.ErrMismatch, "%s has had its %s subtracted already, as its header says; give the raw frame, or only what must still be subtracted", shot.Name, shot.Less)
	case sources.Flat.Frames > 0 && !s.IgnoreHeaders && isFlattened(from.Meta):
		s.setting.Notef("frames have been divided by a flat already, as their headers say, and now get a second one")
	}
	return s.suits(shot, sources)
}

func (s *Set) blame(channel string, err error) error {
	if s.Calibration != "" {
		return fmt.Errorf("%s: %w", s.setting.Spell("calibration"), err)
	}
	var given []string
	for _, r := range s.references {
		given = append(given, r.String())
	}
	if errors.Is(err, calibrate.ErrSwapped) && !s.BiasFreeFlat {
		err = fmt.Errorf("%w If it is a master flat whose dark is already subtracted, add %s", err, s.setting.Spell("bias_free_flat"))
	}
	return fmt.Errorf("%s%s: %w", loading.List(append(given, s.badPixels.Given)...), channel, err)
}

func (s *Set) noteBadSamples(n int, channel string) {
	noun := "bad pixel"
	if s.colors > 1 {
		noun = "bad sample"
	}
	switch {
	case n == 0:
	case s.Repair:
		s.setting.Notef("repairing %s%s", words.Count(n, noun), channel)
	default:
		s.setting.Notef("the calibration has %s%s, which %s would replace", words.Count(n, noun), channel, s.setting.Spell("repair"))
	}
}

// Clamped returns what notes corrected samples that fell below 0, or nil if none can, or nobody listens.
func (s *Set) Clamped() func(spotcheck.Clamped) {
	subtracts := s.Dark != nil || s.Bias != nil || s.Offset < 0 || s.Calibration != "" && s.saved.Channels[0].Leaves(calibrate.Nothing) != calibrate.Nothing
	if !subtracts || s.Floats() || s.setting.Note == nil {
		return nil
	}
	return func(f spotcheck.Clamped) {
		advice := s.setting.Spell("float") + " keeps them"
		// A negative offset is meant to be subtracted, and one as large as the white level would saturate the picture.
		if offset := math.Ceil(s.Offset - f.Min); s.Offset >= 0 && offset < f.White {
			advice += ", as does " + s.setting.Spell("offset", fmt.Sprintf("%.0f", offset))
		}
		s.setting.Notef("%v fell below 0 and were clamped, which raises the mean; %s (only a few frames are checked)", f.Finding, advice)
	}
}
