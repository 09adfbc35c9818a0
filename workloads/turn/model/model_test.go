package model

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"nova.home.arpa/nova/workloads/turn/plan"
)

func TestMarkupSplitAcrossChunksIsNeverSpoken(t *testing.T) {
	server := streaming(answerOpening+"*", "*Bins*", "* go out Tuesday 🗑", "\uFE0F", `"}`)
	if got := spoken(server.interpret(t, "when is bin day")); got != "Bins go out Tuesday" {
		t.Errorf("got %q, want the four words", got)
	}
}

func TestAnswersAreCutIntoSpeakableSentences(t *testing.T) {
	for text, want := range map[string]string{
		"It is 21.5 °C. **Lovely!** Isn't it?":                                     "It is 21.5 °C.|Lovely!|Isn't it?",
		"Ask Dr. Lee, e.g. at 9 a.m. tomorrow. 👍🏽 Or J. Smith 🇳🇿.":                 "Ask Dr. Lee, e.g. at 9 a.m. tomorrow.|Or J. Smith.",
		"## Steps\n\n1. Boil water.\n- Add `salt` 👩‍🍳\n---\n":                      "Steps|Boil water.|Add salt",
		"See [the guide](https://example.com/a) or https://www.example.org/b?c=d.": "See the guide or example.org.",
		"<b>Six</b> is 2 * 3, and 2 < 3 > 1.":                                      "Six is 2 times 3, and 2 < 3 > 1.",
		"```go\nsnake_case\n```":                                                   "snake case",
		"She said \"café\". It costs £3 in 東京.":                                    "She said \"café\".|It costs £3 in 東京.",
		"Put it in the oven. Set it aside. The door is locked.":                    "Put it in the oven.|Set it aside.|The door is locked.",
		"Turning off lights saves energy.":                                         "Turning off lights saves energy.",
	} {
		if got := spoken(answering(text).interpret(t, "tell me")); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRepliesAreReadInAnySpelling(t *testing.T) {
	for _, reply := range []string{
		`{"say":"Caf\u00e9 \ud83d\ude00"}`,
		"{\n  \"say\" :\n \"Caf\\u00e9 \\ud83d\\ude00\"}",
	} {
		if got := spoken(streaming(strings.Split(reply, "")...).interpret(t, "tell me")); got != "Café" {
			t.Errorf("%q: got %q, want Café", reply, got)
		}
	}
}

func TestModelCannotDeclareSuccess(t *testing.T) {
	for _, claim := range []string{
		"I’ve turned off the lamp.", "Done!", "Okay, dimming the lights.", "Turning on the desk lamp.", "I'll remind you at six.",
		"The door has been locked.", "The heating is now on.", "Timer set for five minutes.", "I have added milk.", "Switched it off.",
	} {
		if got := spoken(answering("Sure. "+claim+" Enjoy.").interpret(t, "do it")); got != "Sure.|"+sayNothingDone {
			t.Errorf("%q: got %q", claim, got)
		}
	}
	acted := streaming(`{"act":[{"device":"light.desk","set":"power","to":"off"}],"say":"All off!"}`).interpret(t, "do it")
	if len(acted.Steps) != 1 || acted.Answer != nil {
		t.Errorf("got %s, want the action without the model's words", acted.Summary())
	}
}

func TestBabbleIsCutShort(t *testing.T) {
	action := `{"device":"light.desk","set":"power","to":"off"}`
	for name, c := range map[string]struct {
		server *script
		want   string
	}{
		"not JSON":          {streaming("Certainly! Here is", hang), sayGarbled},
		"unknown kind":      {streaming(`{"dance":"Hi."}`), sayGarbled},
		"no actions":        {streaming(`{"act":[]}`), sayGarbled},
		"cut in an action":  {streaming(`{"act":[` + action + `,{"dev`), sayGarbled},
		"five actions":      {streaming(`{"act":[` + strings.Repeat(action+",", 4) + action + `]}`), sayGarbled},
		"nothing to say":    {answering("🙂"), sayGarbled},
		"endless sentence":  {streaming(answerOpening+strings.Repeat("and so ", 200), hang), sayGarbled},
		"cut in a sentence": {streaming(answerOpening + "One. Two is"), "One.|" + sayBrokeOff},
		"loop":              {streaming(answerOpening+strings.Repeat("Yes. No. ", 9), hang), "Yes.|No."},
		"lecture":           {streaming(answerOpening+"a1. a2. a3. a4. a5. a6. a7. a8. a9. ", hang), "a1.|a2.|a3.|a4.|a5.|a6.|a7.|a8."},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			result := c.server.interpret(t, "tell me")
			got := spoken(result)
			<-c.server.hungUp
			if got != c.want || len(result.Steps) > 0 || time.Since(start) > 0 {
				t.Errorf("%s: got %q and %s after %v, want %q at once", name, got, result.Summary(), time.Since(start), c.want)
			}
		})
	}
}

