// Package reply words what happened, in short sentences that can be spoken. It says only what a
// verdict or a reading supports.
package reply

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// maxNames is how many things a sentence lists before it counts the rest.
const maxNames = 6

// Writer words replies about one view of the house.
type Writer struct {
	Lang  *language.Language
	House *house.House
	// Now is in the household's time zone.
	Now time.Time
}

// Say returns a reply of the language as a sentence.
func (w Writer) Say(key string, arguments ...string) string {
	return w.capitalised(w.Lang.Say(key, arguments...))
}

func (Writer) capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// first returns the first key that the language has, or the last.
func (w Writer) first(keys ...string) string {
	for _, key := range keys {
		if w.Lang.Has(key) {
			return key
		}
	}
	return keys[len(keys)-1]
}

// form returns one of a reply's forms, which bars part.
func (w Writer) form(key string, form int, arguments ...string) string {
	return language.Fill(strings.TrimSpace(strings.Split(w.Lang.Template(key), "|")[form]), arguments...)
}

// the puts "the" before a name that takes it: not "Plug 2" or "Sam's Lamp".
func (w Writer) the(name string) string {
	words := w.Lang.Words(name)
	if len(words) == 0 || words[len(words)-1].IsNumber || strings.ContainsAny(name, "'’") {
		return name
	}
	if mark, _ := w.Lang.Devices.First(words[:1]); mark.Role == language.Article {
		return name
	}
	return w.Lang.Say("the", name)
}

func (w Writer) name(id string) string {
	device := w.House.Device(id)
	switch device.GetKind() {
	case house.KindPerson, house.KindScene, house.KindScript, plan.KindRoutine:
		return device.GetName()
	case house.KindTodo:
		if words := w.Lang.Words(device.GetName()); len(words) > 0 && !w.Lang.Listed("list.word", words[len(words)-1].Stem) {
			return w.Lang.Say("the", w.Lang.Say("list.name", device.GetName()))
		}
	}
	return w.the(device.GetName())
}

func (w Writer) zone(id string) string { return w.the(w.House.Zone(id).GetName()) }

// names lists devices, telling namesakes apart by their rooms.
func (w Writer) names(ids []string, joint string) string {
	names := make([]string, len(ids))
	for i, id := range ids[:min(len(ids), maxNames)] {
		device := w.House.Device(id)
		hasNamesake := slices.ContainsFunc(w.House.Devices(), func(other *housev1.Device) bool {
			return other.GetName() == device.GetName() && other.GetZone() != device.GetZone() && other.GetSpoken()
		})
		if names[i] = w.name(id); hasNamesake && device.GetZone() != "" {
			names[i] = w.Lang.Say("in", names[i], w.zone(device.GetZone()))
		}
	}
	return w.list(names, joint, maxNames)
}

// list joins the first few items with commas and a last "and" or "or", and counts the rest.
func (w Writer) list(items []string, joint string, most int) string {
	if len(items) > most {
		items = append(items[:most:most], w.Lang.Say("more", strconv.Itoa(len(items)-most)))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return w.Lang.Say(joint, strings.Join(items[:len(items)-1], ", "), items[len(items)-1])
}

// be agrees with the devices: "the Blinds are".
func (w Writer) be(ids []string) string {
	device := w.House.Device(ids[0])
	words := w.Lang.Words(device.GetName())
	if len(ids) > 1 || len(words) > 0 && words[len(words)-1].Plural() && device.GetKind() != house.KindPerson {
		return w.Lang.Say("are")
	}
	return w.Lang.Say("is")
}

func (w Writer) count(n int, noun string) string {
	form := "many."
	if n == 1 {
		form = "one."
	}
	return w.Lang.Say("count", strconv.Itoa(n), w.Lang.Say(w.first(form+noun, form+"device")))
}

// Duration says a length of time in its two or three largest units.
func (w Writer) Duration(d time.Duration) string {
	var parts []string
	left := d.Round(time.Second)
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second}} {
		if n := left / unit.size; n > 0 || unit.size == time.Second && parts == nil {
			parts, left = append(parts, w.count(int(n), unit.name)), left%unit.size
		}
	}
	return w.list(parts, "and", len(parts))
}

// roughly drops the seconds from a long time.
func (w Writer) roughly(d time.Duration) string {
	switch {
	case d < 10*time.Second:
		return w.Lang.Say("moment")
	case d >= 6*time.Hour:
		d = d.Round(time.Hour)
	case d >= 2*time.Minute:
		d = d.Round(time.Minute)
	}
	return w.Duration(d)
}

