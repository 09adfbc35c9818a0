package model

import (
	"cmp"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// How much each cue adds to a device's claim on the prompt. A word of its name adds nameWeight, and
// a share of rareWeight, which all the devices with that word divide among them.
const (
	recentWeight    = 30.0
	rareWeight      = 12.0
	namedRoomWeight = 8.0
	hereWeight      = 5.0
	nameWeight      = 4.0
	kindWeight      = 3.0
	ambientWeight   = 2.0
	shownWeight     = 1.0
)

// focus ranks the parts of a house by how likely an utterance is to concern them.
type focus struct {
	Request
	said map[string]bool
}

func focusOf(request Request) focus {
	f := focus{Request: request, said: map[string]bool{}}
	for _, word := range stems(request.Text + " " + request.Goal) {
		f.said[word] = true
	}
	for _, word := range commonWords {
		delete(f.said, word)
	}
	return f
}

func stems(text string) []string {
	words := wordsOf(text)
	for i, word := range words {
		if len(word) > 3 {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	return words
}

// heardOf lists the words of a thing's names that were said.
func (f focus) heardOf(name string, others []string) []string {
	words := slices.DeleteFunc(stems(name+" "+strings.Join(others, " ")), func(word string) bool { return !f.said[word] })
	slices.Sort(words)
	return slices.Compact(words)
}

func (f focus) roomScore(zone *housev1.Zone) float64 {
	score := namedRoomWeight * min(1, float64(len(f.heardOf(zone.GetName(), zone.GetAliases())))/float64(max(1, len(stems(zone.GetName())))))
	if zone.GetId() == f.Zone {
		score += hereWeight
	}
	return score
}

func (f focus) rooms() []*housev1.Zone { return ranked(f.House.Zones(), f.roomScore) }

// devices holds only those that speech may name: the model never learns of the rest.
func (f focus) devices() []*housev1.Device {
	spoken := slices.DeleteFunc(slices.Clone(f.House.Devices()), func(device *housev1.Device) bool { return !device.GetSpoken() })
	heard, bearers := map[*housev1.Device][]string{}, map[string]float64{}
	for _, device := range spoken {
		heard[device] = f.heardOf(device.GetName(), device.GetAliases())
		for _, word := range heard[device] {
			bearers[word]++
		}
	}
	rooms := map[string]float64{}
	for _, zone := range f.House.Zones() {
		for around := range f.House.Lineage(zone.GetId()) {
			rooms[zone.GetId()] = max(rooms[zone.GetId()], f.roomScore(around))
		}
	}

	return ranked(spoken, func(device *housev1.Device) float64 {
		score := rooms[device.GetZone()] + kindWeight*float64(len(f.heardOf(device.GetKind(), []string{device.GetClass()})))
		for _, word := range heard[device] {
			score += nameWeight + rareWeight/bearers[word]
		}
		if slices.Contains(f.Recent, device.GetId()) {
			score += recentWeight
		}
		// "I'm cold" and "do I need a coat" name nothing.
		if device.GetKind() == house.KindClimate || device.GetKind() == house.KindWeather {
			score += ambientWeight
		}
		if device.GetShown() {
			score += shownWeight
		}
		return score
	})
}

func ranked[T comparable](items []T, score func(T) float64) []T {
	scores := make(map[T]float64, len(items))
	for _, item := range items {
		scores[item] = score(item)
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(scores[b], scores[a]) })
}
