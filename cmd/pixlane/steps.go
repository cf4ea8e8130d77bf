package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane/internal/declare"
	"github.com/pixlane/pixlane/internal/words"
	"github.com/pixlane/pixlane/job"
)

func stepsVerb(con *console) *cobra.Command {
	var schema bool
	flags := newGroup("Flags")
	flags.BoolVar(&schema, "schema", false, "print the JSON Schema of job files, for an editor")
	flags.BoolP("help", "h", false, "show this help")
	cmd := &cobra.Command{
		Use:               "steps [OP...]",
		Short:             "List and explain the steps that a job can have",
		Long:              "List the steps that --step and a job file can have. With names, as in\n'pixlane steps find', explain those and their options.",
		ValidArgsFunction: cobra.FixedCompletions(declare.Names(), cobra.ShellCompDirectiveNoFileComp),
		RunE: func(_ *cobra.Command, names []string) error {
			var page strings.Builder
			switch i := slices.IndexFunc(names, func(name string) bool { return declare.Named(name) == nil }); {
			case i >= 0:
				return usagef("there is no op %q; %s", names[i], words.Suggest(names[i], declare.Names()))
			case schema && len(names) > 0:
				return usagef("--schema describes all the steps, and takes no names")
			case schema:
				page.Write(job.Schema())
			case len(names) == 0:
				listSteps(&page)
			}
			for _, name := range names {
				explainStep(&page, declare.Named(name))
			}
			_, err := io.WriteString(con.stdout, strings.TrimLeft(page.String(), "\n"))
			return classify(err)
		},
	}
	addFlags(cmd, []group{flags})
	return cmd
}

func listSteps(page *strings.Builder) {
	columns := tabwriter.NewWriter(page, 0, 0, 2, ' ', 0)
	for _, name := range declare.Names() {
		fmt.Fprintf(columns, "%s\t%s\n", name, declare.Named(name).Summary)
	}
	columns.Flush()
	page.WriteString("\n'pixlane steps OP' explains one. Any step can also have the keys name, from and region, and many can have follow.\n")
}

func explainStep(page *strings.Builder, op *declare.Op) {
	fmt.Fprintf(page, "\n%s: %s\nIt makes %s.\n", op.Name, op.Summary, op.Makes())
	for _, o := range op.Options {
		fmt.Fprintf(page, "\n  %s: %s\n      %s\n", o.Name, o.Values(), o.Help)
	}
}
