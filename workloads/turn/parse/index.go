package parse

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// index is a house's vocabulary. It holds no state, so it lasts as long as the layout.
type index struct {
	lang    *language.Language
	layout  *house.Layout
	entries []entry

	// The positions in entries of the devices that a word, sense, kind or zone could mean.
	byStem    map[string][]int32
	byConcept map[language.Mark][]int32
	byKind    map[string][]int32
	byZone    map[string][]int32

	// oddNames are names with words that usually mean something else, such as "Play Corner".
	oddNames language.Phrases[struct{}]
	// longNames are all names of several words.
	longNames  language.Phrases[struct{}]
	zones      language.Phrases[string]
	properties language.Phrases[string]
	choices    language.Phrases[string]
	// units are those of adapters' ranges, which the language may have no word for.
	units language.Phrases[string]
	// zonesByWord and zonesByPlace give the zones for a word of their name, or for a sort of place.
	zonesByWord  map[string][]string
	zonesByPlace map[string][]string
	sounds       []sound

	// routines gives a device's id for the stems of what each is called, and phrases for what starts it.
	routines         map[string]string
	phrases, presets language.Phrases[string]
	// held lists the zones that have a thermostat of Nova's own.
	held []string
}

// entry is a device that speech may name.
type entry struct {
	// position is its place in House.Devices.
	position int
	names    []name
	stems    []string
	concepts []language.Mark
	// heads are the last nouns of its names: a "Fan Light" is a light.
	heads    []string
	lineage  []string
	readOnly bool
}

// measures returns the last property in the device's names: a "Motion Sensor Battery" senses no motion.
func (e *entry) measures() string {
	for _, concept := range slices.Backward(e.concepts) {
		if concept.Role == language.Property && !vague[concept.Value] {
			return concept.Value
		}
	}
	return ""
}

type name struct {
	stems []string
	// core leaves out the words of the device's zone.
	core   []string
	plural bool
}

func newIndex(lang *language.Language, h *house.House) *index {
	x := &index{
		lang: lang, layout: h.Layout,
		byStem: map[string][]int32{}, byConcept: map[language.Mark][]int32{}, byKind: map[string][]int32{}, byZone: map[string][]int32{},
		zonesByWord: map[string][]string{}, zonesByPlace: map[string][]string{}, routines: map[string]string{},
	}
	x.addZones()
	x.addPresets()
	seen := map[wording]bool{}
	for position, device := range h.Devices() {
		if device.GetKind() == plan.KindRoutine {
			x.addRoutine(device)
		}
		if device.GetSpoken() {
			if plan.IsZoneThermostat(device) {
				x.held = append(x.held, device.GetZone())
			}
			x.addDevice(position, device)
			x.addCapabilities(device, seen)
		}
	}
	x.addSounds()
	return x
}

