package drawing

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pixlane/pixlane/internal/table"
	"github.com/pixlane/pixlane/internal/verdict"
)

// label gives a row's checked values, or else those that its step suggests, in millimetres if it has them.
func (step *stepSketch) label(row int, suggested []string) string {
	words, columns := []string{step.nameIn(row)}, step.columns
	if step.firstPart >= 0 && step.name != "" {
		words = append(words, strconv.Itoa(row)+":")
	}
	if columns == nil {
		for _, column := range suggested {
			for _, twin := range []string{column + "_mm", column + "_mm2"} {
				if v, _ := step.cell(row, twin); v != 0 {
					column = twin
				}
			}
			columns = append(columns, column)
		}
	}
	if columns == nil {
		return ""
	}
	var values []string
	for _, column := range columns {
		v, kind := step.cell(row, column)
		name, unit := unitOf(column)
		value := number(v, decimals(column, v, kind)) + unit
		if !slices.Contains(suggested, name) {
			value = name + " " + value
		}
		values = append(values, value)
	}
	return strings.TrimSpace(strings.Join(append(words, strings.Join(values, ", ")), " "))
}

// explain says what a check found wrong, with as many decimals as it takes to see that.
func (step *stepSketch) explain(c verdict.Check, f verdict.Fault) string {
	_, column := c.Split()
	name, unit := unitOf(column)
	_, kind := step.cell(f.Row, column)
	if column == verdict.PerPart {
		name = verdict.Count
	}
	if step.firstPart < 0 || f.Row < 0 { // or else the part's name goes before it
		name = step.nameIn(f.Row) + " " + name
	}
	switch atLimit, _ := step.cell(f.Row, "at_limit"); {
	case f.Missing:
		return step.name + " not found"
	case math.IsNaN(f.Value) && atLimit != 0:
		return name + " unknown: at the limit of the search"
	case math.IsNaN(f.Value):
		return name + " not measured"
	}
	sign, limit := " > ", c.Max
	if c.Min != nil && (c.Max == nil || f.Value < *c.Min) {
		sign, limit = " < ", c.Min
	}
	places := decimals(column, f.Value, kind)
	for places < 15 && kind != table.Int && number(f.Value, places) == number(*limit, places) {
		places++
	}
	return name + " " + number(f.Value, places) + unit + sign + strconv.FormatFloat(*limit, 'g', 12, 64)
}

// nameIn returns the step's name, and the colour that a row is about, if it has one.
func (step *stepSketch) nameIn(row int) string {
	for _, c := range step.table.Columns {
		if c.Name == "name" && c.Kind == table.Text && row >= 0 && step.table.Text(row, c) != "gray" {
			return step.name + " " + step.table.Text(row, c)
		}
	}
	return step.name
}

// cell is 0 if there is no such row or column.
func (step *stepSketch) cell(row int, column string) (float64, table.Kind) {
	for _, c := range step.table.Columns {
		if c.Name == column && c.Kind != table.Text && row >= 0 && row < step.table.Len {
			return step.table.Number(row, c), c.Kind
		}
	}
	return 0, table.Int
}

// lengths are the columns that count pixels.
var lengths = strings.Fields("x y cx cy dx dy width height length breadth perimeter area position distance diameter rms")

// unitOf parts a column's name from its unit.
func unitOf(column string) (name, unit string) {
	if name, ok := strings.CutSuffix(column, "_mm2"); ok {
		return name, " mm²"
	}
	if name, ok := strings.CutSuffix(column, "_mm"); ok {
		return name, " mm"
	}
	switch {
	case column == "angle":
		return column, "°"
	case slices.Contains(lengths, column):
		return column, " px"
	}
	return column, ""
}

func decimals(column string, v float64, kind table.Kind) int {
	switch v = math.Abs(v); {
	case kind == table.Int || kind == table.Bool || v >= 10000 || column == "score" && v > 1 && v == math.Trunc(v):
		return 0
	case v <= 1 && column != "angle":
		return 3
	case v >= 1000:
		return 1
	}
	return 2
}

func number(v float64, decimals int) string {
	if math.Abs(v) >= 1e9 {
		return strconv.FormatFloat(v, 'g', 4+decimals, 64)
	}
	text := strconv.FormatFloat(v, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}
