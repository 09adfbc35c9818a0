package search

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
)

// shortlist is how many passages, picked by their vectors' signs alone, have their vectors read.
const shortlist = 120

// quantise keeps a vector's direction in a signed byte for each dimension.
func quantise(vector []float32) []byte {
	var largest float64
	for _, value := range vector {
		largest = max(largest, math.Abs(float64(value)))
	}
	quantised := make([]byte, len(vector))
	for i, value := range vector {
		if largest > 0 {
			quantised[i] = byte(int8(math.Round(float64(value) / largest * math.MaxInt8)))
		}
	}
	return quantised
}

// signsOf has a bit set for each dimension that is negative.
func signsOf(quantised []byte) []byte {
	signs := make([]byte, (len(quantised)+7)/8)
	for i, value := range quantised {
		signs[i/8] |= value >> 7 << (i % 8)
	}
	return signs
}

func cosine(vector []float32, quantised []byte) float64 {
	var product, left, right float64
	for i, value := range quantised {
		a, b := float64(vector[i]), float64(int8(value))
		product, left, right = product+a*b, left+a*a, right+b*b
	}
	if left == 0 || right == 0 {
		return 0
	}
	return product / math.Sqrt(left*right)
}

// nearBySigns ranks by the product of the whole query with each passage's signs, which costs one
// look-up for every eight dimensions.
func (c *catalogue) nearBySigns(query Query, model string, vector []float32) []candidate {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.model != model {
		return nil
	}
	products := make([][256]float32, c.width)
	for dimension, value := range vector {
		for signs := range 256 {
			products[dimension/8][signs] += value * float32(1-2*(signs>>(dimension%8)&1))
		}
	}
	open, names := c.scopeOf(query), namedBy(query)
	best, unasked := podium{size: shortlist}, podium{size: shortlist / 3}
	for at, e := range c.entries {
		if !e.embedded || !open.has(e) {
			continue
		}
		var even, odd float32 // Two sums, so that neither addition waits for the other.
		signs := c.signs[at*c.width:][:len(products)]
		for i := 1; i < len(signs); i += 2 {
			even, odd = even+products[i-1][signs[i-1]], odd+products[i][signs[i]]
		}
		if last := len(signs) - 1; last%2 == 0 {
			even += products[last][signs[last]]
		}
		if names.lacks(e.about) {
			unasked.offer(e.id, float64(even+odd))
		} else {
			best.offer(e.id, float64(even+odd))
		}
	}
	return append(best.ranked, unasked.ranked...)
}

// cosines compares a query's vector with those that the candidates have from the same model.
func (x *Index) cosines(ctx context.Context, model string, vector []float32, candidates []candidate) (map[int64]float64, error) {
	var id int64
	var quantised sql.RawBytes
	found := make(map[int64]float64, len(candidates))
	return found, each(ctx, x.db, `SELECT id, vector FROM search_vectors WHERE id IN (SELECT value FROM json_each(?)) AND model = ?`,
		[]any{idList(candidates), model}, []any{&id, &quantised}, func() {
			if len(quantised) == len(vector) {
				found[id] = cosine(vector, quantised)
			}
		})
}

func idList(candidates []candidate) string {
	ids := make([]int64, len(candidates))
	for i, c := range candidates {
		ids[i] = c.id
	}
	list, _ := json.Marshal(ids) // They are numbers.
	return string(list)
}

func (c *catalogue) rankByMeaning(query Query, m *model, cosines map[int64]float64) []candidate {
	c.mu.RLock()
	defer c.mu.RUnlock()
	best, names := podium{size: MaxLimit}, namedBy(query)
	for id, value := range cosines {
		closeness := m.closeness(value)
		if at, found := c.find(id); found && names.lacks(c.entries[at].about) {
			closeness *= unaskedWeight
		}
		best.offer(id, closeness)
	}
	return best.ranked
}
