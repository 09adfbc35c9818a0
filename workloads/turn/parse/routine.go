package parse

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// addRoutine files a routine under its names. Its phrases start it only if it may be spoken to.
func (x *index) addRoutine(device *housev1.Device) {
	for _, name := range namesOf(device.GetName(), append([]string{plan.RoutineName(device)}, device.GetAliases()...)) {
		words := x.lang.Words(name)
		x.routines[language.Join(words)] = device.GetId()
		x.lang.Match("routine.start", words, func(slots language.Slots) bool {
			// It may be called "Morning routine".
			x.routines[language.Join(slots["name"])] = device.GetId()
			return true
		})
	}
	for _, phrase := range device.GetAliases() {
		if words := x.lang.Words(phrase); device.GetSpoken() && len(words) > 0 && !x.lang.Is("hush", words) && !x.lang.Is("dismiss", words) {
			x.phrases.Add(words, device.GetId())
		}
	}
}

// phrase reads an utterance that is one of a routine's phrases, whatever else it could mean.
func (r *reader) phrase(words []language.Word) outcome {
	if len(r.index.routines) == 0 {
		return outcome{}
	}
	core := r.trim(words)
	from := slices.IndexFunc(words, func(w language.Word) bool { return w.Start == core[0].Start })
	if lead := min(2, len(core)-1); r.lang.Is("routine.lead", core[:lead]) {
		from, core = from+lead, core[lead:]
	}
	// Some of what is trimmed as a courtesy may be the phrase's own: "let's watch a film".
	for start := range from + 1 {
		for length, ids := range r.index.phrases.Starting(words[start:]) {
			if start+length >= from+len(core) {
				return r.startRoutine(r.House.Device(ids[0]), words)
			}
		}
	}
	return outcome{}
}

func (r *reader) startRoutine(device *housev1.Device, words []language.Word) outcome {
	step := plan.Step{Words: r.said(words), Actions: []plan.Action{{Device: device.GetId(), Capability: house.Activate}}}
	if !device.GetSpoken() {
		step = plan.Step{Routine: &plan.Routine{Op: plan.OpStart, Name: plan.RoutineName(device)}}
	}
	return closed(done(step))
}

// routineCalled returns nil when the words name no routine.
func (r *reader) routineCalled(name []language.Word) *housev1.Device {
	id, known := r.index.routines[language.Join(name)]
	if _, article := r.lang.Devices.Take(language.Article, name); !known && article > 0 {
		id = r.index.routines[language.Join(name[article:])]
	}
	return r.House.Device(id)
}

// routine reads a request to start or stop a routine. The loose forms leave out the word "routine".
func (r *reader) routine(words []language.Word, form string) (out outcome) {
	if len(r.index.routines) == 0 {
		return out
	}
	if r.lang.Is("routine.stop.all", words) {
		return closed(done(plan.Step{Routine: &plan.Routine{Op: plan.OpCancelAll}}))
	}
	for _, key := range []string{"routine.stop", "routine.start"} {
		if r.lang.Match(key+form, words, func(slots language.Slots) bool {
			switch device := r.routineCalled(slots["name"]); {
			case device != nil && key == "routine.stop":
				out = closed(done(plan.Step{Routine: &plan.Routine{Op: plan.OpCancel, Name: plan.RoutineName(device)}}))
			case device != nil:
				out = r.startRoutine(device, words)
			case form == "" && out.grade == unread && len(slots["name"]) <= maxNameWords && slots["name"][0].Start > words[0].Start:
				// It may be one of Home Assistant's scripts.
				out = cannot(plan.NoRoutine, r.said(slots["name"]), "")
				out.grade = guessed
			}
			return out.grade == settled
		}) {
			break
		}
	}
	return out
}
