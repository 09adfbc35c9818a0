package room

import (
	"strings"

	"nova.home.arpa/nova/workloads/turn/words"
)

// stablePrefix is how many first words must outlast two readings before anything is built on them.
const stablePrefix = 3

// speculate takes a reading of a request that is still being said, and that the parser cannot follow.
func (s *session) speculate(text string) {
	u, said := s.utterance, words.Texts(text)
	stable := 0
	for stable < min(len(said), len(u.said)) && said[stable] == u.said[stable] {
		stable++
	}
	if u.said = said; stable >= stablePrefix && !u.guess.Begins(text) {
		u.guess = s.hub.Reader.Speculate(s.ctx, strings.Join(said[:stable], " "), s.zone())
	}
}
