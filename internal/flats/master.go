package flats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/imageio"
	"github.com/pixlane/pixlane/internal/calibrate"
	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/words"
	"github.com/pixlane/pixlane/media"
	"github.com/pixlane/pixlane/pixel"
)

// A Master combines an input's frames, less the set's bias and dark, into one for each of their channels.
type Master struct {
	set      *Set
	channels []masterChannel
}

type masterChannel struct {
	*calibrate.Combiner
	first media.Origin
	less  calibrate.Sources
}

// NewMaster reads the set's files. Its Combine, Sigma and Normalize are for the input's frames too.
func (s *Set) NewMaster(ctx context.Context, d *pixlane.Device, frames *media.Input) (*Master, error) {
	s.device = d
	s.headers.seekMasters(frames)
	if info := frames.Info(); !info.Live {
		if path := savedAmong(info.Files); path != "" {
			return nil, fmt.Errorf("%s is a saved calibration, and not frames", path)
		}
	}
	return &Master{set: s}, s.read(ctx)
}

// Add adds a frame of the input, whose memory may be reused afterwards.
func (m *Master) Add(ctx context.Context, name string, frame pixel.Image, from media.Origin) error {
	s := m.set
	if m.channels == nil {
		m.channels = make([]masterChannel, from.Channels)
	}
	if from.Channels != len(m.channels) {
		return fault.New(pixlane.ErrMismatch, "%s has %s, but the frames before it have %d", name, words.Count(from.Channels, "channel"), len(m.channels))
	}
	c, shot := &m.channels[from.Channel], s.headers.shot(name, from)
	if shot.Exposure = cmp.Or(s.Exposure, shot.Exposure); c.Combiner == nil {
		if err := c.begin(ctx, s, shot, from); err != nil {
			return err
		}
	}
	known := &c.first.ChannelName
	if *known = cmp.Or(*known, from.ChannelName); from.ChannelName != "" && !strings.EqualFold(*known, from.ChannelName) {
		return fault.New(pixlane.ErrMismatch, "%s has the channel %s where the frames before it have %s; combine those that are alike", name, from.ChannelName, *known)
	}
	if err := s.suits(shot, c.less); err != nil {
		return err
	}
	if err := c.Add(frame, shot); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !s.Normalize && calibrate.ExposuresDiffer(shot.Exposure, c.Source().Exposure) {
		s.setting.Notef("the frames' exposures differ; %s brings them to one level", s.setting.Spell("normalize"))
	}
	return nil
}

func (c *masterChannel) begin(ctx context.Context, s *Set, shot calibrate.Shot, from media.Origin) error {
	chosen, err := s.choose(shot, from)
	if err != nil {
		return err
	}
	in := s.inputs(ctx, chosen)
	in.Bayer, c.first, c.less = "", from, in.Sources()
	if err := s.review(c.less); err != nil {
		return err
	}
	if c.less.Repeats(shot.Less) {
		s.setting.Notef("the frames have had their %s subtracted already, as their headers say, so that is not done again", shot.Less)
	}
	combiner, err := s.device.NewCombiner(pixlane.CombineOptions{Method: s.Combine, Sigma: s.Sigma, Normalize: s.Normalize}, calibration(in))
	if err != nil {
		return s.blame("", err)
	}
	c.Combiner = (*calibrate.Combiner)(combiner)
	return nil
}

// A Combined is a master frame for each channel.
type Combined struct {
	Channels []pixel.Image
	// Origins are those of each channel's first frame, with a header that tells what was done.
	Origins []media.Origin
	// Source.Less is what has been subtracted by now.
	Source calibrate.Source
	// Subtracted is set if some of that was subtracted only now.
	Subtracted bool
}

// Result can be called once. The device frees what a failure leaves.
func (m *Master) Result(ctx context.Context) (r Combined, err error) {
	if m.channels == nil {
		return r, errors.New("there are no frames to combine")
	}
	for _, c := range m.channels {
		if c.Combiner == nil {
			continue // the files of a set may each hold only some of its channels
		}
		frame, err := c.Result(ctx)
		if err != nil {
			return r, err
		}
		r.Source, c.first.Meta = c.Source(), c.header()
		less := c.less.Leaves(r.Source.Less)
		r.Source.Less, r.Subtracted = less, less != r.Source.Less
		r.Channels, r.Origins = append(r.Channels, frame), append(r.Origins, c.first)
	}
	return r, nil
}

func (c masterChannel) header() *imageio.Metadata {
	header, source := c.first.Meta, c.Source()
	if !hasHeader(c.first) {
		header = nil // it places one of the frames among the others
	}
	if source.Exposure > noTime && source.Exposure != header.Shot().Exposure {
		header = header.WithCard("EXPTIME", source.Exposure)
	}
	header = record(header, source.Shot, c.less)
	if _, says := header.Card(statusCard); !says && !source.Unlit {
		header = header.WithCard(statusCard, "M") // or it would pass for another program's flat, which may be bias-free
	}
	return header.WithCard("NCOMBINE", source.Frames).WithCard("HISTORY", "pixlane: took the "+combined(source))
}

// SaveTIFF writes the master with a description that says what a FITS header would.
func (r Combined) SaveTIFF(path string) error {
	var names []string
	for _, from := range r.Origins {
		names = append(names, from.ChannelName)
	}
	return calibrate.SaveMaster(path, r.Origins[0].Path, r.Source, names, r.Channels)
}

// String says how it was made, as in "median of 9 frames".
func (r Combined) String() string { return combined(r.Source) }
