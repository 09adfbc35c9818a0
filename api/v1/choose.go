package v1

import "slices"

// The names that Nova looks for when no manifest says which object to use. An InferenceEngine's is
// its role.
const (
	DefaultVoiceProfile = "default"
	DefaultTTSEngine    = "voice"
)

// Choose resolves an optional reference: the object that it names, else the candidate with the
// customary name, else the only candidate. It is empty when that leaves none.
func Choose(named, customary string, candidates []string) string {
	switch {
	case named != "":
		return named
	case slices.Contains(candidates, customary):
		return customary
	case len(candidates) == 1:
		return candidates[0]
	default:
		return ""
	}
}
