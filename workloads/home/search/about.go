package search

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// unaskedWeight marks down a fact about someone whom the question does not name: "the wifi
	// password" is ours before it is Katie's, and no model of meaning knows that.
	unaskedWeight = 0.7
	// openingBytes of a fact hold any name that it begins with.
	openingBytes = 48
)

// about has the hashes of the one or two words of the name in "Auntie Jo's flat", or zeros.
type about [2]uint16

func hashOf(word string) uint16 {
	hash := fnv.New32a()
	for _, r := range norm.NFD.String(strings.ToLower(word)) {
		if !unicode.Is(unicode.Mn, r) {
			hash.Write([]byte(string(r)))
		}
	}
	return max(uint16(hash.Sum32()), 1)
}

func aboutOf(kind Kind, text string) about {
	if kind != Fact {
		return about{}
	}
	name, _, found := strings.Cut(strings.ReplaceAll(text[:min(len(text), openingBytes)], "’", "'"), "'s ")
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '-' })
	if !found || len(parts) == 0 || len(parts) > len(about{}) || slices.ContainsFunc(parts, func(part string) bool {
		first, _ := utf8.DecodeRuneInString(part)
		return !unicode.IsUpper(first) || isFiller(strings.ToLower(part))
	}) {
		return about{}
	}
	return about{hashOf(parts[0]), hashOf(parts[len(parts)-1])}
}

// named has the hashes of all whom a query may name. The asker counts as named.
type named []uint16

func namedBy(query Query) (all named) {
	for _, word := range append(words(query.Text), query.Owners...) {
		// A recogniser may write "Leos" for "Leo's".
		all = append(all, hashOf(word), hashOf(strings.TrimSuffix(word, "s")))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (n named) lacks(a about) bool {
	return a != about{} && !slices.Contains(n, a[0]) && !slices.Contains(n, a[1])
}

// strays says whether a match is about someone else than the query is: "Jo's dentist" is not answered
// by ours, nor "the dentist" by Jo's.
func strays(query Query, p Passage) bool {
	all := words(query.Text)
	for i := 1; i < len(all); i++ {
		if whose := all[i-1]; all[i] == "s" && !isFiller(whose) && !slices.Contains(query.Owners, whose) &&
			!slices.Contains(namedBy(Query{Text: p.Title + " " + p.Text}), hashOf(whose)) {
			return true
		}
	}
	return namedBy(query).lacks(aboutOf(p.Kind, p.Text))
}
