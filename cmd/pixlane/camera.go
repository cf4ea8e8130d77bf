package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/pixlane/pixlane/camera"
	"github.com/pixlane/pixlane/internal/relay"
)

func (o *options) readsCamera() bool { return slices.ContainsFunc(o.inputs, camera.IsName) }

var (
	videoDevice = regexp.MustCompile(`^/dev/(video\d+$|v4l/)`)
	// otherAddress matches one with a scheme or a login, however it is misspelt.
	otherAddress = regexp.MustCompile(`^(\w{2,}:/|[^/]+:[^/]*@)`)
)

// misnamedCamera explains inputs that could not be opened, if one was meant to be a camera. It repeats no address.
func (o *options) misnamedCamera() error {
	for _, name := range o.inputs {
		_, absent := os.Stat(name)
		switch {
		case videoDevice.MatchString(name) && o.raw.Format == "":
			return usagef("%s is a camera's device; write camera:%[1]s", name)
		case absent != nil && otherAddress.MatchString(name) && !camera.IsName(name):
			return errors.New("no such file or directory, and the only addresses that can be read are network cameras', as in rtsp://admin@192.168.1.64/stream1")
		}
	}
	return nil
}

// cameraOptions are the job's, and then the flags'.
func (o *options) cameraOptions(con *console) camera.Options {
	opts := o.job.Camera
	opts.Settings, opts.Queue = slices.Concat(opts.Settings, o.camera.Settings), cmp.Or(o.camera.Queue, opts.Queue)
	switch opts.Note = con.note; {
	case o.trigger.lines:
		opts.Trigger = eachLine(con.stdin)
	case o.trigger.interval > 0:
		opts.Trigger = every(o.trigger.interval)
	}
	return opts
}

func parseQueue(text string) (int, error) {
	if text == "newest" {
		return 1, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > 1000 {
		return 0, errors.New("it must be newest, or from 1 to 1000")
	}
	return n, nil
}

// A trigger says when software triggers are fired. The zero one fires none.
type trigger struct {
	lines    bool
	interval time.Duration
}

func parseTrigger(text string) (trigger, error) {
	if text == stdio {
		return trigger{lines: true}, nil
	}
	interval, err := parseDuration(text)
	if err != nil {
		return trigger{}, errors.New("write a time, such as 500ms, or -; a hardware trigger needs --set TriggerSource=Line0 --set TriggerMode=On")
	}
	return trigger{interval: interval}, nil
}

// every returns a wait for the next tick. One that is late is not made up for.
func every(interval time.Duration) func(context.Context) error {
	var due time.Time
	return func(ctx context.Context) error {
		if now := time.Now(); due.Before(now) {
			due = now
		}
		select {
		case <-time.After(time.Until(due)):
			due = due.Add(interval)
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// eachLine returns a wait for the next line, which gives io.EOF after the last.
func eachLine(r io.Reader) func(context.Context) error {
	lines := bufio.NewScanner(r)
	return func(ctx context.Context) error {
		_, err := relay.Call(ctx, func() (any, error) {
			if lines.Scan() {
				return nil, nil
			}
			return nil, cmp.Or(lines.Err(), io.EOF)
		})
		return err
	}
}
