// Package election gives an utterance that several satellites heard to the one that heard it best.
package election

import (
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/workloads/turn/envelope"
	"nova.home.arpa/nova/workloads/turn/words"
)

const (
	// Two copies are one utterance when their envelopes correlate this well within maxSkew,
	sameSound = 0.62
	maxSkew   = 200 * time.Millisecond
	// or when they overlap in time and share this much of their words.
	sameWords  = 0.8
	leastWords = 3
	// Noise spoils both at once, so lesser likenesses count when there are both.
	likeSound = 0.4
	likeWords = 0.4
	// An answer moves to another room only on this likeness, over the whole utterance and the lull
	// before it. Unrelated talk reaches sameSound one time in twenty, and more often over a moment.
	sureSound = 0.75
	lull      = 500 * time.Millisecond
	// margin is the silence compared on either side, where onsets and ends show.
	margin = 200 * time.Millisecond
	// memory is how long a claim is kept for a copy that is held up on its way.
	memory = 35 * time.Second
)

// Result is where a copy stands.
type Result int

const (
	// Won means that no clearer copy is known.
	Won Result = iota
	// Waiting means that a clearer copy is still being listened to, and may yet be given up.
	Waiting
	// Lost means that another satellite has the turn.
	Lost
)

// Board knows what every satellite is hearing. The zero value is ready for use.
type Board struct {
	mu     sync.Mutex
	copies []*Copy
}

// Copy is one satellite's hearing of one utterance.
type Copy struct {
	// Hearer is whatever the satellite is known by.
	Hearer any

	board    *Board
	track    *envelope.Track
	from, to time.Time
	words    []string
	// insists is set for a talk button, which says who is meant whatever others heard.
	insists bool
	// leads is set once the satellite has shown that it is listening. Its start then stays.
	leads   bool
	claimed bool
	// passed is set when no wake word was found in it. It then only shows where the person is.
	passed bool
}

// Open enters a copy, which must later be claimed or withdrawn.
func (b *Board) Open(hearer any, track *envelope.Track, from time.Time, insists bool) *Copy {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.copies = slices.DeleteFunc(b.copies, func(c *Copy) bool { return (c.claimed || c.passed) && from.Sub(c.to) > memory })
	opened := &Copy{Hearer: hearer, board: b, track: track, from: from, to: from, insists: insists}
	b.copies = append(b.copies, opened)
	return opened
}

// Span sets when the copy's speech began and ended, so far.
func (c *Copy) Span(from, to time.Time) {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	if c.to = to; !c.leads {
		c.from = from
	}
}

// Lead puts the copy before clearer ones, because its room has been summoned.
func (c *Copy) Lead() {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	c.leads = true
}

// Withdraw gives the copy up, so that a fainter one can have its turn.
func (c *Copy) Withdraw() {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	c.board.copies = slices.DeleteFunc(c.board.copies, func(other *Copy) bool { return other == c })
}

// Pass gives the copy up as talk that is not for Nova, although a fainter one may show otherwise.
func (c *Copy) Pass() {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	c.passed = true
}

// Clearest is the best copy of this utterance, whether or not a wake word was found in it.
func (c *Copy) Clearest() *Copy {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	best := c
	for _, other := range c.board.copies {
		if other.track.Clarity(c.from, c.to) > best.track.Clarity(c.from, c.to) && c.overlaps(other) &&
			c.likeness(other, c.from.Add(-lull), c.to.Add(margin)) >= sureSound {
			best = other
		}
	}
	return best
}

// UnderCall reports whether another satellite was hearing a call to Nova meanwhile, and more clearly.
// Noise can leave so little of a far copy that neither its sound nor its words give it away.
func (c *Copy) UnderCall() bool {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	return slices.ContainsFunc(c.board.copies, func(other *Copy) bool {
		return (other.leads || other.insists || other.claimed) && c.overlaps(other) && other.clearer(c)
	})
}

// Standing says how a claim would go now. A copy that is not winning need not be recognised.
func (c *Copy) Standing() Result {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	return c.standing(false)
}

// Claim takes the turn if the copy has won. An impatient claim does not wait for a clearer copy.
func (c *Copy) Claim(text string, impatient bool) Result {
	c.board.mu.Lock()
	defer c.board.mu.Unlock()
	c.words = words.Texts(text)
	result := c.standing(impatient)
	c.claimed = result == Won
	return result
}

func (c *Copy) standing(impatient bool) Result {
	result := Won
	for _, other := range c.board.copies {
		if c.insists || other.passed || other.track == c.track || !c.sameAs(other) {
			continue
		}
		if other.claimed {
			return Lost
		}
		if !impatient && !c.leads && (other.insists || other.leads || other.clearer(c)) {
			result = Waiting
		}
	}
	return result
}

// clearer compares the two microphones while the other copy lasted.
func (c *Copy) clearer(other *Copy) bool {
	return c.track.Clarity(other.from, other.to) > other.track.Clarity(other.from, other.to)
}

func (c *Copy) overlaps(other *Copy) bool {
	return !c.from.After(other.to.Add(maxSkew)) && !other.from.After(c.to.Add(maxSkew))
}

// likeness compares what the two microphones heard between two times.
func (c *Copy) likeness(other *Copy, from, to time.Time) float64 {
	return envelope.Likeness(c.track.Between(from, to), other.track.Between(from.Add(-maxSkew), to.Add(maxSkew)), -maxSkew, maxSkew)
}

func (c *Copy) sameAs(other *Copy) bool {
	if !c.overlaps(other) {
		return false
	}
	shared := float64(words.Shared(c.words, other.words)) / float64(max(1, len(c.words), len(other.words)))
	// A copy that was read late may hold other talk as well as all of the request that was taken.
	if shared >= sameWords || other.claimed && len(other.words) >= leastWords && words.Shared(other.words, c.words) == len(other.words) {
		return true
	}
	// Only what both hold is compared: one may have caught a television first, or stopped sooner.
	from, to := c.from, c.to
	if other.from.After(from) {
		from = other.from
	}
	if (other.claimed || other.passed) && other.to.Before(to) {
		to = other.to
	}
	likeness := c.likeness(other, from.Add(-margin), to.Add(margin))
	return likeness >= sameSound || likeness >= likeSound && shared >= likeWords
}