func (w Writer) clock(at time.Time) string {
	if at = at.In(w.Now.Location()); at.Minute() == 0 {
		return at.Format(w.Lang.Say("format.hour"))
	}
	return at.Format(w.Lang.Say("format.time"))
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// value says a capability's value: "40 percent", "red", "eco".
func (w Writer) value(capability *housev1.Capability, value *housev1.Value) string {
	switch kind := value.GetKind().(type) {
	case *housev1.Value_Number:
		unit, precision := capability.GetUnit(), 100.0
		if unit == "%" && capability.GetShape() == housev1.Shape_SHAPE_RANGE || unit == "K" {
			precision = 1
		}
		number := strconv.FormatFloat(math.Round(kind.Number*precision)/precision, 'f', -1, 64)
		if w.Lang.Has("unit." + unit) {
			return w.Lang.Say("unit."+unit, number)
		}
		return strings.TrimSpace(number + " " + unit)
	case *housev1.Value_Color:
		return w.color(kind.Color)
	case *housev1.Value_Text:
		if capability.GetTakesText() {
			return kind.Text
		}
		if w.Lang.Has("value." + kind.Text) {
			return w.Lang.Say("value." + kind.Text)
		}
		return spaced(kind.Text)
	case *housev1.Value_On:
		return w.form("binary", map[bool]int{true: 1}[kind.On])
	}
	return ""
}

// color names the nearest colour that the language has a word for.
func (w Writer) color(color *housev1.Color) string {
	bright := func(r, g, b float64) [3]float64 {
		scale := 255 / max(r, g, b, 1)
		return [3]float64{r * scale, g * scale, b * scale}
	}
	want := bright(float64(color.GetRed()), float64(color.GetGreen()), float64(color.GetBlue()))
	name, least := w.Lang.Say("color.other"), math.Inf(1)
	for value, phrase := range w.Lang.Devices.Names(language.Color) {
		rgb, _ := strconv.ParseUint(value, 16, 32)
		if rgb == uint64(color.GetRed()<<16|color.GetGreen()<<8|color.GetBlue()) {
			return phrase
		}
		have := bright(float64(rgb>>16), float64(rgb>>8&0xff), float64(rgb&0xff))
		if distance := math.Hypot(math.Hypot(have[0]-want[0], have[1]-want[1]), have[2]-want[2]); distance < least {
			name, least = phrase, distance
		}
	}
	return name
}

// Ask words a question back.
func (w Writer) Ask(ask *plan.Ask) string {
	switch {
	case len(ask.Offer) > 0:
		offers := make([]string, len(ask.Offer))
		for i, step := range ask.Offer {
			offers[i] = w.when(step, step.After)
		}
		return w.Say("ask.consent", w.list(offers, "and", plan.MaxSteps))
	case len(ask.Zones) > 0 && len(ask.Zones) <= plan.MaxChoices:
		names := make([]string, len(ask.Zones))
		for i, id := range ask.Zones {
			names[i] = w.House.Zone(id).GetName()
		}
		return w.Say("ask.zones", w.list(names, "or", plan.MaxChoices))
	case len(ask.Devices) > 0 && len(ask.Devices) <= plan.MaxChoices:
		return w.Say("ask.choices", w.names(ask.Devices, "or"))
	}
	return w.Say("ask." + string(ask.For))
}

// Problem says why a request cannot be carried out.
func (w Writer) Problem(p *plan.Problem) string {
	key := "cannot." + string(p.Kind)
	switch {
	case p.Kind == plan.ModelFailed:
		return p.Detail
	case p.Kind == plan.Unable:
		key = w.first(key+"."+p.Detail, key)
	case p.Kind == plan.NoSuchDevice && p.Subject == "":
		return w.Say("cannot.unfound")
	case p.Detail != "":
		key = w.first(key+".in", key)
	}
	return w.Say(key, p.Subject, p.Detail)
}

// Expected reports whether the speaker knows why part of a plan was withheld, having said so.
func (w Writer) Expected(reason string) bool { return !w.Lang.Has("withheld." + reason) }

// Withheld says why nothing, or not everything, was done.
func (w Writer) Withheld(reason string) string { return w.Say(w.first("withheld."+reason, "withheld")) }
