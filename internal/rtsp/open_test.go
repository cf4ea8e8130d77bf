package rtsp

import (
	"context"
	"crypto/tls"
	"net"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/bluenviron/gortsplib/v5/pkg/format"

	"github.com/pixlane/pixlane/internal/fault"
	"github.com/pixlane/pixlane/internal/testkit/rtsptest"
	"github.com/pixlane/pixlane/pixel"
)

func TestAddresses(t *testing.T) {
	for _, c := range []struct{ text, user, password, sent, shown string }{
		{"rtsp://cam/live", "", "", "rtsp://cam/live", "rtsp://cam/live"},
		{"RTSPS://u:s3cret@[::1]:322", "u", "s3cret", "rtsps://[::1]:322", "rtsps://[::1]:322"},
		{"rtsp://me@work.com:s3cret@:#% é@cam/a%20b", "me@work.com", "s3cret@:#% é", "rtsp://cam/a%20b", "rtsp://cam/a%20b"},
		{"rtsp://u:s3cret/?#=@cam:554/live", "u", "s3cret/?#=", "rtsp://cam:554/live", "rtsp://cam:554/live"},
		{"rtsp://u:s3cret%40%2F%25@cam/", "u", "s3cret@/%", "rtsp://cam/", "rtsp://cam/"},
		{"rtsp://cam:554/live?user=u&pwd=p@s3cret", "", "", "rtsp://cam:554/live?user=u&pwd=p@s3cret", "rtsp://cam:554/live?***"},
		{"rtsp://cam/user=u&password=s3cret&channel=1.sdp?", "", "", "rtsp://cam/user=u&password=s3cret&channel=1.sdp?", "rtsp://cam/user=***"},
		{"rtsp://cam/a@b", "", "", "rtsp://cam/a@b", "rtsp://cam/a@b"},
	} {
		a, err := parseAddress(c.text)
		check(t, err)
		password, _ := a.url.User.Password()
		if sent := a.url.CloneWithoutCredentials().String(); a.url.User.Username() != c.user || password != c.password || sent != c.sent || Shown(c.text) != c.shown {
			t.Errorf("%s is %q with %q at %s, and shown as %s", c.text, a.url.User.Username(), password, sent, a.shown)
		}
	}
	for _, text := range []string{
		"rtsp://u:12/s3cret@cam/live", "rtsp://u:p@s3cret/x@cam/live", "rtsp://u:p@s3cret?=@cam/live",
		"rtsp://u:s3cret", "rtsp://u:s3cret@", "rtsp://", "u:s3cret@cam", "rtsp://cam/?a=s3cret\r\nb",
	} {
		_, err := parseAddress(text)
		if wantError(t, err, pixel.ErrInvalid); Shown(text) != "rtsp://***" {
			t.Errorf("%s is shown as %s", text, Shown(text))
		}
	}
}

