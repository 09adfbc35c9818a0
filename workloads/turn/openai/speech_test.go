package openai_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/openai"
)

// serve wants a key for its routes, and lists no models.
func serve(t *testing.T, routes map[string]http.HandlerFunc) openai.Engine {
	mux := http.NewServeMux()
	for pattern, handler := range routes {
		mux.HandleFunc(pattern, handler)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer sesame" {
			http.Error(w, "wrong key", http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	engine := openai.Engine{URL: server.URL + "/v1/", Model: "small", KeyFile: filepath.Join(t.TempDir(), "key")}
	if err := os.WriteFile(engine.KeyFile, []byte("sesame\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return engine
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want it to say %q", err, want)
	}
}

func TestARecordingGoesAsAFileWithTheHousesNames(t *testing.T) {
	engine := serve(t, map[string]http.HandlerFunc{"POST /v1/audio/transcriptions": func(w http.ResponseWriter, r *http.Request) {
		file, _, err := r.FormFile("file")
		var pcm []byte
		if err == nil {
			pcm, err = audio.Decode(file)
		}
		_ = json.NewEncoder(w).Encode(map[string]string{"text": fmt.Sprintf(" %s|%s|%s|%v", pcm, r.FormValue("model"), r.FormValue("prompt"), err)})
	}})
	if got, err := engine.Transcribe(t.Context(), []byte("abcd"), []string{"Nova", "hall"}); got != "abcd|small|Nova, hall|<nil>" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSpeechIsTakenAtAnyRateAndWithNoLengthInItsHeader(t *testing.T) {
	engine := serve(t, map[string]http.HandlerFunc{"POST /v1/audio/speech": func(w http.ResponseWriter, r *http.Request) {
		if got, _ := io.ReadAll(r.Body); string(got) != `{"input":"Hello.","model":"small","response_format":"wav","speed":1.5,"voice":"bella"}` {
			t.Errorf("got %s", got)
		}
		file := audio.WAV(make([]byte, 22050), 22050)
		copy(file[4:], bytes.Repeat([]byte{0xFF}, 4))
		copy(file[40:], bytes.Repeat([]byte{0xFF}, 4))
		_, _ = w.Write(file)
	}})
	var length time.Duration
	err := engine.Synthesize(t.Context(), &enginev1.SynthesizeRequest{Text: "Hello.", Voice: "bella", Settings: map[string]string{"speed": "1.5"}}, func(pcm []byte, rate int) error {
		length += audio.Duration(pcm, rate)
		return nil
	})
	if length != time.Second/2 {
		t.Errorf("got %v, %v", length, err)
	}
}

func TestAServerThatListsNoModelsAnswersOnlyForItsOwnRoute(t *testing.T) {
	engine := serve(t, map[string]http.HandlerFunc{"POST /v1/audio/transcriptions": http.NotFound})
	if _, err := engine.Describe(t.Context()); err != nil {
		t.Error(err)
	}
	engine.Speaks = true
	_, err := engine.Describe(t.Context())
	wantError(t, err, "404 Not Found for /audio/speech")
	engine.KeyFile = ""
	_, err = engine.Describe(t.Context())
	wantError(t, err, "401")
}

func TestAnAnswerOfAnotherKindIsAnError(t *testing.T) {
	engine := serve(t, map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "{}") }})
	_, err := engine.Transcribe(t.Context(), []byte("ab"), nil)
	wantError(t, err, "not JSON with a text")
	wantError(t, engine.Synthesize(t.Context(), &enginev1.SynthesizeRequest{}, nil), "not a WAV")
}

func TestSpeechIsNotSentOnAfterARedirect(t *testing.T) {
	engine := serve(t, map[string]http.HandlerFunc{
		"/v1/": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		},
		"/elsewhere": func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") },
	})
	_, err := engine.Transcribe(t.Context(), []byte("ab"), nil)
	wantError(t, err, "307")
}
