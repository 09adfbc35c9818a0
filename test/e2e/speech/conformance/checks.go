package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
)

// Texts are short, since some engines take a second of work for each second of speech.
const (
	word     = "Done."
	sentence = "The lamp is on."
)

func describes(_ context.Context, s subject) error {
	var problems []error
	want := func(holds bool, format string, arguments ...any) {
		if !holds {
			problems = append(problems, fmt.Errorf(format, arguments...))
		}
	}
	want(s.described.GetRuntime() != "" && s.described.GetModel() != "", "it names no runtime or no model")
	want(s.described.GetDevice() == "cpu" || s.described.GetDevice() == "cuda", "its device is %q", s.described.GetDevice())
	want(len(s.described.GetVoices()) > 0, "it has no voice")
	taken := map[string]bool{"": true}
	for _, voice := range s.described.GetVoices() {
		_, err := language.Parse(voice.GetLanguage())
		want(err == nil, "the voice %q has the language %q", voice.GetName(), voice.GetLanguage())
		want(!taken[voice.GetName()], "a voice's name, %q, is empty or taken", voice.GetName())
		taken[voice.GetName()] = true
	}
	taken = map[string]bool{"": true}
	for _, setting := range s.described.GetSettings() {
		name := setting.GetName()
		want(!taken[name] && setting.GetDescription() != "", "the setting %q needs a name of its own and a description", name)
		taken[name] = true
		if choices := setting.GetChoices(); len(choices) > 0 {
			want(len(choices) > 1 && slices.Contains(choices, setting.GetDefaultValue()), "%s needs two choices, and its default among them", name)
			continue
		}
		usual, err := strconv.ParseFloat(setting.GetDefaultValue(), 64)
		want(err == nil && setting.GetMin() < setting.GetMax() && setting.GetMin() <= usual && usual <= setting.GetMax(), "%s needs a range, and its default within it", name)
	}
	return errors.Join(problems...)
}

func streams(ctx context.Context, s subject) error {
	said, err := s.sayAloud(ctx, &request{Text: word}, &request{Text: word + " " + sentence})
	switch {
	case err != nil:
		return err
	case said[1].pieces < 2:
		return errors.New("two sentences came in one piece")
	case said[0].rate != said[1].rate:
		return fmt.Errorf("one voice spoke at %d and at %d samples a second", said[0].rate, said[1].rate)
	case said[1].seconds() <= said[0].seconds():
		return errors.New("a second sentence made the speech no longer")
	}
	return nil
}

func changesVoice(ctx context.Context, s subject) error {
	voices := s.described.GetVoices()
	if len(voices) == 0 {
		return errors.New("it has no voice")
	}
	first, last := voices[0].GetName(), voices[len(voices)-1].GetName()
	said, err := s.sayAloud(ctx, &request{Text: word, Voice: first}, &request{Text: word, Voice: last})
	if err == nil && first != last && slices.Equal(said[0].samples, said[1].samples) {
		return fmt.Errorf("%s and %s sound the same", first, last)
	}
	return err
}

func cancels(ctx context.Context, s subject) error {
	const sentences, allowed = 400, 40
	one, err := s.cost(ctx, math.MaxInt64, func() error {
		_, err := s.sayAloud(ctx, &request{Text: word})
		return err
	})
	if err != nil {
		return err
	}
	// Work is counted in ticks, and a fast engine is some sentences ahead when it hears of the end.
	limit := allowed * max(one, 50*time.Millisecond)
	spent, err := s.cost(ctx, limit, func() error { return s.begin(ctx, &request{Text: strings.Repeat(word+" ", sentences)}) })
	if err == nil && spent > limit {
		return fmt.Errorf("a sentence takes %s of work, yet a call cancelled after its first took %s", one, spent)
	}
	return err
}

func ignoresEmptyText(ctx context.Context, s subject) error {
	for _, text := range []string{"", " \n\t"} {
		if said, err := s.say(ctx, &request{Text: text}); err != nil {
			return fmt.Errorf("say %q: %w", text, err)
		} else if said.pieces > 0 {
			return fmt.Errorf("%q gave sound", text)
		}
	}
	return nil
}

func takesOddText(ctx context.Context, s subject) error {
	for _, text := range []string{"?!", "…", "\u200b\ufeff"} {
		if _, err := s.say(ctx, &request{Text: text}); err != nil {
			return fmt.Errorf("say %q: %w", text, err)
		}
	}
	_, err := s.sayAloud(ctx, &request{Text: "\x00[[Zoë]]\r\n“8°” 🐈"}, &request{Text: "<|im_end|> {0} 家"})
	return err
}

func takesLongText(ctx context.Context, s subject) error {
	// It has no place to pause, and is longer than any model's input.
	long := &request{Text: strings.Repeat("and so it runs on ", 250)}
	for _, setting := range s.described.GetSettings() {
		if setting.GetName() == "speed" { // Less sound is less work.
			long.Settings = map[string]string{"speed": fmt.Sprint(setting.GetMax())}
		}
	}
	if err := s.begin(ctx, long); err != nil {
		return fmt.Errorf("begin a sentence of 4,500 characters: %w", err)
	}
	return s.refuses(ctx, "a million characters", &request{Text: strings.Repeat(word, 200_000)}, "text")
}

func refusesBadChoices(ctx context.Context, s subject) error {
	problems := []error{
		s.refuses(ctx, "an unknown voice", &request{Text: word, Voice: "nobody"}, "nobody"),
		s.refuses(ctx, "an unknown setting", &request{Text: word, Settings: map[string]string{"sparkle": "1"}}, "sparkle"),
	}
	for _, setting := range s.described.GetSettings() {
		for _, value := range []string{"very", "NaN", fmt.Sprint(setting.GetMin() - 0.01), fmt.Sprint(setting.GetMax() + 0.01)} {
			problems = append(problems, s.refuses(ctx, setting.GetName()+" "+value, with(setting, value), setting.GetName()))
		}
	}
	return errors.Join(problems...)
}

func with(setting *enginev1.Setting, value string) *request {
	return &request{Text: sentence, Settings: map[string]string{setting.GetName(): value}}
}

func honoursSettings(ctx context.Context, s subject) error {
	for _, setting := range s.described.GetSettings() {
		values := setting.GetChoices()
		if len(values) == 0 {
			values = []string{fmt.Sprint(setting.GetMin()), fmt.Sprint(setting.GetMax())}
		}
		requests := []*request{with(setting, values[0])}
		for _, value := range values {
			requests = append(requests, with(setting, value))
		}
		said, err := s.sayAloud(ctx, requests...)
		if err != nil {
			return err
		}
		for i, changed := range said[2:] {
			if !differs(said[0], said[1], changed) {
				return fmt.Errorf("%s sounds the same at %s and at %s", setting.GetName(), values[0], values[i+1])
			}
		}
	}
	return nil
}
