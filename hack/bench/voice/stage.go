package main

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/realhass"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

const (
	// settle lets one trial's work end before the next is timed.
	settle       = 300 * time.Millisecond
	trialTimeout = 40 * time.Second
)

// stage is one Home Assistant with the corpus's house, and both assistants above it.
type stage struct {
	hass   *realhass.Instance
	events *wire.Conn
	nova   *nova
	assist *assist
}

func setUp(ctx context.Context, dir string, cases []corpus.Case) (*stage, error) {
	s := &stage{}
	var areas []string
	for _, c := range cases {
		if c.Home != cases[0].Home {
			return s, errors.New("the spoken commands must all be in one home")
		} else if !slices.Contains(areas, c.Area) {
			areas = append(areas, c.Area)
		}
	}
	home, err := cases[0].HomeFile()
	if err != nil {
		return s, err
	}
	if s.hass, err = realhass.StartWith(ctx, filepath.Join(dir, "hass"), realhass.Options{Home: home}); err != nil {
		return s, err
	}
	if s.nova, err = startNova(ctx, filepath.Join(dir, "nova"), s.hass, areas); err != nil {
		return s, err
	}
	if s.assist, err = startAssist(ctx, s.hass, s.nova.wyomingPort, areas); err != nil {
		return s, err
	}
	if s.events, err = wire.Dial(ctx, http.DefaultClient, s.hass.URL, s.hass.Token); err != nil {
		return s, err
	}
	for _, kind := range []string{"call_service", "state_changed"} {
		if _, err := s.events.Subscribe(ctx, "subscribe_events", wire.Fields{"event_type": kind}); err != nil {
			return s, err
		}
	}
	// Neither is timed on its first sentence, for which both load things.
	warmUp, err := s.nova.speak(ctx, "What time is it?")
	for _, who := range []assistant{s.nova, s.assist} {
		if err == nil {
			_, err = who.hear(ctx, areas[0], warmUp)
		}
	}
	return s, err
}

func (s *stage) close() {
	if s.nova != nil {
		_ = s.nova.Stop()
	}
	if s.hass != nil {
		s.hass.Stop()
	}
}

func (s *stage) try(ctx context.Context, who assistant, c corpus.Case) (trial, error) {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	if err := errors.Join(s.hass.Call(ctx, "described_house", "reset", wire.Fields{"setup": c.Setup}), who.prepare(ctx, c.Area, c.Given.Timers)); err != nil {
		return trial{}, err
	}
	time.Sleep(settle)
	if _, _, err := s.happened(ctx); err != nil {
		return trial{}, err
	}
	answered, err := who.hear(ctx, c.Area, c.PCM)
	if err != nil {
		return trial{}, err
	}
	time.Sleep(settle)
	called, changed, eventsErr := s.happened(ctx)
	timers, timersErr := who.timers(ctx)
	sinceSpeech := func(at time.Time) float64 {
		if at.IsZero() {
			return math.NaN()
		}
		return milliseconds(at.Sub(answered.began) - c.End())
	}
	right := outcome{answered, changed, timers}.right(c)
	return trial{answered, sinceSpeech(called), sinceSpeech(answered.firstAudio), right}, errors.Join(eventsErr, timersErr)
}

// happened returns, since it was last asked, when a device was first called and what changed.
// Turning a volume down and back up, as Nova does to listen, is neither.
func (s *stage) happened(ctx context.Context) (called time.Time, changed map[string]simhouse.State, err error) {
	changed, before := map[string]simhouse.State{}, map[string]simhouse.State{}
	ducked := map[string]bool{}
	err = s.events.Call(ctx, "ping", nil, nil)
	for err == nil && len(s.events.Events()) > 0 {
		var event struct {
			At   time.Time `json:"time_fired"`
			Data struct {
				Service  string
				EntityID string         `json:"entity_id"`
				Old      simhouse.State `json:"old_state"`
				New      simhouse.State `json:"new_state"`
			}
		}
		err = json.Unmarshal((<-s.events.Events()).Data, &event)
		switch data, id := event.Data, event.Data.EntityID; {
		case data.Service != "":
			if called.IsZero() && data.Service != "volume_set" {
				called = event.At
			}
		case isDevice(id):
			if _, seen := before[id]; !seen {
				before[id], ducked[id] = data.Old, true
			}
			changed[id], ducked[id] = data.New, ducked[id] && data.Old.Attributes[volume] != data.New.Attributes[volume]
		}
	}
	for id, onlyVolume := range ducked {
		if onlyVolume && before[id].Attributes[volume] == changed[id].Attributes[volume] {
			delete(changed, id)
		}
	}
	return called, changed, err
}

const volume = "volume_level"

// isDevice leaves out the entities by which Assist notes that it was used.
func isDevice(entityID string) bool {
	domain, _, _ := strings.Cut(entityID, ".")
	return !slices.Contains([]string{"stt", "tts", "conversation"}, domain)
}
