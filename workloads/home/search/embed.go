package search

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/telemetry"
)

const (
	// queryPatience is how long a search waits for its query's vector.
	queryPatience = 300 * time.Millisecond
	batchPatience = 2 * time.Minute
	retryEvery    = 2 * time.Second
	// A batch is small, since a query may have to wait behind it.
	batchPassages, batchBytes = 64, 4096
	// maxTextBytes is more than a model reads.
	maxTextBytes  = 2048
	maxDimensions = 8192
)

// Embedder turns texts into vectors. Some models read a query otherwise than a passage. The name
// that it returns is the model's: vectors under different names are never compared.
type Embedder interface {
	Embed(ctx context.Context, texts []string, query bool) (model string, vectors [][]float32, err error)
}

// ErrRefused is an Embedder's answer to texts that it will never take.
var ErrRefused = errors.New("the embedding engine refuses the text")

// model is an embedder that has answered.
type model struct {
	Embedder
	name       string
	dimensions int
	// unrelated and answering are its usual cosines between a question and a text.
	unrelated, answering float64
}

// Each model has a range of its own, so these pairs find it.
var (
	gaugeQuestions = []string{
		"When is the bridge closed?", "Where did I leave my spectacles?", "Who mends our roof?", "Which instrument does Ada play?",
		"How do I switch the sauna on?", "When does the museum pass run out?", "How tall is Tom?", "How long should rice cook?",
	}
	gaugeAnswers = []string{
		"The bridge shuts on Sundays.", "My spectacles are on the piano.", "Our roofer is called Pat.", "Ada is learning the oboe.",
		"The sauna starts with the red dial.", "The museum membership is renewed in May.", "Tom's height is five foot two.", "Simmer basmati rice for twelve minutes.",
	}
)

func gauge(ctx context.Context, embedder Embedder) (*model, error) {
	ctx, cancel := context.WithTimeout(ctx, batchPatience)
	defer cancel()
	name, answers, err := embedder.Embed(ctx, gaugeAnswers, false)
	if err != nil {
		return nil, err
	}
	if len(answers) != len(gaugeAnswers) || len(answers[0]) == 0 || len(answers[0]) > maxDimensions {
		return nil, fmt.Errorf("the embedding engine gave no vector of 1 to %d numbers for each text", maxDimensions)
	}
	m := &model{Embedder: embedder, name: name, dimensions: len(answers[0])}
	questions, err := m.embed(ctx, gaugeQuestions, true)
	if err = errors.Join(err, m.check(name, answers, len(answers))); err != nil {
		return nil, err
	}
	count := float64(len(answers))
	for i, question := range questions {
		for j, answer := range answers {
			if value := cosine(question, quantise(answer)); i == j {
				m.answering += value / count
			} else {
				m.unrelated += value / count / (count - 1)
			}
		}
	}
	if m.answering <= m.unrelated {
		return nil, errors.New("the engine's vectors do not tell an answer from any other text; give it an embedding model")
	}
	return m, nil
}

func (m *model) closeness(cosine float64) float64 {
	return (cosine - m.unrelated) / (m.answering - m.unrelated)
}

func (m *model) embed(ctx context.Context, texts []string, query bool) ([][]float32, error) {
	ctx, called := telemetry.EngineCall(ctx, v1.RoleEmbedding)
	name, vectors, err := m.Embed(ctx, texts, query)
	called(err)
	if err != nil {
		return nil, err
	}
	return vectors, m.check(name, vectors, len(texts))
}

func (m *model) check(name string, vectors [][]float32, count int) error {
	if name != m.name {
		return fmt.Errorf("the embedding model has changed from %s to %s", m.name, name)
	}
	if len(vectors) != count || slices.ContainsFunc(vectors, func(vector []float32) bool {
		return len(vector) != m.dimensions || slices.ContainsFunc(vector, func(v float32) bool { return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) })
	}) {
		return fmt.Errorf("the embedding engine gave no vector of %d numbers for each text", m.dimensions)
	}
	return nil
}

func clipped(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
}

// embedQuery returns nil when there is no vector in time.
func (x *Index) embedQuery(ctx context.Context, m *model, text string) []float32 {
	if m == nil || strings.TrimSpace(text) == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	vectors, err := m.embed(ctx, []string{clipped(text)}, true)
	if err != nil {
		if ctx.Err() == nil {
			wake(x.doubted)
		}
		return nil
	}
	return vectors[0]
}

