package monitor

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	// maxSeen outlasts an entry's leaving a feed and coming back, as a search's results do.
	maxSeen = 2000
	// maxTold is how many entries or lines one summary names, and maxInFact how many entries a fact does.
	maxTold, maxInFact = 5, 3
	// A part of a page with no more than shortPart lines is told whole.
	shortPart = 3
)

// compareEntries finds the entries that were never seen. One that was reworded or removed is no news.
func compareEntries(last reading, items []*outsidev1.SourceItem) (next reading, summary, fact string) {
	known, listed := map[string]bool{}, map[string]bool{}
	for _, id := range last.IDs {
		known[id] = true
	}
	var told, fresh, older []string
	for _, item := range items {
		switch id := item.GetId(); {
		case listed[id]:
			continue
		case known[id]:
			older = append(older, item.GetText())
		default:
			fresh, told = append(fresh, item.GetText()), append(told, strings.TrimSpace(item.GetText()+"\n"+item.GetLink()))
		}
		listed[item.GetId()], next.IDs = true, append(next.IDs, item.GetId())
	}
	for _, id := range last.IDs {
		if !listed[id] && len(next.IDs) < maxSeen {
			next.IDs = append(next.IDs, id)
		}
	}
	latest := slices.Concat(fresh, older)
	return next, some(told, "\n\n"), strings.Join(latest[:min(len(latest), maxInFact)], "; ")
}

// comparePage takes any difference in the lines for a change, their order included.
func comparePage(last reading, items []*outsidev1.SourceItem) (next reading, summary, fact string) {
	for _, item := range items {
		next.IDs, next.Lines = append(next.IDs, item.GetId()), append(next.Lines, item.GetText())
	}
	whole := func(r reading) string { return cmp.Or(strings.Join(r.Lines, "; "), "nothing that matches") }
	added, removed := next.without(last), last.without(next)
	switch {
	case slices.Equal(last.IDs, next.IDs):
	case len(last.Lines) <= shortPart && len(next.Lines) <= shortPart:
		summary = "Now: " + whole(next) + "\nBefore: " + whole(last)
	case len(added) > 0 && len(removed) > 0:
		summary = "New:\n" + some(added, "\n") + "\n\nGone:\n" + some(removed, "\n")
	case len(added) > 0:
		summary = "New:\n" + some(added, "\n")
	case len(removed) > 0:
		summary = "Gone:\n" + some(removed, "\n")
	default:
		summary = "Its lines are in another order:\n" + some(next.Lines, "\n")
	}
	return next, summary, whole(next)
}

// without lists the lines that are left when each of another reading's has cancelled one.
func (r reading) without(other reading) (lines []string) {
	spare := map[string]int{}
	for _, id := range other.IDs {
		spare[id]++
	}
	for i, line := range r.Lines {
		if spare[r.IDs[i]]--; spare[r.IDs[i]] < 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func some(all []string, separator string) string {
	if len(all) <= maxTold {
		return strings.Join(all, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(all[:maxTold], separator), separator, len(all)-maxTold)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
