package search

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// rankOffset is the constant of reciprocal rank fusion. It is small because only the first few
// matches are used: with the customary 60, whatever is middling in both lists beats the best of either.
const rankOffset = 2

type candidate struct {
	id    int64
	score float64
}

// podium keeps the best candidates in order. Of two that score the same, the newer comes first.
type podium struct {
	size   int
	ranked []candidate
}

func (p *podium) offer(id int64, score float64) {
	if len(p.ranked) == p.size && score < p.ranked[p.size-1].score {
		return
	}
	offered := candidate{id, score}
	at, _ := slices.BinarySearchFunc(p.ranked, offered, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id))
	})
	p.ranked = slices.Insert(p.ranked, at, offered)
	p.ranked = p.ranked[:min(len(p.ranked), p.size)]
}

// Search returns the best matches first. While the embedding engine is absent, away or slow, it
// goes by words alone.
func (x *Index) Search(ctx context.Context, query Query) ([]Match, error) {
	if passages, _, err := x.Backlog(ctx, query.Owners...); err != nil || passages == 0 {
		return nil, err
	}
	m := x.model.Now()
	var vector []float32
	var near []candidate
	var embedding sync.WaitGroup
	embedding.Go(func() {
		if vector = x.embedQuery(ctx, m, query.Text); vector != nil {
			near = x.catalogue.nearBySigns(query, m.name, vector)
		}
	})
	asked := terms(query.Text)
	postings, err := x.postings(ctx, asked, synonyms(query))
	byWords := x.catalogue.rankByWords(query, postings)
	if embedding.Wait(); err != nil {
		return nil, err
	}
	var cosines map[int64]float64
	if vector != nil {
		if cosines, err = x.cosines(ctx, m.name, vector, append(near, byWords.best...)); err != nil {
			return nil, err
		}
	}
	best := fuse(byWords.best, x.catalogue.rankByMeaning(query, m, cosines), cosines, min(cmp.Or(max(query.Limit, 0), 5), MaxLimit))
	found, err := readPassages(ctx, x.db, `id IN (SELECT value FROM json_each(?))`, idList(best))
	var matches []Match
	for _, c := range best {
		// It may have been removed meanwhile.
		if at := slices.IndexFunc(found, func(p stored) bool { return p.id == c.id }); at >= 0 {
			match := Match{Passage: found[at].Passage, Score: c.score, Coverage: byWords.coverage(c.id, func(int) bool { return true })}
			together := match.Coverage
			if match.Kind == Document && together > 0 {
				// Words that are strewn over a passage prove little, and only its quote is said.
				quote := match.Title + " " + Quote(match.Text, query.Text)
				together = byWords.coverage(c.id, func(term int) bool { return hasWord(quote, asked[term]) })
			}
			if value, compared := cosines[c.id]; compared {
				match.Compared, match.Closeness = true, m.closeness(value)
			}
			match = judged(match, together)
			match.Sure = match.Sure && !strays(query, match.Passage)
			matches = append(matches, match)
		}
	}
	return matches, err
}

func fuse(byWords, byMeaning []candidate, cosines map[int64]float64, limit int) []candidate {
	scores := map[int64]float64{}
	for rank, c := range byMeaning {
		scores[c.id] += 1 / float64(rankOffset+rank+1)
	}
	for rank, c := range byWords {
		share := 1 / float64(rankOffset+rank+1)
		// A passage that waits for its vector is not behind for that.
		if _, compared := cosines[c.id]; !compared && len(cosines) > 0 {
			share *= 2
		}
		scores[c.id] += share
	}
	best := podium{size: limit}
	for id, score := range scores {
		best.offer(id, score)
	}
	return best.ranked
}

// judged weighs a match's evidence. One word in two is what "the garage code" shares with "the alarm code".
func judged(m Match, together float64) Match {
	m.Sure = together >= 0.6
	if m.Compared {
		m.Sure = together >= 0.99 || together >= 0.6 && m.Closeness >= 0.65 || m.Closeness >= 0.9
	}
	m.Related = m.Sure || m.Coverage >= 0.6 || m.Coverage >= 0.3 && (!m.Compared || m.Closeness >= 0.4) || m.Closeness >= 0.5
	return m
}
