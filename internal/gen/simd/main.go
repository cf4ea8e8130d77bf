// Command gen writes the vector kernels of package kernel into the directory that is its argument.
//
// Each kernel is described once, for any vector width. It takes one struct of arguments, whose fields it finds through
// go_asm.h, and may come in several forms, such as one for each sample type. All that differs between the instruction
// sets is in isa.go.
package main

import (
	"log"
	"os"
	"path/filepath"
	"strings"
)

// A kernel becomes a method of its arguments, args.name(set, form), which calls the routine for that set and form.
type kernel struct {
	name, args string
	// forms names the values of form, in order.
	forms []string
	emit  func(r *routine, form int)
}

var (
	oneForm      = []string{""}
	typeForms    = []string{"Uint8", "Uint16", "Float32"}
	pixelForms   = join([]string{"Gray", "Three", "Four"}, typeForms)
	addForms     = []string{"Store", "Add"}
	methodForms  = []string{"Normalized", "Difference"}
	measureForms = []string{"Sums", "Moments"}
)

var kernels = []kernel{
	{"correct", "correctArgs", join([]string{"Same", "Float"}, typeForms)[:5], correct},
	{"scale", "scaleArgs", typeForms, scale},
	{"luma", "lumaArgs", pixelForms[3:], luma},
	{"nv12", "nv12Args", pixelForms, nv12},
	{"peaks", "peaksArgs", oneForm, peaks},
	{"integers", "integerArgs", join(measureForms, typeForms[:2]), integers},
	{"floats", "floatArgs", measureForms, floats},
	{"unsaturated", "unsaturatedArgs", pixelForms, unsaturated},
	{"bin", "binArgs", oneForm, bin},
	{"load", "loadArgs", pixelForms, load},
	{"square", "stripArgs", addForms, square},
	{"split", "stripArgs", oneForm, split},
	{"energy", "stripArgs", oneForm, energy},
	{"slide", "stripArgs", oneForm, slide},
	{"radix2", "stripArgs", oneForm, radix2},
	{"multiply", "stripArgs", addForms, multiply},
	{"transpose", "transposeArgs", oneForm, transpose},
	{"radix4", "radix4Args", []string{"Forward", "Inverse"}, radix4},
	{"score", "scoreArgs", methodForms, score},
	{"estimate", "estimateArgs", methodForms, estimate},
	{"tabulate", "tabulateArgs", oneForm, tabulate},
	{"trace", "traceArgs", traceForms, trace},
	{"blend", "blendArgs", typeForms, blend},
}

// narrow names the kernels that every set runs as AVX2.
var narrow = map[string]bool{"blend": true}

// runs returns the set whose routines serve for another.
func (k kernel) runs(set isa) isa {
	if narrow[k.name] {
		return sets[0]
	}
	return set
}

// join returns each of major followed by each of minor.
func join(major, minor []string) (names []string) {
	for _, a := range major {
		for _, b := range minor {
			names = append(names, a+b)
		}
	}
	return names
}

func (k kernel) symbol(set isa, form int) string { return k.name + k.forms[form] + k.runs(set).name }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen DIRECTORY")
	}
	files := map[string]func() ([]byte, error){"routines_amd64.go": declarations}
	for _, set := range sets {
		files[strings.ToLower(set.name)+"_amd64.s"] = set.assembly
	}
	for name, generate := range files {
		text, err := generate()
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], name), text, 0o644)
		}
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
