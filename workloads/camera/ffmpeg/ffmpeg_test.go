package ffmpeg

import (
	"errors"
	"strings"
	"testing"
)

func TestOnlyAPlainRTSPAddressReachesFFmpeg(t *testing.T) {
	for _, address := range []string{
		"", "film.mp4", "file:film.mp4", "-version", "concat:film.mp4", "http://127.0.0.1/film.mp4", "rtsp://-version",
		"rtsp://127.0.0.1/a b", "rtsp://127.0.0.1/a'\nfile 'film.mp4", "rtsp://127.0.0.1/a\n", `rtsp://127.0.0.1/a\`, "rtsp://user:password@127.0.0.1/",
	} {
		if script, err := (Job{URL: address}).script(); err == nil {
			t.Errorf("%q gave the script %q, want it refused", address, script)
		}
	}
	script, err := Job{URL: "rtsps://[::1]:322/cam?channel=1&subtype=0", Username: "a b", Password: "'\n@"}.script()
	if want := "\nfile 'rtsps://a%20b:%27%0A%40@[::1]:322/cam?channel=1&subtype=0'\n"; err != nil || !strings.Contains(script, want) {
		t.Errorf("got %q and %v, want %q in it", script, err, want)
	}
}

func TestAFailureOfAnUnknownKindKeepsCredentialsOut(t *testing.T) {
	var complaints tail
	_, _ = complaints.Write([]byte(strings.Repeat("rtsp://user:pass%20word@127.0.0.1/token\n", 1000)))
	_, _ = complaints.Write([]byte("[concat @ 0x55d0] Impossible to open rtsp://user:pass%20word@127.0.0.1/token with pass word\n"))
	got := Job{Password: "pass word"}.explain(string(complaints), errors.New("exit status 1")).Error()
	if want := `its FFmpeg failed with "Impossible to open its address with …"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
