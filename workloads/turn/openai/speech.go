// Package openai uses servers that offer OpenAI's audio routes for recognition and synthesis.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/secrets"
)

const (
	requestTimeout = 30 * time.Second
	maxResponse    = 32 << 20
	// maxPhrases keeps a prompt within the 224 tokens that Whisper reads.
	maxPhrases = 40
	// usualVoice is one of OpenAI's own, which its imitators map to one of theirs.
	usualVoice = "alloy"
)

// Engine is such a server as a foreign.Server.
type Engine struct {
	// URL is the base, such as http://attic:8000/v1.
	URL, Model string
	// KeyFile holds the API key, and is empty where none is wanted.
	KeyFile string
	// Voice is the VoiceProfile's. The protocol lists none, so that one is taken to exist.
	Voice string
	// Speaks is true for synthesis, and false for recognition.
	Speaks bool
}

type statusError struct {
	code int
	text string
}

func (e statusError) Error() string { return e.text }

func (e Engine) call(ctx context.Context, method, path, contentType string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(e.URL, "/")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	if e.KeyFile != "" {
		key, err := secrets.Read(e.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("read its API key: %w", err)
		}
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// A redirect would take what is said in the house somewhere that no manifest names.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	// The body of a refusal is left out, as it may quote the key or the words.
	if response.StatusCode != http.StatusOK {
		return nil, statusError{response.StatusCode, fmt.Sprintf("it answers %s for %s; check its address, model, voice and API key", response.Status, path)}
	}
	return io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponse))
}

func (e Engine) route() string {
	if e.Speaks {
		return "/audio/speech"
	}
	return "/audio/transcriptions"
}

// Describe implements foreign.Server.
func (e Engine) Describe(ctx context.Context) (*enginev1.DescribeResponse, error) {
	_, err := e.call(ctx, http.MethodGet, "/models", "", nil)
	// Some servers list no models. Their one route then shows that it exists, by refusing a GET.
	if refused, is := errors.AsType[statusError](err); is && refused.code == http.StatusNotFound {
		_, err = e.call(ctx, http.MethodGet, e.route(), "", nil)
		if refused, is := errors.AsType[statusError](err); is && refused.code == http.StatusMethodNotAllowed {
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	description := &enginev1.DescribeResponse{Runtime: "openai", Model: e.URL + "/" + e.Model}
	if e.Speaks {
		description.Voices = []*enginev1.Voice{{Name: cmp.Or(e.Voice, usualVoice)}}
		description.Settings = []*enginev1.Setting{{Name: "speed", Description: "How fast it speaks.", DefaultValue: "1", Min: 0.25, Max: 4}}
	}
	return description, nil
}

// Transcribe implements foreign.Server.
func (e Engine) Transcribe(ctx context.Context, pcm []byte, phrases []string) (string, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to memory cannot fail.
	_ = form.WriteField("model", cmp.Or(e.Model, "whisper-1"))
	_ = form.WriteField("language", "en")
	_ = form.WriteField("response_format", "json")
	_ = form.WriteField("prompt", strings.Join(phrases[:min(len(phrases), maxPhrases)], ", "))
	file, _ := form.CreateFormFile("file", "speech.wav")
	_, _ = file.Write(audio.WAV(pcm, audio.Rate))
	_ = form.Close()
	answer, err := e.call(ctx, http.MethodPost, "/audio/transcriptions", form.FormDataContentType(), body.Bytes())
	if err != nil {
		return "", err
	}
	var transcript struct{ Text *string }
	if json.Unmarshal(answer, &transcript) != nil || transcript.Text == nil {
		return "", errors.New("its transcript is not JSON with a text; check its address")
	}
	return strings.TrimSpace(*transcript.Text), nil
}

// Synthesize implements foreign.Server. It asks for WAV, since servers disagree on the rate of bare samples.
func (e Engine) Synthesize(ctx context.Context, request *enginev1.SynthesizeRequest, play func(pcm []byte, rate int) error) error {
	const rate = 24000
	wanted := map[string]any{"model": cmp.Or(e.Model, "tts-1"), "input": request.GetText(), "voice": cmp.Or(request.GetVoice(), usualVoice), "response_format": "wav"}
	if text, set := request.GetSettings()["speed"]; set {
		speed, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("the setting speed is %q; give a number from 0.25 to 4", text)
		}
		wanted["speed"] = speed
	}
	body, err := json.Marshal(wanted)
	if err != nil {
		return err
	}
	file, err := e.call(ctx, http.MethodPost, "/audio/speech", "application/json", body)
	if err != nil {
		return err
	}
	pcm, err := audio.DecodeAt(bytes.NewReader(file), rate)
	if err != nil {
		return fmt.Errorf("read its speech: %w", err)
	}
	return play(pcm, rate)
}
