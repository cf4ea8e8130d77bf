package calibrate

import (
	"fmt"

	"github.com/pixlane/pixlane/pixel"
)

// deadBelow is the share of its group's mean response that a sample must exceed to be good.
const deadBelow = 1e-3

// setGain marks the dead samples and works out the gains. A group is a colour channel or a Bayer phase.
func (m *Model) setGain(response []float64, transmission bool) error {
	if swapped(response) {
		return fmt.Errorf("%w: the flat is darker than the dark; are the two swapped?", pixel.ErrInvalid)
	}
	positive := m.groupMeans(response, func(i int) bool { return response[i] > 0 && finite(response[i]) })
	m.eachSample(func(i, group int) {
		if !(finite(response[i]) && response[i] > positive[group]*deadBelow) {
			m.bad[i] = true
		}
	})
	means := m.groupMeans(response, func(i int) bool { return !m.bad[i] })

	m.gain = make([]float32, len(response))
	empty := -1
	m.eachSample(func(i, group int) {
		level, target := response[i], means[group]
		if target == 0 {
			empty = group
		}
		if m.bad[i] {
			level = target
		}
		if transmission {
			target = 1
		}
		m.gain[i] = float32(target / level)
	})
	if empty >= 0 {
		return fmt.Errorf("%w: the flat has no good sample%s: it must be an evenly lit image, brighter than the dark",
			pixel.ErrInvalid, m.groupName(empty))
	}
	return nil
}

// swapped tells a flat below its dark from one with dead areas. A few hot pixels would otherwise pass as the good ones.
func swapped(response []float64) bool {
	var sum float64
	var negative int
	for _, v := range response {
		if finite(v) {
			sum += v
		}
		if v < 0 {
			negative++
		}
	}
	return sum < 0 && 2*negative > len(response)
}

// groupMeans returns each group's mean over the samples that count, or zero if none does.
func (m *Model) groupMeans(values []float64, counts func(i int) bool) [4]float64 {
	var sums, n [4]float64
	m.eachSample(func(i, group int) {
		if counts(i) {
			sums[group] += values[i]
			n[group]++
		}
	})
	for group := range sums {
		sums[group] /= max(n[group], 1)
	}
	return sums
}

func (m *Model) eachSample(visit func(i, group int)) {
	i := 0
	for y := range m.Shape.Height {
		for x := range m.Shape.Width {
			for group := range m.Shape.Colors {
				if m.Bayer != "" {
					group = phase(x, y)
				}
				visit(i, group)
				i++
			}
		}
	}
}

func phase(x, y int) int { return 2*(y&1) + x&1 }

var colorNames = [...]string{"red", "green", "blue"}

func (m *Model) groupName(group int) string {
	switch {
	case m.Bayer != "":
		return fmt.Sprintf(" in the Bayer phase at (%d,%d)", group%2, group/2)
	case m.Shape.Colors == 3:
		return fmt.Sprintf(" in its %s channel", colorNames[group])
	}
	return ""
}
