package reply

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// maxItems is how many of a list's items are read out.
const maxItems = 20

// Answer answers a question from the house's readings and the clock.
func (w Writer) Answer(q *plan.Query) []string {
	switch q.Kind {
	case plan.AskTime:
		return []string{w.Say("answer.time", w.clock(w.Now))}
	case plan.AskDate:
		key := map[bool]string{true: "answer.tomorrow", false: "answer.date"}[q.Days > 0]
		return []string{w.Say(key, w.Now.AddDate(0, 0, q.Days).Format(w.Lang.Say("format.date")))}
	}
	var sentences []string
	stale := func(r plan.Reading) bool { return !house.IsAdapted(w.House.Device(r.Device)) }
	if !w.House.Link().GetUp() && (len(q.Readings) == 0 || slices.ContainsFunc(q.Readings, stale)) {
		sentences = append(sentences, w.Say("link.stale"))
	}
	if q.Past {
		sentences = append(sentences, w.Say("answer.past"))
	}
	switch q.Kind {
	case plan.AskAll, plan.AskAny, plan.AskWhich, plan.AskCount:
		sentences = append(sentences, w.survey(q)...)
	case plan.AskWeather:
		sentences = append(sentences, w.weather(q)...)
	default:
		tell := map[plan.Asking]func(plan.Reading) string{plan.AskWhere: w.where, plan.AskPlaying: w.playing}[q.Kind]
		if tell == nil {
			tell = w.reading
		}
		for _, reading := range q.Readings[:min(len(q.Readings), maxNames)] {
			sentences = append(sentences, w.capitalised(tell(reading)))
		}
	}
	if q.Unmet {
		sentences = append(sentences, w.Say("answer.unmet"))
	}
	return slices.Compact(sentences)
}

// missing says why a reading has no value.
func (w Writer) missing(ids []string) string {
	if w.House.Device(ids[0]).GetAvailable() {
		return w.Lang.Say("answer.unknown", w.names(ids, "or"))
	}
	return w.Lang.Say("verdict.unreachable", w.names(ids, "and"), w.be(ids))
}

// reading says one reading, as a sentence that does not yet start with a capital.
func (w Writer) reading(r plan.Reading) string {
	device, ids := w.House.Device(r.Device), []string{r.Device}
	capability := house.Capability(device, r.Capability)
	is := func(state string) string { return w.Lang.Say("answer.is", w.name(r.Device), w.be(ids), state) }
	value := capability.GetValue()
	if value.GetKind() == nil {
		switch position, power := house.Capability(device, house.Position), house.Capability(device, house.Power); {
		case r.Capability == house.Open && position.GetValue() != nil:
			return is(w.Lang.Say("state.partly", w.value(position, position.GetValue())))
		case house.Holds(power, house.On(false)):
			return is(w.form("act.power.off", afterwards))
		case r.Capability == house.Color && house.Capability(device, house.ColorTemperature).GetValue() != nil:
			return w.reading(plan.Reading{Device: r.Device, Capability: house.ColorTemperature})
		}
		return w.missing(ids)
	}
	said := w.value(capability, value)
	_, binary := value.GetKind().(*housev1.Value_On)
	_, number := value.GetKind().(*housev1.Value_Number)
	switch key := "act." + r.Capability + "." + house.Format(value); {
	case w.Lang.Has(key):
		return is(w.form(key, afterwards))
	case binary && r.Capability == house.Reading:
		return is(w.form(w.first("binary."+device.GetClass(), "binary"), map[bool]int{true: 1}[value.GetOn()]))
	case r.Capability == house.Temperature && device.GetKind() == house.KindClimate && device.GetZone() != "":
		return w.Lang.Say("answer.temperature", said, w.zone(device.GetZone()))
	case r.Capability == house.Temperature && device.GetKind() == house.KindWeather:
		return w.Lang.Say("answer.outside", said)
	case r.Capability == house.Temperature, r.Capability == house.Reading && number:
		return w.Lang.Say("answer.reads", w.name(r.Device), said)
	case r.Capability == house.Reading, r.Capability == house.Color, r.Capability == house.Task:
		return is(said)
	case plainRanges[r.Capability], r.Capability == house.Mode, r.Capability == house.Option:
		return w.Lang.Say("answer.setting", w.name(r.Device), said, w.be(ids))
	}
	return w.Lang.Say("answer.property", w.name(r.Device), spaced(r.Capability), said)
}

// survey answers a question that tests devices for a state.
func (w Writer) survey(q *plan.Query) []string {
	var passing, failing []plan.Reading
	var unknown []string
	for _, reading := range q.Readings {
		switch passes, known := reading.Passes(w.House); {
		case !known && reading.Test != nil:
			unknown = append(unknown, reading.Device)
		case passes || reading.Test == nil:
			passing = append(passing, reading)
		default:
			failing = append(failing, reading)
		}
	}
	var sentences []string
	if len(passing)+len(failing) > 0 {
		sentences = append(sentences, w.capitalised(w.tally(q, passing, failing, len(unknown) > 0)))
	}
	if len(unknown) > 0 {
		sentences = append(sentences, w.capitalised(w.missing(unknown)))
	}
	return sentences
}

