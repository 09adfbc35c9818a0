package search_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type library struct {
	*search.Index
	t    *testing.T
	db   *sql.DB
	file string
}

func open(t *testing.T) *library {
	l := &library{t: t, file: filepath.Join(t.TempDir(), "nova.db")}
	l.db = must(store.Open(t.Context(), l.file))
	t.Cleanup(func() { l.db.Close() })
	must(l.db.Exec(`PRAGMA synchronous = OFF`))
	l.Index = must(search.Open(t.Context(), l.db))
	return l
}

func (l *library) put(owner string, texts ...string) {
	var passages []search.Passage
	for _, text := range texts {
		passages = append(passages, search.Passage{Kind: search.Fact, Source: text, Owner: owner, Text: text})
	}
	if err := l.Put(l.t.Context(), passages...); err != nil {
		l.t.Fatal(err)
	}
}

func (l *library) first(question string) (match search.Match) {
	if found := must(l.Search(l.t.Context(), search.Query{Text: question, Owners: []string{search.Household}})); len(found) > 0 {
		return found[0]
	}
	return match
}

// run embeds until the function that it returns is called.
func (l *library) run(embedders *latest.Value[search.Embedder]) (stop func()) {
	ctx, cancel := context.WithCancel(l.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = l.Run(ctx, embedders) })
	return func() { cancel(); running.Wait() }
}

// thesaurus is a model that adds up a random direction for each word, and knows a few synonyms.
type thesaurus struct {
	mu       sync.Mutex
	name     string
	away     bool
	delay    time.Duration
	embedded []string
}

var synonyms = strings.NewReplacer("lantern", "torch", "rubbish", "bins", "glasses", "spectacles", "luggage", "suitcases")

func (m *thesaurus) set(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *thesaurus) Embed(ctx context.Context, texts []string, query bool) (string, [][]float32, error) {
	m.mu.Lock()
	name, away, delay := m.name, m.away, m.delay
	if !query {
		m.embedded = append(m.embedded, texts...)
	}
	m.mu.Unlock()
	select {
	case <-ctx.Done():
		return "", nil, ctx.Err()
	case <-time.After(delay):
	}
	if away {
		return "", nil, errors.New("away")
	}
	var vectors [][]float32
	for _, text := range texts {
		if strings.Contains(text, "poison") {
			return "", nil, search.ErrRefused
		}
		vector := make([]float32, 100)
		for word := range strings.FieldsSeq(synonyms.Replace(strings.ToLower(strings.Trim(text, ".?")))) {
			seed := fnv.New64()
			seed.Write([]byte(name + word))
			random := rand.New(rand.NewPCG(seed.Sum64(), 0))
			for i := range vector {
				vector[i] += float32(random.NormFloat64()) * float32(len(word)*len(word))
			}
		}
		vectors = append(vectors, vector)
	}
	return name, vectors, nil
}

func TestWordsFindAPassageAndSayHowSureTheyAre(t *testing.T) {
	l := open(t)
	l.put("", "The spare key is with Sam", "The garage code is 4417", "Zoë's café opens at nine", "The bins are collected on Tuesday")
	for question, want := range map[string]struct {
		has  string
		sure bool
	}{
		"Where are the spare keys?":         {"Sam", true},
		"when does zoe's CAFE open":         {"nine", true},
		"what day is the bin collection":    {"Tuesday", true},
		"what's the alarm code":             {"garage", false},
		`"garage" AND (NOT code*) NEAR - ^`: {"garage", false},
		"who painted the Mona Lisa":         {},
		"what is it":                        {},
		"\x00\xff ́":                        {},
	} {
		if got := l.first(question); !strings.Contains(got.Text, want.has) || want.has == "" && got.Text != "" || got.Sure != want.sure {
			t.Errorf("%q found %+v, want %+v", question, got, want)
		}
	}
}

func TestAFactAboutSomeoneWhoIsNotNamedComesSecond(t *testing.T) {
	l := open(t)
	l.put("", "The wifi password is purple otter", "Auntie Jo’s wifi password is 7305")
	for question, want := range map[string]string{"what's the wifi password": "otter", "what's Jo's wifi password": "7305"} {
		found := must(l.Search(t.Context(), search.Query{Text: question, Owners: []string{search.Household}}))
		if len(found) != 2 || !strings.Contains(found[0].Text, want) || !found[0].Sure || found[1].Sure {
			t.Errorf("%q found %+v, want %s first, and only that sure", question, found, want)
		}
	}
}

