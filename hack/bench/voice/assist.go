package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/test/e2e/realhass"
)

// assist is Home Assistant's own pipeline at its defaults, with Nova's engines through Wyoming.
type assist struct {
	hass     *realhass.Instance
	pipeline string
	// satellites has a device's id for each area.
	satellites map[string]string
}

func startAssist(ctx context.Context, hass *realhass.Instance, wyomingPort int, areas []string) (*assist, error) {
	a := &assist{hass: hass, satellites: map[string]string{}}
	entry, err := hass.Integrate(ctx, "wyoming", realhass.Fields{"host": "127.0.0.1", "port": wyomingPort})
	if err != nil {
		return nil, err
	}
	for _, entityID := range []string{"stt.nova", "tts.nova"} {
		if _, err := backoff.Retry(ctx, func() (realhass.State, error) { return hass.State(ctx, entityID) }, backoff.WithMaxElapsedTime(time.Minute)); err != nil {
			return nil, err
		}
	}
	var speech struct {
		Provider struct {
			Languages []string `json:"supported_languages"`
		}
	}
	if err := hass.Command(ctx, "tts/engine/get", realhass.Fields{"engine_id": "tts.nova"}, &speech); err != nil {
		return nil, err
	}
	var pipeline struct{ ID string }
	err = hass.Command(ctx, "assist_pipeline/pipeline/create", realhass.Fields{
		"name": "Compared", "language": "en", "conversation_engine": "conversation.home_assistant", "conversation_language": "en",
		"stt_engine": "stt.nova", "stt_language": "en", "tts_engine": "tts.nova", "tts_language": speech.Provider.Languages[0], "tts_voice": nil,
		"wake_word_entity": nil, "wake_word_id": nil,
	}, &pipeline)
	a.pipeline = pipeline.ID
	for _, area := range areas {
		var made struct{ Device string }
		err = errors.Join(err, a.ask(ctx, "satellite", realhass.Fields{"entry": entry, "area": area}, &made))
		a.satellites[area] = made.Device
	}
	return a, err
}

func (a *assist) name() string { return "assist" }

func (a *assist) ask(ctx context.Context, service string, data realhass.Fields, response any) error {
	fields := realhass.Fields{"domain": "described_house", "service": service, "service_data": data, "return_response": true}
	return a.hass.Command(ctx, "call_service", fields, &struct{ Response any }{response})
}

func (a *assist) timers(ctx context.Context) ([]timer, error) {
	var response struct{ Timers []timer }
	err := a.ask(ctx, "timers", realhass.Fields{}, &response)
	return response.Timers, err
}

// prepare finds no timers running: resetting the house has cancelled them.
func (a *assist) prepare(ctx context.Context, area string, given []corpus.GivenTimer) (err error) {
	for _, text := range toSetUp(given) {
		err = errors.Join(err, a.hass.Command(ctx, "conversation/process", realhass.Fields{"text": text, "device_id": a.satellites[area]}, nil))
	}
	return err
}

func toSetUp(given []corpus.GivenTimer) (sentences []string) {
	for _, t := range given {
		if sentences = append(sentences, fmt.Sprintf("set a timer for %d minutes", t.Seconds/60)); t.Paused {
			sentences = append(sentences, fmt.Sprintf("pause the %d minute timer", t.Seconds/60))
		}
	}
	return sentences
}

// pipelineMessage has what is needed of every message of a run.
type pipelineMessage struct {
	Error json.RawMessage
	Event struct {
		Type string
		Data struct {
			Runner struct {
				Handler byte `json:"stt_binary_handler_id"`
			} `json:"runner_data"`
			Heard  struct{ Text string } `json:"stt_output"`
			Sound  struct{ URL string }  `json:"tts_output"`
			Intent struct {
				Response struct {
					Type   string `json:"response_type"`
					Speech struct{ Plain struct{ Speech string } }
				}
			} `json:"intent_output"`
		}
	}
}

func (a *assist) hear(ctx context.Context, area string, pcm []byte) (answered answer, err error) {
	socket, _, err := websocket.Dial(ctx, a.hass.URL+"/api/websocket", nil) //nolint:bodyclose // The library closes it.
	if err != nil {
		return answered, err
	}
	defer socket.CloseNow() //nolint:errcheck // The run is over.
	listening, stop := context.WithCancel(ctx)
	defer stop()
	err = errors.Join(
		wsjson.Write(ctx, socket, realhass.Fields{"type": "auth", "access_token": a.hass.Token}),
		wsjson.Write(ctx, socket, realhass.Fields{
			"id": 1, "type": "assist_pipeline/run", "start_stage": "stt", "end_stage": "tts",
			"input": realhass.Fields{"sample_rate": audio.Rate}, "pipeline": a.pipeline, "device_id": a.satellites[area],
		}))
	for err == nil {
		var message pipelineMessage
		if err = wsjson.Read(ctx, socket, &message); message.Error != nil {
			return answered, fmt.Errorf("the pipeline did not start: %s", message.Error)
		}
		switch data := message.Event.Data; message.Event.Type {
		case "run-start":
			answered.began = time.Now()
			go stream(listening, answered.began, pcm, func(frame []byte, _ time.Time) error {
				return socket.Write(ctx, websocket.MessageBinary, append([]byte{data.Runner.Handler}, frame...))
			})
		case "stt-end":
			stop()
			answered.heard = strings.TrimSpace(data.Heard.Text)
		case "intent-end":
			answered.reply, answered.understood = data.Intent.Response.Speech.Plain.Speech, data.Intent.Response.Type != "error"
		case "tts-end":
			answered.firstAudio, err = a.fetch(ctx, data.Sound.URL)
		case "run-end":
			return answered, nil
		}
	}
	return answered, err
}

// fetch returns when a reply's first byte came.
func (a *assist) fetch(ctx context.Context, path string) (time.Time, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.hass.URL+path, nil)
	if err != nil {
		return time.Time{}, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return time.Time{}, err
	}
	defer response.Body.Close()
	if _, err := io.CopyN(io.Discard, response.Body, 1); err != nil || response.StatusCode != http.StatusOK {
		return time.Time{}, errors.Join(fmt.Errorf("fetch the reply: %s", response.Status), err)
	}
	first := time.Now()
	_, err = io.Copy(io.Discard, response.Body)
	return first, err
}
