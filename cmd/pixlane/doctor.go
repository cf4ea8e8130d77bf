package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane/cmd/pixlane/internal/doctor"
	"github.com/pixlane/pixlane/internal/relay"
)

func doctorVerb(con *console) *cobra.Command {
	var asJSON, full bool
	cmd := &cobra.Command{
		Use:   "doctor [--full] [--json]",
		Short: "Report what works on this machine",
		Long: `List the driver, GPUs, kernels, encoders and ways to capture the screen, check each
operation against the portable CPU kernels, and measure transfer rates. Paste the
output into a bug report. It fails only if a check fails; a missing GPU is not an error.

--full also captures the screen and a window, reads a texture, decodes what each encoder
makes, and takes frames from every camera, and checks each result. To find the cameras,
it broadcasts on every network. On Wayland, the desktop asks you to share each monitor,
and then any window. No picture is kept.`,
		Example: "  pixlane doctor\n  pixlane doctor --json > report.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := relay.Call(cmd.Context(), func() (doctor.Report, error) {
				if !full {
					return doctor.Examine(versionLine()), nil
				}
				con.note("capturing the screen, for which the desktop may ask your consent, and looking for cameras, which broadcasts on every network; no picture is kept")
				return doctor.ExamineFully(cmd.Context(), versionLine())
			})
			if err != nil {
				return classify(err)
			}
			if asJSON {
				err = json.NewEncoder(con.stdout).Encode(report)
			} else {
				_, err = fmt.Fprint(con.stdout, report)
			}
			if err == nil && !report.Healthy() {
				err = errors.New("a check failed; the report says which")
			}
			return classify(err)
		},
	}
	cmd.Flags().BoolVar(&full, "full", false, "try every path with real pictures; looks for cameras, which broadcasts")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}