func TestADocumentIsSureOnlyWhereTheWordsAreTogether(t *testing.T) {
	l := open(t)
	err := l.Put(t.Context(), search.Passage{Kind: search.Document, Title: search.Titled("house/boiler manual", "Care"),
		Text: "Clean the case with a damp cloth, and never with a solvent. The gauge shows the pressure, which should be 1.5 bar. The timer is behind the lower flap, on the left."})
	for question, sure := range map[string]bool{"how do I clean the boiler": true, "how do I clean the timer's gauge": false} {
		if got := l.first(question); err != nil || got.Sure != sure || !got.Related || got.Cited() != "boiler manual" {
			t.Errorf("%q found %+v (%v), want it related, and sure to be %v", question, got, err, sure)
		}
	}
}

func TestASearchStaysInItsScopeByWordsAndByMeaning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := open(t)
		l.put("", "The torch is in the shed, on a hook behind the mower")
		query := search.Query{Text: "torch shed batteries", Owners: []string{search.Household, "kit"}}
		alone := must(l.Search(t.Context(), query))
		for i := range 300 {
			l.put("sam", fmt.Sprint("torch batteries ", i))
		}
		if got := must(l.Search(t.Context(), query)); !slices.Equal(got, alone) {
			t.Errorf("another's passages changed what is found to %+v, from %+v", got, alone)
		}
		var embedders latest.Value[search.Embedder]
		embedders.Set(&thesaurus{name: "one"})
		defer l.run(&embedders)()
		synctest.Wait()
		query.Text = "lantern"
		if got := must(l.Search(t.Context(), query)); len(got) != 1 || got[0].Owner != search.Household || !got[0].Compared {
			t.Errorf("by meaning found %+v, want the household's alone", got)
		}
		for _, narrow := range []search.Query{{Text: "torch"}, {Text: "torch", Owners: []string{"sam"}, Kinds: []search.Kind{search.Document}}} {
			if got := must(l.Search(t.Context(), narrow)); len(got) > 0 {
				t.Errorf("%+v found %+v", narrow, got)
			}
		}
	})
}

func TestChangesAreAllOrNothingAndForgottenWordsLeaveTheFile(t *testing.T) {
	l := open(t)
	l.put("", "The safe's word is xylocarp", "The shed is green")
	failure := errors.New("no")
	err := l.Update(t.Context(), func(tx *search.Tx) error {
		return errors.Join(tx.Remove(t.Context(), search.Fact, "The shed is green"), tx.Put(t.Context(), search.Passage{Kind: search.Fact, Text: "The gate is red"}), failure)
	})
	if !errors.Is(err, failure) || l.first("gate").Text != "" || l.first("shed").Text == "" {
		t.Errorf("a failed change gave %v, and left %q and %q", err, l.first("gate").Text, l.first("shed").Text)
	}
	err = errors.Join(
		l.Put(t.Context(), search.Passage{Kind: search.Fact, Source: "The shed is green", Text: "The shed is blue"}),
		l.Remove(t.Context(), search.Fact, "The safe's word is xylocarp"))
	if err != nil || l.first("green").Text != "" || l.first("shed").Text != "The shed is blue" || l.first("xylocarp").Text != "" {
		t.Errorf("replacing and removing gave %v, and left %q and %q", err, l.first("shed").Text, l.first("xylocarp").Text)
	}
	must(l.db.Exec(`INSERT INTO search_words (search_words, rank) VALUES ('integrity-check', 1); PRAGMA wal_checkpoint(TRUNCATE)`))
	if file := must(os.ReadFile(l.file)); bytes.Contains(file, []byte("ylocarp")) || !bytes.Contains(file, []byte("shed is blue")) {
		t.Error("the file has a forgotten word, or lacks one that is kept")
	}
}