func TestPasswordsAndProtocols(t *testing.T) {
	t.Parallel()
	clip := rtsptest.Encode(t, 64, 48, 1, rtsptest.MJPEG)
	for _, opts := range []rtsptest.Options{{}, {Basic: true}, {OnlyUDP: true}} {
		if opts.User, opts.Password = "admin", secret+`@/?#% "é`; !opts.Basic { // for which the server takes no colon
			opts.Password += ":"
		}
		server := rtsptest.Start(t, clip.Format, opts)
		for _, url := range []string{server.URL, "rtsp://admin:" + opts.Password + "@" + server.Host + "/live"} {
			v := watch(t, server, url, 1)
			v.send(clip.Frames, 0)
			v.next()
			wantError(t, v.Set("Protocol", "UDP"), pixel.ErrInvalid, "locked while")
			check(t, v.Stop())
			if check(t, v.Set("Protocol", "tcp")); opts.OnlyUDP {
				wantError(t, v.Start(1, v.allocate), fault.ErrUnavailable, "set Protocol to Auto")
			}
		}
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	h264 := &format.H264{PayloadTyp: 96, PacketizationMode: 1}
	server, closed := rtsptest.Start(t, h264, rtsptest.Options{User: "admin", Password: secret}), rtsptest.Start(t, h264, rtsptest.Options{})
	web := httptest.NewServer(nil)
	defer web.Close()
	vp8 := rtsptest.Start(t, &format.VP8{PayloadTyp: 96}, rtsptest.Options{})
	closed.Close()
	for url, advice := range map[string]string{
		"admin:not-s3cret@" + server.Host + "/live":           "refuses the user or the password",
		"admin@" + server.Host + "/live":                      "PIXLANE_RTSP_PASSWORD",
		server.Host + "/live":                                 "wants a user and a password",
		"admin:s3cret@" + server.Host + "/other?token=s3cret": "no stream with that path",
		"admin:s3cret@" + closed.Host + "/live":               "RTSP is turned on",
		"admin:s3cret@" + web.Listener.Addr().String() + "/":  "the one for rtsp",
		"admin:s3cret@" + vp8.Host + "/live":                  "VP8, which is not read; choose H.264",
	} {
		_, err := Driver().Open(t.Context(), "rtsp://"+url)
		wantError(t, err, fault.ErrUnavailable, advice)
	}

	c, err := Driver().Open(t.Context(), server.URL)
	check(t, err)
	wantError(t, c.Set("ExposureTime", "1"), pixel.ErrInvalid, "Protocol or Timeout", "web page")
	wantError(t, c.Set("Timeout", "NaN"), pixel.ErrInvalid, "from 0.1 to 3600")
	wantError(t, c.Set("Protocol", "HTTP"), pixel.ErrInvalid, "Auto, TCP or UDP")
	t.Setenv("PATH", "")
	wantError(t, c.Start(1, nil), fault.ErrUnavailable, "its H.264 needs a decoder", "apt install ffmpeg")
	check(t, c.Close())
}

func TestAStreamThatCannotBeDecodedIsAnError(t *testing.T) {
	t.Parallel()
	clip := rtsptest.Encode(t, 64, 48, 1, rtsptest.H264)
	clip.Frames[0].Parts = [][]byte{{0x67, 1, 2, 3}, {0x68, 1, 2, 3}, {0x65, 0x88, 2, 3}}
	v := serve(t, clip)
	v.server.Loop(clip)
	if _, err := v.tryNext(); err == nil || !strings.Contains(err.Error(), "its H.264 cannot be decoded") {
		t.Errorf("the error is %v", err)
	}
}

func TestOpenEndsWithItsContext(t *testing.T) {
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer mute.Close()
	for _, scheme := range []string{"rtsp://", "rtsps://"} {
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			if conn, err := mute.Accept(); err == nil {
				t.Cleanup(func() { conn.Close() })
			}
		}()
		_, err = Driver().Open(ctx, scheme+mute.Addr().String())
		wantError(t, err, context.Canceled)
	}
}

func TestAPortThatDoesNotAnswerTLSIsGivenUp(t *testing.T) {
	t.Parallel()
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer mute.Close()
	_, err = Driver().Open(t.Context(), "rtsps://"+mute.Addr().String())
	wantError(t, err, fault.ErrUnavailable, "the one for rtsps, which is often 322")
}

func TestACamerasOwnCertificateIsTrustedByItsFingerprint(t *testing.T) {
	t.Parallel()
	web := httptest.NewTLSServer(nil) // only for its certificate
	web.Close()
	clip := rtsptest.Encode(t, 64, 48, 1, rtsptest.MJPEG)
	server := rtsptest.Start(t, clip.Format, rtsptest.Options{TLS: &tls.Config{Certificates: web.TLS.Certificates}, User: "admin", Password: secret})
	_, err := Driver().Open(t.Context(), server.URL+"#sha256="+strings.Repeat("0", 64))
	wantError(t, err, fault.ErrUnavailable, "not the one in the address")
	_, err = Driver().Open(t.Context(), server.URL)
	wantError(t, err, fault.ErrUnavailable, "certificate is not trusted")
	v := watch(t, server, server.URL+regexp.MustCompile(`#\S+$`).FindString(err.Error()), 1)
	v.send(clip.Frames, 0)
	v.next()
}