func appendNew[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// post files a position once, given that positions come in order.
func post[K comparable](postings map[K][]int32, key K, at int32) {
	if list := postings[key]; len(list) == 0 || list[len(list)-1] != at {
		postings[key] = append(list, at)
	}
}

func namesOf(name string, aliases []string) []string { return append([]string{name}, aliases...) }

func (x *index) addZones() {
	byName, isFloor := map[string][]string{}, map[string]bool{}
	for _, zone := range x.layout.Zones() {
		isFloor[zone.GetParent()] = true
	}
	for _, zone := range x.layout.Zones() {
		for _, text := range namesOf(zone.GetName(), zone.GetAliases()) {
			words := x.lang.Words(text)
			if len(words) == 0 {
				continue
			}
			byName[language.Join(words)] = appendNew(byName[language.Join(words)], zone.GetId())
			x.addZoneName(zone.GetId(), words, isFloor[zone.GetId()])
		}
	}
	for _, place := range x.lang.List("outdoors") {
		for _, id := range x.zonesByPlace[place] {
			x.zonesByPlace["outside"] = appendNew(x.zonesByPlace["outside"], id)
		}
	}
	for _, place := range x.lang.List("zones") {
		for _, name := range x.lang.List("zones." + place) {
			if ids := byName[name]; ids != nil {
				x.zonesByPlace[place] = ids
				break
			}
		}
	}
}

func (x *index) addZoneName(id string, words []language.Word, isFloor bool) {
	x.addZonePhrase(words, id)
	last := words[len(words)-1]
	if ordinals := x.lang.List("ordinals"); last.IsNumber && last.Number >= 1 && last.Number <= float64(len(ordinals)) {
		x.addZonePhrase(append(x.lang.Words(ordinals[int(last.Number)-1]), words[:len(words)-1]...), id)
	}
	if isFloor {
		bare := words
		if x.lang.Listed("floor", last.Stem) {
			bare = words[:len(words)-1]
		}
		for _, floor := range x.lang.List("floor") {
			x.addZonePhrase(slices.Concat(bare, x.lang.Words(floor)), id)
		}
	}
	covered := 0
	for i := range words {
		if stem := words[i].Stem; !x.lang.Listed("minor", stem) && !x.lang.Listed("floor", stem) {
			x.zonesByWord[stem] = appendNew(x.zonesByWord[stem], id)
		}
		if place, length := x.lang.Devices.Take(language.Place, words[i:]); length > 0 && i >= covered {
			x.zonesByPlace[place], covered = appendNew(x.zonesByPlace[place], id), i+length
		}
	}
}

func (x *index) addZonePhrase(words []language.Word, id string) {
	for length, ids := range x.zones.Starting(words) {
		if length == len(words) && slices.Contains(ids, id) {
			return
		}
	}
	x.zones.Add(words, id)
}

func (x *index) addDevice(position int, device *housev1.Device) {
	e := entry{position: position, readOnly: !slices.ContainsFunc(device.GetCapabilities(), func(c *housev1.Capability) bool {
		return c.GetShape() != housev1.Shape_SHAPE_READING
	})}
	for zone := range x.layout.Lineage(device.GetZone()) {
		e.lineage = append(e.lineage, zone.GetId())
	}
	names := namesOf(device.GetName(), device.GetAliases())
	if device.GetKind() == plan.KindRoutine {
		// Its phrases count only whole: the "off" of "I'm off to bed" is no part of its name.
		names = names[:1]
	}
	for _, text := range names {
		x.addName(&e, device, x.lang.Words(text))
	}
	for _, word := range x.lang.Words(device.GetProduct()) {
		if mark, _ := x.lang.Devices.First([]language.Word{word}); mark.Role == language.Unknown && !word.IsNumber {
			e.stems = appendNew(e.stems, word.Stem)
		}
	}
	switch {
	case device.GetKind() == house.KindWeather:
		e.concepts = appendNew(e.concepts, language.Mark{Role: language.Place, Value: "outside"})
	case slices.Contains(e.concepts, language.Mark{Role: language.Name, Value: "back"}):
	case nouns["door"].tier(device) >= 0 && slices.Contains(x.zonesByPlace["entry"], device.GetZone()),
		slices.Equal(x.zonesByPlace["porch"], []string{device.GetZone()}) && len(x.lang.Words(x.layout.Zone(device.GetZone()).GetName())) == 1:
		e.concepts = appendNew(e.concepts, language.Mark{Role: language.Name, Value: "front"})
	}

	at := int32(len(x.entries))
	x.entries = append(x.entries, e)
	post(x.byKind, device.GetKind(), at)
	for _, stem := range e.stems {
		post(x.byStem, stem, at)
	}
	for _, concept := range e.concepts {
		post(x.byConcept, concept, at)
	}
	for _, zone := range e.lineage {
		post(x.byZone, zone, at)
	}
}

func (x *index) addName(e *entry, device *housev1.Device, words []language.Word) {
	if len(words) == 0 {
		return
	}
	n, head, odd := name{}, "", false
	// A word inside a longer noun or place is no noun itself: an "Air Purifier" is not "the air".
	covered := 0
	for i, word := range words {
		e.stems = appendNew(e.stems, word.Stem)
		if !x.lang.Listed("minor", word.Stem) || len(words) == 1 || i == len(words)-1 {
			n.stems = append(n.stems, word.Stem)
			if !slices.Contains(x.zonesByWord[word.Stem], device.GetZone()) {
				n.core = append(n.core, word.Stem)
			}
		}
		senses := x.lang.Devices.Senses(words[i:])
		odd = odd || word.IsNumber || len(senses) > 0 && (!senses[0].Marks[0].Role.Describes() || len(senses[0].Marks) > 1)
		if i < covered {
			continue
		}
		for _, sense := range senses {
			mark := sense.Marks[0]
			if !mark.Role.Describes() && mark.Role != language.Property || i+sense.Length < covered {
				continue
			}
			e.concepts, covered = appendNew(e.concepts, mark), i+sense.Length
			if mark.Role == language.Noun && (head == "" || mark.Value != "scene") {
				head, n.plural = mark.Value, words[covered-1].Plural()
			}
		}
	}
	if len(words) > 1 {
		x.longNames.Add(words, struct{}{})
	}
	if odd && len(words) > 1 {
		x.oddNames.Add(words, struct{}{})
	}
	n.plural = n.plural || words[len(words)-1].Plural()
	e.names = append(e.names, n)
	if head != "" {
		e.heads = appendNew(e.heads, head)
	}
}

// wording is a phrase for a capability, a choice or a unit.
type wording struct {
	language.Mark
	text string
}

// addCapabilities learns the words of capabilities and choices that the language has none for.
func (x *index) addCapabilities(device *housev1.Device, seen map[wording]bool) {
	add := func(phrases *language.Phrases[string], role language.Role, value, text string) {
		if said := (wording{language.Mark{Role: role, Value: value}, text}); !seen[said] {
			seen[said] = true
			if words := x.lang.Words(text); len(words) > 0 {
				phrases.Add(words, value)
			}
		}
	}
	for _, capability := range device.GetCapabilities() {
		for _, alias := range capability.GetAliases() {
			add(&x.properties, language.Property, capability.GetName(), alias)
		}
		if unit := capability.GetUnit(); house.IsAdapted(device) && capability.GetShape() == housev1.Shape_SHAPE_RANGE {
			add(&x.units, language.Unit, unitExact+unit, unit)
			if key := "unit." + unit; x.lang.Has(key) {
				add(&x.units, language.Unit, unitExact+unit, x.lang.Say(key, ""))
			}
		}
		if spokenByVerb[capability.GetName()] {
			continue
		}
		add(&x.properties, language.Property, capability.GetName(), capability.GetName())
		for _, choice := range capability.GetChoices() {
			if choice = strings.ToLower(choice); choice != stateOn && choice != stateOff {
				add(&x.choices, language.Choice, choice, choice)
			}
		}
	}
	if class := device.GetClass(); class != "" && (device.GetKind() == house.KindSensor || device.GetKind() == house.KindBinarySensor) {
		add(&x.properties, language.Property, class, class)
	}
}

// spokenByVerb holds the capabilities whose names and choices nobody says.
var spokenByVerb = map[string]bool{
	house.Power: true, house.Open: true, house.Locked: true, house.Muted: true, house.Playback: true, house.Task: true,
	house.Alarm: true, house.Reading: true, house.Activate: true, house.Press: true, house.Stop: true, house.Next: true,
	house.Previous: true, house.PlayMedia: true, house.AddItem: true, house.CompleteItem: true, house.RemoveItem: true,
	house.Items: true, house.Condition: true,
}
