package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/cmd/pixlane/internal/report"
	"github.com/pixlane/pixlane/internal/relay"
)

func camerasVerb(con *console) *cobra.Command {
	o := new(options)
	var features bool
	flags := newGroup("Flags")
	flags.BoolVar(&features, "features", false, "list the camera's features, with their values and limits")
	o.setFlag(flags)
	flags.BoolVar(&o.json, "json", false, "print a JSON list")
	cmd := &cobra.Command{
		Use:   "cameras [NAME --features] [--json]",
		Short: "List the cameras, or the features of one",
		Long: `List GigE Vision, USB3 Vision, frame grabbers' and V4L2 cameras. To find them, it
broadcasts on every network. A camera can be a command's input: camera:N, or
camera: and a serial number, an IP address or a device's path, or an rtsp:// address.`,
		Example: `  pixlane cameras
  pixlane cameras camera:0 --features
  pixlane cameras camera:0 --set GainSelector=Red --features --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, names []string) error {
			switch {
			case len(names) > 0:
				return classify(asUsage(o.showCamera(cmd.Context(), con, names[0], features)))
			case features || o.camera.Settings != nil:
				return usagef("name a camera, as in 'pixlane cameras camera:0 --features'")
			}
			return classify(o.listCameras(cmd.Context(), con))
		},
	}
	addFlags(cmd, []group{helpFlags(flags, con)})
	return cmd
}

func (o *options) listCameras(ctx context.Context, con *console) error {
	infos, err := camera.List(ctx, con.note)
	if err != nil {
		return err
	}
	if len(infos) == 0 {
		con.note("no camera was found; 'pixlane doctor' may say why")
	}
	return report.Cameras(con.stdout, infos, o.json)
}

func (o *options) showCamera(ctx context.Context, con *console, name string, features bool) error {
	if !camera.IsName(name) {
		name = "camera:" + name
	}
	c, err := camera.Open(ctx, name, o.cameraOptions(con))
	if err != nil {
		return err
	}
	defer c.Close()
	if !features {
		return report.Cameras(con.stdout, []camera.Info{c.Info()}, o.json)
	}
	listed, err := relay.Call(ctx, c.Features)
	if err != nil {
		return err
	}
	return report.Features(con.stdout, listed, o.json)
}
