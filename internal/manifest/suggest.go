package manifest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold makes display_name and displayName the same word.
func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// nearest is the candidate that the word most likely misspells or abbreviates, or empty.
func nearest(word string, candidates []string) string {
	word = fold(word)
	best, bestDistance := "", min(len(word)/2, 2)+1
	for _, candidate := range candidates {
		folded := fold(candidate)
		distance := bestDistance
		switch {
		case max(len(word)-len(folded), len(folded)-len(word)) <= 2:
			distance = levenshtein.ComputeDistance(word, folded)
		case len(word) >= 4 && (strings.Contains(folded, word) || strings.HasPrefix(word, folded)):
			distance = 2
		}
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// choose is the remedy for a word that is not among the choices.
func choose(word string, choices []string) string {
	if meant := nearest(word, choices); meant != "" {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	return "use one of " + strings.Join(choices, ", ")
}
