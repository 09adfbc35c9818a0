package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

const (
	// timedEvery picks the commands that are timed. Success is counted over all of them.
	timedEvery = 3
	// addressedEvery picks those that are also synthesised behind the wake word.
	addressedEvery = 6
)

// material is what every recogniser hears.
type material struct {
	commands, noise, addressed [][]byte
	texts, bias                []string
}

func readCorpus(dir string) (material, error) {
	m := material{bias: append([]string{"Nova"}, language.English().Vocabulary()...)}
	cases, err := os.ReadFile(filepath.Join(dir, "spoken.jsonl"))
	if err != nil {
		return m, err
	}
	var spoken struct{ Home, Text, Audio string }
	for decoder := json.NewDecoder(bytes.NewReader(cases)); decoder.More(); {
		if err := decoder.Decode(&spoken); err != nil {
			return m, err
		}
		if len(m.texts)%timedEvery == 0 {
			pcm, err := readSound(filepath.Join(dir, spoken.Audio))
			if err != nil {
				return m, err
			}
			m.commands = append(m.commands, pcm)
		}
		m.texts = append(m.texts, spoken.Text)
	}
	home, err := simhouse.Load(filepath.Join(dir, "homes", spoken.Home+".json"))
	if err != nil {
		return m, err
	}
	for _, area := range home.Areas {
		m.bias = append(m.bias, area.Name)
	}
	for _, entity := range home.Entities {
		m.bias = append(m.bias, entity.Name)
	}
	noises, err := os.ReadDir(filepath.Join(dir, "audio", "noise"))
	for _, file := range noises {
		pcm, err := readSound(filepath.Join(dir, "audio", "noise", file.Name()))
		if err != nil {
			return m, err
		}
		m.noise = append(m.noise, pcm[:min(len(pcm), 30*2*audio.Rate)])
	}
	return m, err
}

func readSound(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pcm, err := audio.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pcm, nil
}

// synthesise makes the addressed commands, because no recording has the wake word.
func (m *material) synthesise(ctx context.Context, voice *hosted.Engine) error {
	for i := 0; i < len(m.texts); i += addressedEvery {
		pcm, err := voice.Say(ctx, &enginev1.SynthesizeRequest{Text: "Nova, " + m.texts[i] + ".", Settings: map[string]string{"variation": "0"}})
		if err != nil {
			return err
		}
		m.addressed = append(m.addressed, pcm)
	}
	return nil
}
