package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/chessboard"
	"github.com/pixlane/pixlane/internal/geom"
	"github.com/pixlane/pixlane/internal/lens"
	"github.com/pixlane/pixlane/media"
)

// boardOptions are those of the calibrations that look at a chessboard, or a grid of dots.
type boardOptions struct {
	options
	con      *console
	board    lens.Board
	lensFile string
}

var boardPattern = regexp.MustCompile(`^(\d{1,9})[xX×](\d{1,9})$`)

func parseBoard(text string) (size image.Point, err error) {
	if m := boardPattern.FindStringSubmatch(text); m != nil {
		size = image.Pt(digits(m[1]), digits(m[2]))
	}
	if min(size.X, size.Y) < chessboard.MinSide || max(size.X, size.Y) > chessboard.MaxSide {
		err = fmt.Errorf("write the inner corners each way, from %d to %d, as in 4x6 for a board of 5 by 7 squares", chessboard.MinSide, chessboard.MaxSide)
	}
	return size, err
}

func (o *boardOptions) boardFlags() group {
	g := newGroup("Board")
	checked(g, &o.board.Size, parseBoard, "board", "it has `AxB` inner corners, one fewer each way than squares, or AxB dots")
	checked(g, &o.board.Square, numberIn(1e-6, 1e6, "a number of millimetres, such as 30 or 2.5"), "square", "the side of a square, or the pitch of dots, is `MM` millimetres")
	return g
}

// verb completes a command that works something out from its inputs, and saves that as YAML.
func (o *boardOptions) verb(cmd *cobra.Command, board group, required [][]string, work func(context.Context, *media.Input, *textFile) error) *cobra.Command {
	input, output := newGroup("Input"), newGroup("Output")
	o.rawFlag(input)
	o.framesFlag(input)
	output.file(&o.output, "output", "o", "write the calibration to `FILE.yaml`")
	output.BoolVar(&o.force, "force", false, "replace a file that exists, but never an input")
	output.BoolVar(&o.json, "json", false, "print the result as a line of JSON")
	addFlags(cmd, []group{board, input, output, helpFlags(newGroup("General"), o.con)})
	run := func(ctx context.Context) error {
		in, err := o.openInputs(ctx, o.con)
		if err != nil {
			return err
		}
		defer in.close()
		info := in.frames.Info()
		if err := in.checkRaw(); err != nil {
			return err
		}
		if info.Live && info.Frames < 0 && !slices.Contains(o.inputs, stdio) {
			return usagef("a live input has no end; give --frames, or save its pictures first")
		}
		out := &textFile{path: o.output, force: o.force, inputs: append([]string{o.lensFile}, info.Files...)}
		if err := out.check(); err != nil {
			return err
		}
		return work(ctx, in.frames, out)
	}
	cmd.RunE = func(cmd *cobra.Command, inputs []string) error {
		if o.inputs = inputs; len(inputs) == 0 {
			return usagef("calibrate %s needs an input that shows the chessboard", cmd.Name())
		}
		if err := o.checkFlags(cmd, required); err != nil {
			return err
		}
		return classify(run(cmd.Context()))
	}
	return cmd
}

// A view is a frame, and the corners in it or why there are none.
type view struct {
	name    string
	size    image.Point
	corners []geom.Point
	refused string
}

// nextView looks for the board in the next frame. At the end it returns io.EOF.
func (o *boardOptions) nextView(ctx context.Context, frames *media.Input) (v view, err error) {
	var frame pixlane.Input
	if err := frames.Next(ctx, &frame); err != nil {
		return v, err
	}
	defer frame.Release()
	if err = frame.Load(); err == nil && frame.Raw.Format != "" {
		frame.Image, err = frame.Raw.Image()
	}
	if err != nil {
		return v, err
	}
	v = view{name: frame.Name, size: frame.Image.Bounds().Size()}
	if from := frame.Tag.(media.Origin); from.Pages != 1 {
		v.name += fmt.Sprintf(" (frame %d)", from.Frame)
	}
	if v.corners, err = chessboard.Find(ctx, frame.Image, o.board.Size); err != nil {
		v.refused = err.Error()
	}
	return v, context.Cause(ctx)
}

func atEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a wrapped EOF is a file that was cut off
}

var errNoFrames = errors.New("the input has no frames")

// print writes a result as JSON if that was asked for, and otherwise as text.
func (o *boardOptions) print(result any, text string) error {
	if o.json {
		return json.NewEncoder(o.con.stdout).Encode(result)
	}
	_, err := io.WriteString(o.con.stdout, text)
	return err
}
