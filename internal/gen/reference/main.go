// Reference writes the manual's page of steps, and the schema of job files, from the operations' declarations.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/job"
)

//go:generate go run . ../../../docs

const heading = `<!-- Generated from package op by "go generate ./...". Do not edit. -->
# Steps

These are the steps that a [job](jobs.md) can have. Each also takes ` + "`name`, `from` and `region`, and [many](following.md) take `follow`" + `.
[The maths](maths.md) has their formulas, and ` + "`pixlane steps OP`" + ` prints the same as this page.
`

func main() {
	page := []byte(heading)
	for _, name := range declare.Names() {
		op := declare.Named(name)
		page = fmt.Appendf(page, "\n## %s\n\n%s It makes %s.\n\n| option | value | |\n|---|---|---|\n", name, op.Summary, op.Makes())
		for _, o := range op.Options {
			page = fmt.Appendf(page, "| `%s` | %s | %s%s. |\n", o.Name, o.Values(), strings.ToUpper(o.Help[:1]), o.Help[1:])
		}
	}
	docs := os.Args[1]
	if err := errors.Join(os.WriteFile(docs+"/steps.md", page, 0o666), os.WriteFile(docs+"/job.schema.json", job.Schema(), 0o666)); err != nil {
		log.Fatal(err)
	}
}
