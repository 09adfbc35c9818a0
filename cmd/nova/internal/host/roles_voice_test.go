package host_test

import (
	"net/http"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/audio"
)

var voiceRoutes = map[string]string{
	"GET voices":                   adults,
	"POST voices":                  adults,
	"POST voices/delete":           adults,
	"POST voices/preview":          adults,
	"POST voices/clips":            adults,
	"GET voices/clips/sound":       adults,
	"POST voices/clips/transcript": adults,
	"POST voices/clips/transcribe": adults,
	"POST voices/clips/delete":     adults,
}

func TestAClipMayBeLargerThanOtherBodiesButHasItsOwnLimit(t *testing.T) {
	h := start(t, host.Options{})
	adult := h.person("adult")
	adult.want("POST voices", `{"name":"gran","consent":true}`, http.StatusOK, `"adult"`)
	file := string(audio.WAV(make([]byte, 2*32000*20), 32000))
	adult.want("POST voices/clips?voice=gran&transcript=Good+morning", file, http.StatusOK, "Good morning")
	adult.want("POST voices/clips?voice=gran", strings.Repeat(file, 14), http.StatusRequestEntityTooLarge, "16 MiB")
	adult.want("POST voices/clips?voice=gran", "ID3 and so on", http.StatusBadRequest, "not a WAV or FLAC")
	adult.want("POST voices/preview", `{"text":"Hello"}`, http.StatusBadRequest, "no such voice engine")
}
