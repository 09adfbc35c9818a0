package search

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nova.home.arpa/nova/internal/fact"
)

const (
	// maxTerms bounds the work that a long text asks for.
	maxTerms = 24
	// These are BM25's usual constants. A passage is short, so a word counts once however often it comes.
	saturation, lengthWeight = 1.2, 0.75
)

// fillers carry a question's grammar, and nothing of what it is about.
const fillers = ` a about again all also am an and any anyone anything are aren as at be been being but by can could d did didn do does doesn don
 find for from get go goes going got had has have he her here hers him his how i if in into is isn it its just know let ll long m many me might mine much must my
 need of often ok okay on or our ours please re really remember remind s say says shall she should so some stuff t tell than that the their theirs them then there
 thing these they this those to up us ve was wasn we were what whats when where which who whom whose why will with would you your yours `

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

// terms are the words of a query that say what it is about.
func terms(text string) []string {
	var telling []string
	for _, word := range words(text) {
		if !isFiller(word) && !slices.Contains(telling, word) && len(telling) < maxTerms {
			telling = append(telling, word)
		}
	}
	return telling
}

func isFiller(word string) bool {
	return strings.Contains(fillers, " "+word+" ") || strings.Contains(fillers, " "+word+"\n")
}

// synonyms has the words that stand for a query's in the titles of facts: "loft" for "attic".
func synonyms(query Query) map[string]string {
	if !query.Synonyms {
		return nil
	}
	return fact.English().Synonyms(clipped(query.Text))
}

// postings lists, for each term, the passages that have it. FTS5's own ranking would read every one
// of them, and take its statistics from other people's passages too.
func (x *Index) postings(ctx context.Context, terms []string, synonyms map[string]string) ([]string, error) {
	lists := make([]string, len(terms))
	for i, term := range terms {
		wanted := `"` + term + `"`
		if other := synonyms[term]; other != "" {
			wanted += ` OR "` + other + `"`
		}
		err := each(ctx, x.db, `SELECT coalesce(group_concat(rowid), '') FROM search_words WHERE search_words MATCH ?`, []any{wanted}, []any{&lists[i]}, func() {})
		if err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// wordRanking is the passages in scope that share a word with the query.
type wordRanking struct {
	best []candidate
	// having lists the passages with each term, in order of id, and shares says what the term weighs.
	having [][]int64
	shares []float64
}

func (c *catalogue) rankByWords(query Query, postings []string) (ranking wordRanking) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	open := c.scopeOf(query)
	var count, length float64
	for _, e := range c.entries {
		if open.has(e) {
			count, length = count+1, length+float64(e.length)
		}
	}
	weights, total := make([]float32, len(c.entries)), 0.0
	for _, list := range postings {
		var ids []int64
		var places []int
		at := 0
		for field := range strings.SplitSeq(list, ",") {
			id, _ := strconv.ParseInt(field, 10, 64) // An empty list gives 0, which is no passage's id.
			for at < len(c.entries) && c.entries[at].id < id {
				at++
			}
			if at < len(c.entries) && c.entries[at].id == id && open.has(c.entries[at]) {
				ids, places = append(ids, id), append(places, at)
			}
		}
		// A word that no passage has weighs as much as the rarest, or it would drown the rest in a small index.
		have := float64(max(len(ids), 1))
		rarity := math.Log(1 + (count+smallIndex-have+0.5)/(have+0.5))
		for _, at := range places {
			weights[at] += float32(rarity)
		}
		ranking.having, ranking.shares, total = append(ranking.having, ids), append(ranking.shares, rarity), total+rarity
	}
	for i := range ranking.shares {
		ranking.shares[i] /= total
	}
	best, names := podium{size: MaxLimit}, namedBy(query)
	for at, weight := range weights {
		if e := c.entries[at]; weight > 0 {
			if names.lacks(e.about) {
				weight *= unaskedWeight
			}
			best.offer(e.id, float64(weight)/(1+saturation*(1-lengthWeight+lengthWeight*float64(e.length)*count/max(length, 1))))
		}
	}
	ranking.best = best.ranked
	return ranking
}

// smallIndex is added to the count of passages, so that a word in all of only two is not taken for common.
const smallIndex = 100

// coverage adds up the terms that a passage has, of those that count.
func (r wordRanking) coverage(id int64, counts func(term int) bool) (share float64) {
	for term, ids := range r.having {
		if _, has := slices.BinarySearch(ids, id); has && counts(term) {
			share += r.shares[term]
		}
	}
	return min(share, 1)
}
