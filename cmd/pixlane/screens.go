package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/report"
	"github.com/pixlane/pixlane/internal/relay"
	"github.com/pixlane/pixlane/screen"
)

func screensVerb(con *console) *cobra.Command {
	var asJSON bool
	flags := newGroup("Flags")
	flags.BoolVar(&asJSON, "json", false, "print a JSON list")
	cmd := &cobra.Command{
		Use:   "screens [--json]",
		Short: "List the monitors and windows that can be captured",
		Long: `List the monitors and windows, with their positions on the desktop. Each can be a
command's input, by its name here, or as window: and a part of its title. Wayland lists
no windows: there, you choose one in the desktop's own dialog.`,
		Example: `  pixlane screens
  pixlane screens --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return classify(listScreens(cmd.Context(), con, asJSON)) },
	}
	addFlags(cmd, []group{helpFlags(flags, con)})
	return cmd
}

func listScreens(ctx context.Context, con *console, asJSON bool) error {
	monitors, err := relay.Call(ctx, screen.Monitors)
	if err != nil {
		return err
	}
	windows, err := relay.Call(ctx, screen.Windows)
	if err != nil {
		return err
	}
	return report.Screens(con.stdout, monitors, windows, asJSON)
}
