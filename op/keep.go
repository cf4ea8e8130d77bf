package op

import (
	"context"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/drawing"
	"github.com/pixlane/pixlane/internal/keep"
	"github.com/pixlane/pixlane/internal/loading"
	"github.com/pixlane/pixlane/internal/table"
	"github.com/pixlane/pixlane/media"
)

// Keep saves each frame that fails its job's checks, as the job got it, with its result. It works only in a job, which puts it last.
// The files are written in the background, and are complete once the pipeline has ended.
type Keep struct {
	Folder    string  `help:"where the frames go" file:"" required:""`
	Megabytes float64 `help:"how much disk space they may take, over all runs; the oldest are deleted first" min:"0.01" max:"1000000000" default:"1000"`
	Overlay   bool    `help:"save each frame's overlay too"`

	job *declare.Job
}

func init() {
	declare.Setting[Keep]("Saves the frames that fail a check, with their results. A job's key keep does the same.")
	declare.Judging(func(k *Keep, job *declare.Job) { k.job = job })
}

// Plan fails, since the operation must be loaded first.
func (Keep) Plan(pixlane.Picture) (pixlane.Plan, error) { return pixlane.Plan{}, errNotLoaded }

// Load implements [pixlane.Loader].
func (k Keep) Load(ctx context.Context, d *pixlane.Device) (pixlane.Operation, func(), error) {
	if err := declare.Complete(&k); err != nil {
		return nil, nil, err
	}
	if k.job == nil || len(k.job.Rules.Checks) == 0 {
		return nil, nil, invalid("keep saves the frames that fail a check, so it needs a job with checks")
	}
	note := func(text string) { loading.From(ctx).Notef("%s", text) }
	loaded := keeping{k, keep.Open(k.Folder, int64(k.Megabytes*1e6), d, note)}
	if k.Overlay {
		return markedKeeping{loaded}, loaded.keeper.Close, nil
	}
	return loaded, loaded.keeper.Close, nil
}

// A keeping is a loaded Keep.
type keeping struct {
	options Keep
	keeper  *keep.Keeper
}

type markedKeeping struct{ keeping }

func (markedKeeping) ReadsMarks() {}

// Begin has the frames kept in their order.
func (k keeping) Begin() pixlane.Operation       { return k }
func (k markedKeeping) Begin() pixlane.Operation { return k }

func (k keeping) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	return pixlane.Plan{Run: func(_ context.Context, w *pixlane.Work) error {
		if err := task(w).Wait(); err != nil {
			return err
		}
		r := w.Result()
		if from, _ := r.Tag.(media.Origin); k.options.job.Rules.Passes(r.Tables) || from.Path != "" && keep.Holds(k.options.Folder, from.Path) {
			return nil
		}
		return k.keeper.Offer(in.Width*in.Height*in.Format.Size(), func() (*keep.Frame, error) { return k.take(w, in) })
	}}, nil
}

func (k keeping) take(w *pixlane.Work, in pixlane.Picture) (_ *keep.Frame, err error) {
	r := w.Result()
	f := &keep.Frame{
		Bayer: in.Bayer, Number: r.Index, Source: r.Name, Time: r.Time, At: time.Now(),
		Tables: map[string]table.Table{}, Drawing: drawing.ViewOf(w).Drawing(k.options.job.Rules), Overlay: k.options.Overlay,
	}
	if from, ok := r.Tag.(media.Origin); ok {
		f.Number = from.Frame
	}
	for step, columns := range k.options.job.Columns {
		rows, _ := table.Of(r.Tables[step]) // its columns are declared
		rows.Columns = columns
		f.Tables[step] = rows
	}
	f.Image, err = download(w)
	return f, err
}
