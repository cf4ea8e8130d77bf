package conformance

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pixlane/pixlane"
)

// A variant is a device with one set of kernels. It is opened once, by the first test that needs it.
type variant struct {
	device, kernels string

	once   sync.Once
	opened *pixlane.Device
	err    error
}

var variants = []*variant{
	{device: "cpu", kernels: "portable"}, {device: "cpu", kernels: "avx2"}, {device: "cpu", kernels: "avx512"},
	{device: "cpu", kernels: "neon"},
	{device: "cuda", kernels: "baseline"}, {device: "cuda", kernels: "dp4a"}, {device: "cuda", kernels: "tensor"},
}

var portable = variants[0]

func (v *variant) open(t *testing.T) *pixlane.Device {
	t.Helper()
	v.once.Do(func() { v.opened, v.err = pixlane.Open(pixlane.Options{Device: v.device, Kernels: v.kernels}) })
	required := v == portable || v.device == "cuda" && os.Getenv("PIXLANE_REQUIRE_CUDA") == "1"
	if errors.Is(v.err, pixlane.ErrUnavailable) && !required {
		t.Skip(v.err)
	}
	must(t, v.err)
	if got := v.opened.Info().Kernels; got != v.kernels {
		t.Fatalf("the device runs the %s kernels, want %s", got, v.kernels)
	}
	return v.opened
}

func TestMain(m *testing.M) {
	// The cases make much garbage. Collecting it less often saves time, as long as the heap stays modest.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(2 << 30)
	status := m.Run()
	for _, v := range variants {
		if v.opened == nil {
			continue
		}
		if err := v.opened.Close(); err != nil {
			fmt.Printf("closing %s-%s: %v\n", v.device, v.kernels, err)
			status = 1
		}
	}
	os.Exit(status)
}

func eachVariant(t *testing.T, test func(t *testing.T, d *pixlane.Device)) { onVariants(t, test) }

// eachFastVariant is for surveys of the pyramid search. The other variants run the same kernels, or take too long.
func eachFastVariant(t *testing.T, test func(t *testing.T, d *pixlane.Device)) {
	onVariants(t, test, "portable", "avx512", "baseline", "dp4a")
}

// onVariants must be the first to make subtests, or a choice such as -run /cuda-tensor would pass the test by.
func onVariants(t *testing.T, test func(t *testing.T, d *pixlane.Device), except ...string) {
	if strings.Contains(t.Name(), "/") {
		t.Fatal("the variant must be the first part of a subtest's name")
	}
	for _, v := range variants {
		if !slices.Contains(except, v.kernels) {
			t.Run(v.device+"-"+v.kernels, func(t *testing.T) { test(t, v.open(t)) })
		}
	}
}

// A trial is an input with its reference result worked out, ready to run on any device.
type trial struct {
	run func(t *testing.T, d *pixlane.Device) outcome
	// verify compares an outcome with the reference.
	verify func(t *testing.T, got outcome)
	// agree compares an outcome with the portable kernels'. If it is nil, the two must have the same bits.
	agree func(t *testing.T, got, portable outcome)
}

// byReferenceAlone is a trial's agree where verify has checked every value, and devices may round differently.
func byReferenceAlone(*testing.T, outcome, outcome) {}

// A suite is the cases of one test.
type suite []*testCase

type testCase struct {
	name               string
	trial              func() trial
	portable, verified *outcome
}

// add adds a case, which is built when it is first run, from random numbers that depend on its name alone.
func (s *suite) add(name string, build func(r *rand.Rand) trial) {
	*s = append(*s, &testCase{name: name, trial: sync.OnceValue(func() trial { return build(seeded(name)) })})
}

func (s suite) run(t *testing.T) {
	eachVariant(t, func(t *testing.T, d *pixlane.Device) {
		for i, c := range s {
			t.Run(c.name, func(t *testing.T) {
				if !testing.Short() {
					t.Parallel()
				}
				c.run(t, d, !testing.Short() && i%5 == 0)
			})
		}
	})
}

func (c *testCase) run(t *testing.T, d *pixlane.Device, repeat bool) {
	tr := c.trial()
	got := tr.run(t, d)
	if d.Info().Kernels == portable.kernels {
		c.portable = &got
	}
	if c.verified == nil || got.difference(*c.verified) != "" {
		if tr.verify(t, got); t.Failed() {
			return
		}
		c.verified = &got
	}
	if c.portable == nil {
		c.portable = new(tr.run(t, portable.open(t)))
	}
	if tr.agree != nil {
		tr.agree(t, got, *c.portable)
	} else if diff := got.difference(*c.portable); diff != "" {
		t.Fatalf("not the bits of the portable kernels: %s", diff)
	}
	if repeat {
		if diff := tr.run(t, d).difference(got); diff != "" {
			t.Fatalf("a second run differs from the first: %s", diff)
		}
	}
}

func seeded(name string) *rand.Rand {
	h := fnv.New64a()
	h.Write([]byte(name))
	return rand.New(rand.NewPCG(h.Sum64(), 1))
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// thin returns all the values or, under -short, only n of them.
func thin[T any](r *rand.Rand, n int, values []T) []T {
	if !testing.Short() {
		return values
	}
	var few []T
	for _, i := range r.Perm(len(values))[:n] {
		few = append(few, values[i])
	}
	return few
}

// scaled returns full or, under -short, small.
func scaled[T any](full, small T) T {
	if testing.Short() {
		return small
	}
	return full
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too large for -short")
	}
}

func skipUnlessLong(t *testing.T) {
	t.Helper()
	if os.Getenv("PIXLANE_LONG") != "1" {
		t.Skip("part of the long suite: set PIXLANE_LONG=1")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func closeLater(t *testing.T, c interface{ Close() error }) {
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Errorf("Close: %v", err)
		}
	})
}