func TestSlowModelIsGivenUpOnAtTheDeadline(t *testing.T) {
	trickle := streaming(strings.Split(answerOpening+strings.Repeat(" ", 100), "")...)
	trickle.pause = 100 * time.Millisecond
	for server, want := range map[*script]string{
		streaming(hang): saySlow, trickle: saySlow, streaming(answerOpening+"One. ", hang): "One.|" + sayBrokeOff,
	} {
		synctest.Test(t, func(t *testing.T) {
			server.hungUp = make(chan struct{})
			start := time.Now()
			got := spoken(server.interpret(t, "tell me"))
			<-server.hungUp
			if got != want || time.Since(start) != DefaultDeadline {
				t.Errorf("got %q after %v, want %q at the deadline", got, time.Since(start), want)
			}
		})
	}
}

func TestFirstSentenceComesEarlyAndSpeakingCostsTheModelNoTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := streaming(answerOpening+"One. ", "Two. ", `Three."}`)
		server.pause = 5 * time.Second
		start := time.Now()
		result := server.interpret(t, "count")
		if waited := time.Since(start); waited != server.pause {
			t.Errorf("waited %v for the first sentence, want %v", waited, server.pause)
		}
		var got []string
		for sentence := range result.Answer {
			got = append(got, sentence)
			time.Sleep(2 * DefaultDeadline)
		}
		if strings.Join(got, " ") != "One. Two. Three." {
			t.Errorf("got %q, want all three", got)
		}
	})
}

func TestInterruptionHangsUpInSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := streaming(answerOpening+"One. ", hang)
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, interrupt)
		start := time.Now()
		got := spoken(server.client().Interpret(ctx, inStudy("count")))
		<-server.hungUp
		if got != "One." || time.Since(start) != time.Second {
			t.Errorf("got %q after %v, want one sentence and an end at the interruption", got, time.Since(start))
		}
	})
}

func TestWithoutAModelThePlanIsZero(t *testing.T) {
	request := inStudy("tell me")
	request.Settings.Engines[0].Active = false
	if got := New("").Interpret(t.Context(), request); got.Understood() || got.Tier != "" || Available(request.Settings) {
		t.Errorf("got %+v, want the zero plan", got)
	}
}

func TestServersAreTriedInOrderWithTheKey(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Model string }
		switch {
		case strings.HasPrefix(r.URL.Path, "/loading/"):
			w.WriteHeader(http.StatusServiceUnavailable)
		case strings.HasPrefix(r.URL.Path, "/moved/"):
			http.Redirect(w, r, "/v1/chat/completions", http.StatusTemporaryRedirect)
		case r.Header.Get("Authorization") != "Bearer sesame":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/v1/chat/completions" && json.NewDecoder(r.Body).Decode(&body) == nil:
			writeChunk(w, answerOpening+body.Model+`"}`)
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	defer server.Close()
	secrets := t.TempDir()
	if err := os.WriteFile(filepath.Join(secrets, "key"), []byte("\uFEFFsesame\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}

	for _, c := range []struct {
		paths        []string
		secret, want string
	}{
		{[]string{"/loading", "/v1/"}, "key", "qwen"},
		{[]string{"/loading"}, "key", sayUnreachable},
		{nil, "key", sayUnreachable},
		{[]string{"/v1"}, "absent", sayUnreachable},
		{[]string{"/v1"}, "", sayRefused},
		{[]string{"/moved"}, "key", sayRefused},
	} {
		request := inStudy("who are you")
		engine := request.Settings.Engines[0]
		engine.Model, engine.Secret, engine.Addresses = "qwen", c.secret, nil
		for _, path := range c.paths {
			engine.Addresses = append(engine.Addresses, server.URL+path)
		}
		if got := New(secrets).Interpret(t.Context(), request); spoken(got) != c.want || got.Tier != plan.TierModel {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