// Meaning says whether searches compare meanings now.
func (x *Index) Meaning() bool { return x.model.Now() != nil }

// Run gives every passage a vector from the current embedder, which may be nil, until ctx ends. It
// takes up whatever an outage, a restart or a change of model has left.
func (x *Index) Run(ctx context.Context, embedders *latest.Value[Embedder]) error {
	// The first search then has nothing to wait for. If this fails, that search says why.
	_ = x.load(ctx)
	for ctx.Err() == nil {
		embedder, changed := embedders.Get()
		current, cancel := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			x.keepEmbedding(current, embedder)
		}()
		select {
		case <-ctx.Done():
		case <-changed:
		}
		cancel()
		<-done
	}
	return nil
}

func (x *Index) keepEmbedding(ctx context.Context, embedder Embedder) {
	if embedder == nil {
		x.catalogue.apply(func(c *catalogue) { c.reset(0) })
		return
	}
	for told := ""; ; {
		err := x.embedAll(ctx, embedder)
		if x.model.Set(nil); ctx.Err() != nil {
			return
		}
		if err.Error() != told {
			told = err.Error()
			slog.Info("searching by words alone until the embedding engine answers", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(retryEvery):
		}
	}
}

// embedAll returns only with the reason that it cannot go on.
func (x *Index) embedAll(ctx context.Context, embedder Embedder) error {
	m, err := gauge(ctx, embedder)
	if err == nil {
		err = x.loadSigns(ctx, m)
	}
	if err != nil {
		return err
	}
	x.model.Set(m)
	for {
		waiting := x.catalogue.unembedded()
		if len(waiting) > 0 {
			if err := x.embedSome(ctx, m, waiting); err != nil {
				return err
			}
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-x.unembedded:
		case <-x.doubted:
			if _, err := m.embedSoon(ctx, gaugeAnswers[:1]); err != nil {
				return err
			}
		}
	}
}

func (m *model) embedSoon(ctx context.Context, texts []string) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, batchPatience)
	defer cancel()
	return m.embed(ctx, texts, false)
}

// unembedded picks the next batch. The newest come first, so that a fact does not wait for a library.
func (c *catalogue) unembedded() (batch []candidate) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for at, size := len(c.entries)-1, 0; at >= 0 && len(batch) < batchPassages && size < batchBytes; at-- {
		if e := c.entries[at]; !e.embedded && !e.removed {
			batch, size = append(batch, candidate{id: e.id}), size+int(e.length)
		}
	}
	return batch
}

func (x *Index) embedSome(ctx context.Context, m *model, batch []candidate) error {
	passages, err := readPassages(ctx, x.db, `id IN (SELECT value FROM json_each(?))`, idList(batch))
	if err != nil {
		return err
	}
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = clipped(strings.TrimSpace(p.Title + "\n" + p.Text))
	}
	vectors, err := m.embedEach(ctx, texts)
	if err != nil {
		return err
	}
	return x.Update(ctx, func(tx *Tx) error {
		for i, p := range passages {
			quantised := quantise(vectors[i])
			if _, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO search_vectors (id, model, vector) SELECT id, ?, ? FROM search_passages WHERE id = ?`, m.name, quantised, p.id); err != nil {
				return fmt.Errorf("store a vector: %w", err)
			}
			tx.committed = append(tx.committed, func(c *catalogue) { c.embed(p.id, signsOf(quantised)) })
		}
		return nil
	})
}

// embedEach keeps one text that a server refuses from holding up the rest. It is most often too long
// for the model, so its beginning is tried.
func (m *model) embedEach(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	vectors, err := m.embedSoon(ctx, texts)
	switch half := len(texts) / 2; {
	case !errors.Is(err, ErrRefused):
		return vectors, err
	case half > 0:
		first, err := m.embedEach(ctx, texts[:half])
		if err != nil {
			return nil, err
		}
		second, err := m.embedEach(ctx, texts[half:])
		return append(first, second...), err
	case len(texts[0]) > 64:
		return m.embedEach(ctx, []string{strings.ToValidUTF8(texts[0][:len(texts[0])/2], "")})
	default:
		// A server that refuses everything is away. Otherwise this text has no meaning to compare.
		_, err := m.embedSoon(ctx, gaugeAnswers[:1])
		return [][]float32{make([]float32, m.dimensions)}, err
	}
}
