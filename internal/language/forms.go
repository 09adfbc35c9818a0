package language

// forms holds the sentence patterns of one key. Each part of a pattern that cannot be left out is
// a need, which any of a few words meets, so that most patterns are ruled out without being tried.
type forms struct {
	all   []form
	meets map[string]needs
	count int
}

type form struct {
	parts []*Pattern
	needs needs
}

// needs is a bit set. Parts beyond its size are not checked ahead.
type needs [4]uint64

func (n *needs) add(other needs) {
	for i := range n {
		n[i] |= other[i]
	}
}

func (n *needs) covers(other needs) bool {
	for i := range n {
		if other[i]&^n[i] != 0 {
			return false
		}
	}
	return true
}

func (f *forms) add(p *Pattern) {
	if f.meets == nil {
		f.meets = map[string]needs{}
	}
	for _, parts := range p.alternatives {
		added := form{parts: parts}
		for _, part := range parts {
			words := part.telltales()
			if words == nil || f.count == len(needs{})*64 {
				continue
			}
			var need needs
			need[f.count/64] = 1 << (f.count % 64)
			f.count++
			added.needs.add(need)
			for _, word := range words {
				met := f.meets[word]
				met.add(need)
				f.meets[word] = met
			}
		}
		f.all = append(f.all, added)
	}
}

func (f *forms) met(words []Word) (met needs) {
	for i := range words {
		met.add(f.meets[words[i].Text])
	}
	return met
}

// telltales lists words of which every phrase of the pattern holds one, or nil if there are none.
func (p *Pattern) telltales() (words []string) {
	if p.word != "" {
		return []string{p.word}
	}
	for _, parts := range p.alternatives {
		var best []string
		for _, part := range parts {
			// A longer word is a rarer one.
			if some := part.telltales(); some != nil && (best == nil || len(some[0]) > len(best[0])) {
				best = some
			}
		}
		if best == nil {
			return nil
		}
		words = append(words, best...)
	}
	return words
}
