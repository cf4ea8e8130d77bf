package main

// #include "pixlane.h"
import "C"

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pixlane/pixlane"
	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/declare"
	cells "github.com/pixlane/pixlane/internal/table"
	"github.com/pixlane/pixlane/internal/words"
	jobfile "github.com/pixlane/pixlane/job"
	"github.com/pixlane/pixlane/screen"
)

// An outcome is what the header calls a result.
type outcome struct {
	device  handle
	index   int
	time    time.Duration
	failed  []string
	tables  []stepTable
	notes   string
	stamp   *camera.Stamp
	place   *screen.Place
	stale   bool
	picture atomic.Pointer[pixlane.Frame] // until the host takes it

	describing sync.Once // since a host asks for several properties of each result
	described  values
}

const cutList = "a frame has more matches than are listed and counted; raise max_matches to see them"

type stepTable struct {
	op, step string
	cells.Table
}

func newOutcome(j *jobfile.Job, r *pixlane.Result, device handle) *outcome {
	o := &outcome{device: device, index: r.Index, time: r.Time, failed: j.Failed(r), stale: r.Stale}
	if place, ok := r.Tag.(screen.Place); ok {
		o.place = &place
	}
	if stamp, ok := r.Tag.(camera.Stamp); ok {
		o.stamp = &stamp
	}
	for i, step := range j.Steps {
		if op := declare.Of(step.Op); op.Row != nil {
			t := stepTable{op.Name, step.Name, must(cells.Of(r.Tables[step.Name]))}
			t.Columns = declare.ColumnsOf(j.Steps, i) // which a step that set no table has too
			o.tables = append(o.tables, t)
		}
	}
	return o
}

func (*outcome) kind() kind { return resultKind }

func (o *outcome) Close() error {
	if f := o.picture.Swap(nil); f != nil {
		return f.Close()
	}
	return nil
}

func (o *outcome) properties() values {
	o.describing.Do(func() { o.described = o.describe() })
	return o.described
}

func (o *outcome) describe() values {
	var tables, columns []string
	for _, t := range o.tables {
		var names []string
		for _, c := range t.Columns {
			names = append(names, c.Name)
		}
		tables, columns = append(tables, t.op+" "+t.step), append(columns, strings.Join(names, " "))
	}
	all := values{
		"index": float64(o.index), "time": o.time.Seconds(), "passed": asNumber(len(o.failed) == 0),
		"failed": strings.Join(o.failed, "\n"), "tables": strings.Join(tables, "\n"), "columns": strings.Join(columns, "\n"), "notes": o.notes,
		"camera": asNumber(o.stamp != nil), "screen": asNumber(o.place != nil), "stale": asNumber(o.stale),
	}
	if o.place != nil {
		all["origin_x"], all["origin_y"] = float64(o.place.Origin.X), float64(o.place.Origin.Y)
	}
	if o.stamp != nil {
		maps.Copy(all, stampValues(*o.stamp))
	}
	return all
}

// named returns the item with a name, or fails with the nearest name that there is.
func named[T any](items []T, name string, nameOf func(T) string, missing string) T {
	i := slices.IndexFunc(items, func(item T) bool { return nameOf(item) == name })
	if len(items) == 0 {
		fail(C.PXL_INVALID, "%s %q, nor any other", missing, name)
	} else if i < 0 {
		var names []string
		for _, item := range items {
			names = append(names, nameOf(item))
		}
		fail(C.PXL_INVALID, "%s %q; %s", missing, name, words.Suggest(name, names))
	}
	return items[i]
}

func getTable(h handle, step address) stepTable {
	tables := get[*outcome]("result", h).tables
	return named(tables, getText("step", step), func(t stepTable) string { return t.step }, "the result has no table")
}

func (t stepTable) anyColumn(name string) cells.Column {
	return named(t.Columns, name, func(c cells.Column) string { return c.Name }, t.step+" has no column")
}

// column returns a column of text, or one of anything else.
func (t stepTable) column(name address, text bool) cells.Column {
	c := t.anyColumn(getText("column", name))
	if isText := c.Kind == cells.Text; isText && !text {
		fail(C.PXL_INVALID, "%s.%s is text; use pxl_result_text or pxl_result_column_text", t.step, c.Name)
	} else if text && !isText {
		fail(C.PXL_INVALID, "%s.%s is not text; use pxl_result_number or pxl_result_column", t.step, c.Name)
	}
	return c
}

