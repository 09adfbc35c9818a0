package ffmpeg

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// tail keeps the last whole lines written to it. Half a line could be half a password, which
// nothing would recognise.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	const kept = 8 << 10
	if *t = append(*t, text...); len(*t) > kept {
		_, *t, _ = bytes.Cut((*t)[len(*t)-kept:], []byte("\n"))
	}
	return len(text), nil
}

// causes are what FFmpeg prints, what that means, and whether trying again is pointless. Cameras
// lock an account after a few wrong passwords.
var causes = []struct {
	signs    []string
	meaning  string
	hopeless bool
}{
	{[]string{"401 Unauthorized", "403 Forbidden"}, "the camera refused the user name or password", true},
	{[]string{"Unrecognized option 'fps_mode'", "unknown keyword 'option'"}, "this FFmpeg is too old, as Nova needs version 5.1 or later", true},
	{[]string{"Unknown encoder", "Unrecognized option"}, "this FFmpeg was built without the encoder that its encoding needs", true},
	{[]string{"libcuda", "libnvidia-encode", "No capable devices", "OpenEncodeSessionEx"}, "no NVIDIA encoder can be used here, so choose another encoding", true},
	{[]string{"vaapi_device", "VAAPI", "No VA display"}, "no VAAPI encoder can be used here, so choose another encoding", true},
	{[]string{"Could not find tag for codec"}, errCodec.Error(), true},
	{[]string{"404 Not Found", "404 Stream Not Found"}, "the camera has no stream at that address", false},
	{[]string{"Connection refused"}, "the camera refused the connection", false},
	{[]string{"No route to host", "Network is unreachable", "timed out"}, "the camera cannot be reached", false},
	{[]string{"Failed to resolve hostname"}, "no host has the name in its address", false},
}

var (
	anyAddress = regexp.MustCompile(`[a-z]+://\S*`)
	origin     = regexp.MustCompile(`\[[^\]]* @ 0x[0-9a-f]+\] `)
)

// explain says why FFmpeg ended by itself.
func (j Job) explain(complaints string, exit error) error {
	if exit == nil {
		return errors.New("the camera ended the stream")
	}
	for _, cause := range causes {
		if !slices.ContainsFunc(cause.signs, func(sign string) bool { return strings.Contains(complaints, sign) }) {
			continue
		}
		if cause.hopeless {
			return Hopeless{errors.New(cause.meaning)}
		}
		return errors.New(cause.meaning)
	}
	// The path of an address can be a secret too.
	words := strings.TrimSpace(origin.ReplaceAllString(anyAddress.ReplaceAllString(complaints, "its address"), ""))
	if j.Password != "" {
		words = strings.NewReplacer(j.Password, "…", escape(j.Password), "…").Replace(words)
	}
	if words == "" {
		return fmt.Errorf("its FFmpeg ended (%w)", exit)
	}
	return fmt.Errorf("its FFmpeg failed with %.200q", words[strings.LastIndex(words, "\n")+1:])
}