func TestEmbeddingCatchesUpAfterAnOutageAChangeOfModelAndARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, model := open(t), &thesaurus{name: "one", away: true}
		var embedders latest.Value[search.Embedder]
		embedders.Set(model)
		stop := l.run(&embedders)
		for i := range 600 {
			l.put("", fmt.Sprint("Number ", i))
		}
		l.put("", "The torch is in the shed", "Some poison")
		settle := func(question, want string) {
			t.Helper()
			time.Sleep(time.Minute)
			synctest.Wait()
			if got := l.first(question).Text; got != want {
				t.Errorf("%q found %q, want %q", question, got, want)
			}
		}
		settle("lantern", "")
		settle("torch", "The torch is in the shed")
		model.set(func() { model.away = false })
		settle("lantern", "The torch is in the shed")
		if _, waiting, _ := l.Backlog(t.Context(), ""); waiting != 0 {
			t.Errorf("%d passages wait behind one that is refused", waiting)
		}

		model.set(func() { model.name = "two" })
		settle("lantern", "") // This is how the change comes to light.
		settle("lantern", "The torch is in the shed")

		stop()
		l.Index = must(search.Open(t.Context(), l.db))
		l.put("", "The suitcases are in the loft")
		model.embedded = nil
		defer l.run(&embedders)()
		settle("luggage", "The suitcases are in the loft")
		settle("lantern", "The torch is in the shed")
		if slices.Contains(model.embedded, "The torch is in the shed") {
			t.Error("a restart embedded a passage again")
		}
		for i := range 500 {
			if err := l.Remove(t.Context(), search.Fact, fmt.Sprint("Number ", i)); err != nil {
				t.Fatal(err)
			}
		}
		settle("lantern", "The torch is in the shed")

		model.set(func() { model.delay = time.Hour })
		began := time.Now()
		if got := l.first("torch"); got.Text == "" || got.Compared || time.Since(began) > time.Second {
			t.Errorf("a slow engine gave %+v after %v, want a match by words at once", got, time.Since(began))
		}
	})
}

func TestAnOpenAIServerGetsItsKeyAndMayAnswerInAnyOrder(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, `{"model":"small","data":[{"index":1,"embedding":[0,1]},{"index":0,"embedding":[1,0]}]}`)
	}))
	defer server.Close()
	engine := search.OpenAI{URL: server.URL + "/v1/"}
	if _, _, err := engine.Embed(t.Context(), []string{"a", "b"}, false); err == nil || !strings.Contains(err.Error(), "API key") {
		t.Errorf("without a key it gave %v", err)
	}
	engine.KeyFile = filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(engine.KeyFile, []byte("sesame\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if model, vectors, err := engine.Embed(t.Context(), []string{"a", "b"}, false); err != nil || model != "small" || fmt.Sprint(vectors) != "[[1 0] [0 1]]" {
		t.Errorf("got %s %v %v", model, vectors, err)
	}
}

func TestAQuoteIsTheSentenceThatBearsOnTheQuestion(t *testing.T) {
	const passage = "Pressure\nThe gauge is behind the lower flap of the boiler. The boiler's pressure should be 1.5 bar when it is cold. Call an engineer if it keeps falling.\n" +
		"How do I reset it?\nHold the blue button for five seconds.\nService interval: 12 months\n"
	for question, want := range map[string]string{
		"what should the boiler pressure be": "The boiler's pressure should be 1.5 bar when it is cold.",
		"how do I reset the thing":           "How do I reset it? Hold the blue button for five seconds.",
		"how often is it serviced":           "Service interval: 12 months",
	} {
		if got := search.Quote(passage, question); got != want {
			t.Errorf("%q gave %q, want %q", question, got, want)
		}
	}
	if got := search.Quote(strings.Repeat("léngthy ", 200), "lengthy"); len(got) > 330 || !strings.HasSuffix(got, "léngthy…") {
		t.Errorf("a long sentence gave %q", got)
	}
}

func TestAListedSynonymFindsAFactByWordsAlone(t *testing.T) {
	l := open(t)
	l.put(search.Household, "The tent is in the loft", "The wifi password is heron", "The drill is in the shed")
	for question, want := range map[string]string{"what's in the attic": "tent", "how do I join the wi-fi": "heron"} {
		found := must(l.Search(t.Context(), search.Query{Text: question, Owners: []string{search.Household}, Synonyms: true}))
		if len(found) != 1 || !strings.Contains(found[0].Text, want) || l.first(question).Text != "" {
			t.Errorf("%q found %v, want the %s, and only with synonyms", question, found, want)
		}
	}
}