func (w Writer) tally(q *plan.Query, passing, failing []plan.Reading, partial bool) string {
	state := q.State
	if w.Lang.Has("state." + state) {
		state = w.Lang.Say("state." + state)
	}
	ids := func(readings []plan.Reading) []string {
		return plan.Step{Query: &plan.Query{Readings: readings}}.Devices()
	}
	are := func(readings []plan.Reading, state string) string {
		if len(readings) == 1 || q.State == "" {
			return w.reading(readings[0])
		}
		return w.Lang.Say("answer.is", w.names(ids(readings), "and"), w.be(ids(readings)), state)
	}
	none := w.Lang.Say("answer.nothing", w.Lang.Say(w.first("many."+q.Noun, "many.device")), state)
	if q.Noun == house.KindPerson {
		none = w.Lang.Say("answer.nobody", state)
	} else if q.State == "" || len(failing) == 1 && q.Kind != plan.AskWhich && q.Kind != plan.AskCount {
		none = are(append(failing, passing...), state)
	}
	// A plain yes or no must hold for every device, and so for those that cannot be read.
	verdict := func(key, text string, certain bool) string {
		if !certain || q.Unmet || q.Past {
			return text
		}
		return w.Lang.Say(key, text)
	}
	switch {
	case q.Kind == plan.AskCount && q.State == "":
		return w.Lang.Say("answer.total", w.count(len(passing), q.Noun))
	case q.Kind == plan.AskCount && len(passing) == 0:
		return w.Lang.Say("answer.is", w.count(0, q.Noun), w.Lang.Say("are"), state)
	case q.Kind == plan.AskCount:
		be := w.Lang.Say(map[bool]string{true: "is", false: "are"}[len(passing) == 1])
		return w.Lang.Say("answer.counted", w.count(len(passing), q.Noun), be, state, w.names(ids(passing), "and"))
	case len(passing) == 0:
		return verdict("answer.no", none, q.Kind == plan.AskAll || q.Kind == plan.AskAny && !partial)
	case q.Kind == plan.AskAll && len(failing) > 0:
		return verdict("answer.no", are(failing, w.Lang.Say("word.not", state)), true)
	case q.Kind == plan.AskAll && len(passing) > 2 && !partial && q.State != "":
		return verdict("answer.yes", w.Lang.Say("answer.all", state), true)
	}
	return verdict("answer.yes", are(passing, state), q.Kind == plan.AskAny || q.Kind == plan.AskAll && !partial)
}

func (w Writer) where(r plan.Reading) string {
	device := w.House.Device(r.Device)
	place := house.Capability(device, house.Reading).GetValue().GetText()
	switch person := device.GetKind() == house.KindPerson; {
	case person && place != "" && place != "home" && place != "not_home":
		return w.Lang.Say("answer.at", device.GetName(), place)
	case person:
		return w.reading(r)
	case device.GetZone() == "":
		return w.Lang.Say("answer.nowhere", w.name(r.Device))
	}
	return w.Lang.Say("answer.where", w.name(r.Device), w.zone(device.GetZone()))
}

func (w Writer) playing(r plan.Reading) string {
	text := func(name string) string { return house.Capability(w.House.Device(r.Device), name).GetValue().GetText() }
	title := text(house.MediaTitle)
	switch {
	case text(house.Playback) != "playing":
		return w.Lang.Say("cannot.nothing_playing")
	case title == "":
		return w.Lang.Say("answer.playing.unknown", w.name(r.Device))
	case text(house.MediaArtist) != "":
		title = w.Lang.Say("answer.by", title, text(house.MediaArtist))
	}
	return w.Lang.Say("answer.playing", w.name(r.Device), title)
}

func (w Writer) weather(q *plan.Query) []string {
	device := w.House.Device(q.Readings[0].Device)
	condition, temperature := house.Capability(device, house.Condition), house.Capability(device, house.Temperature)
	if condition.GetValue() == nil {
		return []string{w.capitalised(w.missing([]string{device.GetId()}))}
	}
	now := w.Lang.Say("answer.weather", w.value(condition, condition.GetValue()))
	if temperature.GetValue() != nil {
		now = w.Lang.Say("answer.weather.temperature", w.value(condition, condition.GetValue()), w.value(temperature, temperature.GetValue()))
	}
	switch {
	case q.Days > 0:
		return []string{w.Say("answer.forecast"), w.capitalised(now)}
	case q.State == "":
		return []string{w.capitalised(now)}
	case slices.Contains(strings.Fields(w.Lang.Say("sky."+q.State)), condition.GetValue().GetText()):
		return []string{w.Say("answer.yes", now)}
	}
	// The weather now says nothing of the rest of the day.
	return []string{w.Say("answer.not_now", now)}
}

// Items reads out a list's open items, or says whether the one asked about is among them.
func (w Writer) Items(q *plan.Query, items []string) string {
	list := w.name(q.Readings[0].Device)
	if q.Noun != "" {
		wanted := strings.ToLower(q.Noun)
		if slices.ContainsFunc(items, func(item string) bool {
			return strings.Contains(strings.ToLower(item), wanted) || w.Lang.Mentions(item, q.Noun)
		}) {
			return w.Say("list.has", list, q.Noun)
		}
		return w.Say("list.lacks", list, q.Noun)
	}
	if len(items) == 0 {
		return w.Say("list.empty", list)
	}
	return w.Say("list.items", list, w.list(items, "and", maxItems))
}