func (t stepTable) row(i int) int {
	if i < 0 || i >= t.Len {
		fail(C.PXL_INVALID, "there is no row %d: they are numbered from 0, and %s has %d", i, t.step, t.Len)
	}
	return i
}

// A watched operation keeps the result that it works on, of which [pixlane.Apply] returns only the table.
type watched struct {
	pixlane.Operation
	result *pixlane.Result
}

func (o *watched) Plan(in pixlane.Picture) (pixlane.Plan, error) {
	plan, err := o.Operation.Plan(in)
	run := plan.Run
	plan.Run = func(ctx context.Context, w *pixlane.Work) error {
		o.result = w.Result()
		return run(ctx, w)
	}
	return plan, err
}

func pxlApply(line address, dst, src handle) (object, handle) { return pxlApplyWith(line, dst, src, 0) }

func pxlApplyWith(line address, dst, src, opts handle) (object, handle) {
	optionsFor(opts)
	var j jobfile.Job
	check(j.AddStep(getText("step", line)))
	step, from := j.Steps[0], *use("src", src)
	var into *pixlane.Frame
	if dst != 0 {
		if into = use("dst", dst).Frame; !declare.Of(step.Op).Picture {
			fail(C.PXL_INVALID, "%s makes no picture, so dst must be 0", step.Name)
		}
	}
	if !step.Region.Empty() {
		from.Frame = must(from.Region(step.Region))
	}
	var n notes
	ctx := noting(lifeOf(opts), &n)
	loaded, unload, err := pixlane.Pipeline{Device: get[*device]("device", from.device).Device, Steps: j.Steps}.Load(ctx)
	check(blame(C.PXL_FILE, err))
	defer unload()
	op := watched{Operation: loaded.Steps[0].Op}
	picture, rows, err := pixlane.Apply(ctx, &op, into, from.Frame)
	check(err)
	if op.result.More {
		n.add(cutList)
	}
	o := newOutcome(&j, &pixlane.Result{Tables: map[string]any{step.Name: rows}}, from.device)
	if o.notes = n.text(); into == nil {
		o.picture.Store(picture)
	}
	return o, from.device
}

func pxlResultPicture(h handle) (object, handle) {
	o := get[*outcome]("result", h)
	if f := o.picture.Swap(nil); f != nil {
		return &frame{Frame: f, device: o.device}, o.device
	}
	return nil, 0
}

func pxlResultRows(h handle, step, rows address) {
	*result[C.int]("rows", rows) = C.int(getTable(h, step).Len)
}

func pxlResultNumber(h handle, step address, row int, column, value address) {
	t := getTable(h, step)
	c := t.column(column, false)
	*result[float64]("value", value) = t.Number(t.row(row), c)
}

func pxlResultText(h handle, step address, row int, column, text address, length int) {
	t := getTable(h, step)
	c := t.column(column, true)
	putText(text, length, t.Text(t.row(row), c))
}

func pxlResultColumn(h handle, step, column, valuesAt address, length int, rows address) {
	t := getTable(h, step)
	t.putNumbers([]cells.Column{t.column(column, false)}, valuesAt, length, rows)
}

func pxlResultTable(h handle, step, names, valuesAt address, length int, rows address) {
	t := getTable(h, step)
	columns := make([]cells.Column, 0, len(t.Columns))
	for name := range strings.FieldsSeq(getText("columns", names)) {
		columns = append(columns, t.anyColumn(name))
	}
	if len(columns) == 0 {
		fail(C.PXL_INVALID, "columns is empty; give their names, with spaces between them")
	}
	t.putNumbers(columns, valuesAt, length, rows)
}

func (t stepTable) putNumbers(columns []cells.Column, at address, length int, rows address) {
	// LabVIEW and .NET pass an empty array as null.
	if *result[C.int]("rows", rows) = C.int(t.Len); t.Len == 0 {
		return
	}
	numbers := results[float64]("values", at, length, t.Len*len(columns))
	for i := range numbers {
		if c := columns[i%len(columns)]; c.Kind == cells.Text {
			numbers[i] = math.NaN()
		} else {
			numbers[i] = t.Number(i/len(columns), c)
		}
	}
}

func pxlResultColumnText(h handle, step, column, text address, length int) {
	t := getTable(h, step)
	c, lines := t.column(column, true), make([]string, t.Len)
	for row := range lines {
		lines[row] = t.Text(row, c)
	}
	putText(text, length, strings.Join(lines, "\n"))
}
