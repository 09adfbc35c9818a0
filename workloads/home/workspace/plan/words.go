package plan

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
)

// Past these a plan counts instead of listing.
const (
	mostNames     = 5
	mostSentences = 8
)

// The topics of consequences.
const (
	topicMembership = "membership"
	topicReach      = "reach"
	topicAmbiguity  = "ambiguity"
	topicRisk       = "risk"
	topicPlacement  = "placement"
	topicReference  = "reference"
	topicReverted   = "reverted"
	topicRoutine    = "routine"
	topicSettings   = "settings"
)

var aboutTopic = map[string]string{
	topicMembership: "what zones hold", topicReach: "what commands reach", topicAmbiguity: "spoken names", topicRisk: "risks",
	topicPlacement: "engines", topicReference: "what would not work", topicReverted: "reverted edits", topicSettings: "settings",
	topicRoutine: "what the house does by itself",
}

// listed writes "Lamp, Fan and 12 more", in order.
func listed(names []string) string {
	names = slices.Sorted(slices.Values(names))
	if len(names) > mostNames {
		names = append(names[:mostNames-1], humanize.Comma(int64(len(names)-mostNames+1))+" more")
	}
	return english.WordSeries(names, "and")
}

// agreeing picks the verb for a list.
func agreeing(names []string, one, several string) string {
	if len(names) == 1 {
		return one
	}
	return several
}

func quoted(text string) string { return "“" + text + "”" }

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

func inOrder[V any](values map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if !yield(key, values[key]) {
				return
			}
		}
	}
}

// summarise puts warnings first, and counts what a topic has past a few sentences.
func summarise(said []*workspacev1.Consequence) (summary []*workspacev1.Consequence) {
	for _, warning := range []bool{true, false} {
		var topics []string
		byTopic := map[string][]*workspacev1.Consequence{}
		for _, consequence := range said {
			if topic := consequence.GetTopic(); consequence.GetWarning() == warning {
				if byTopic[topic] == nil {
					topics = append(topics, topic)
				}
				byTopic[topic] = append(byTopic[topic], consequence)
			}
		}
		for _, topic := range topics {
			all := byTopic[topic]
			if rest := len(all) - mostSentences + 1; rest > 1 {
				all = append(all[:mostSentences-1], &workspacev1.Consequence{
					Topic: topic, Warning: warning,
					Text: fmt.Sprintf("There are %s more like these, about %s.", humanize.Comma(int64(rest)), aboutTopic[topic]),
				})
			}
			summary = append(summary, all...)
		}
	}
	return summary
}
