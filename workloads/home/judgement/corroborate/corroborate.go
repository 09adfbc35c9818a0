// Package corroborate says how far independent sensors agree on something. It reads nothing but its arguments.
package corroborate

import "slices"

// Origin is where a report comes from.
type Origin int

// The origins. Only a sensor can corroborate or contest.
const (
	Sensor Origin = iota
	Forecast
	// Text was written, by a person or by a model.
	Text
)

// Report is what one source says of a claim.
type Report struct {
	Source string `json:"source"`
	Origin Origin `json:"origin,omitempty"`
	// Type is what a sensor measures, such as smoke or humidity.
	Type string `json:"type,omitempty"`
	// Upstreams are what the source depends on, such as the product that it is part of or a source that it repeats.
	Upstreams   []string `json:"upstreams,omitempty"`
	Contradicts bool     `json:"contradicts,omitempty"`
}

// Verdict is how far a claim is borne out.
type Verdict int

// The verdicts.
const (
	// Uncorroborated has no sensor behind it, or two groups where it needs three.
	Uncorroborated Verdict = iota
	SingleSource
	Contested
	Corroborated
)

// Result is a verdict and what it rests on.
type Result struct {
	Verdict Verdict
	// For and Against count independent groups of sensors. A group at odds with itself is in both.
	For, Against int
	// Diverse says that two of the groups for it measure different things.
	Diverse bool
}

// Weigh judges a claim. One that was expected needs a third group, since it is easier to see what one looks for.
func Weigh(reports []Report, expected bool) Result {
	var result Result
	var types [][]string
	for _, group := range independent(reports) {
		var measured []string
		contradicts := false
		for _, report := range group {
			switch {
			case report.Origin != Sensor:
			case report.Contradicts:
				contradicts = true
			default:
				measured = append(measured, report.Type)
			}
		}
		if contradicts {
			result.Against++
		}
		if len(measured) > 0 {
			types = append(types, measured)
		}
	}
	result.For = len(types)
	result.Diverse = result.For >= 2 && len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(types...))))) >= 2
	switch {
	case result.Against > 0:
		result.Verdict = Contested
	case result.For >= 3, result.For == 2 && !expected:
		result.Verdict = Corroborated
	case result.For == 1:
		result.Verdict = SingleSource
	}
	return result
}

// independent groups the reports that are linked by a source or an upstream, however indirectly.
func independent(reports []Report) (groups [][]Report) {
	for _, report := range reports {
		joined := []Report{report}
		groups = slices.DeleteFunc(groups, func(group []Report) bool {
			linked := slices.ContainsFunc(group, report.sharesWith)
			if linked {
				joined = append(joined, group...)
			}
			return linked
		})
		groups = append(groups, joined)
	}
	return groups
}

func (r Report) sharesWith(other Report) bool {
	theirs := func(name string) bool { return name == other.Source || slices.Contains(other.Upstreams, name) }
	return theirs(r.Source) || slices.ContainsFunc(r.Upstreams, theirs)
}
