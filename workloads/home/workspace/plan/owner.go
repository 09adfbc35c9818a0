package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/workloads/home/config"
)

// A token changes only what is listed here without an owner, so a new kind or field waits from the start.
var (
	// A Routine is judged by what it reaches.
	freeKinds  = []string{v1.KindTheme, v1.KindTariff, v1.KindRoutine}
	freeFields = map[string][]string{
		v1.KindHousehold:       {"displayName", "voiceProfile", "panels", "energy", "reminders", "weather"},
		v1.KindZone:            {"displayName", "aliases", "parent", "presets", "lighting"},
		v1.KindDevice:          {"displayName", "aliases", "zone", "power"},
		v1.KindPanel:           {"displayName", "theme", "lite", "face"},
		v1.KindVoiceProfile:    {"pronouns", "style", "ttsEngine", "voice", "settings", "recognition", "duckPercent"},
		v1.KindTTSEngine:       {"hosted"},
		v1.KindInferenceEngine: {"role", "hosted"},
	}
	// narrowAt gives, for the switches of a Zone or a Device, the position in which less is reached.
	narrowAt = map[string]bool{"excluded": true, "spoken": false, "shown": false, "inEverything": false}
)

// stakes say what a kind, or a field of it, decides.
var stakes = map[string]string{
	v1.KindPerson:        "who may do what",
	v1.KindApp:           "who may open an app",
	v1.KindCamera:        "what is watched, and by whom",
	v1.KindCalendar:      "whose plans are shown, and to whom",
	v1.KindSatellite:     "where Nova listens",
	v1.KindDeviceAdapter: "what an adapter's devices can be told to do, and by whom",
	"risk":               "whether it needs an adult's tap",
	"oneWayByVoice":      "whether words can open it",
	"limits":             "how far it can be turned",
	"entity":             "which device that name stands for",
	"spoken":             "whether any voice can work it",
	"shown":              "whether panels offer it",
	"excluded":           "whether broad commands reach it",
	"inEverything":       "whether “everything” reaches it",
	"wakeless":           "whether commands need the wake word",
	"wakeWords":          "which words wake it",
	"assistantName":      "which words wake it",
	"followUpSeconds":    "how long commands need no wake word",
	"climate":            "what heats and cools it by itself",
	"external":           "which server is sent what is said",
	"engines":            "which engines hear what is said",
	"import":             "which devices Nova reaches",
	"alerts":             "what Nova watches for, and what it does unasked",
	"retention":          "how long records are kept",
	"speakers":           "how surely a voice must match a person",
	"timeZone":           "the hours of limits, grants and routines",
	"units":              "what limits on temperature mean",
}

// needsOwner says why a token may not make the change by itself.
func (p *planner) needsOwner(changes []*workspacev1.ResourceChange) (reasons []string) {
	reachesHouse := false
	for _, change := range changes {
		if change.GetEffect() != Unchanged {
			reasons = append(reasons, p.guardedFields(change)...)
			reachesHouse = reachesHouse || slices.Contains([]string{v1.KindZone, v1.KindDevice, v1.KindRoutine}, change.GetKind())
		}
	}
	switch {
	case reachesHouse && !p.After.House.Link().GetUp():
		reasons = append(reasons, "Home Assistant is not connected, so Nova cannot tell what this reaches.")
	case reachesHouse:
		reasons = slices.Concat(reasons, p.guardedDevices(), p.widenedTerms(), p.guardedRoutines(), p.guardedPresets())
		for zone, mode := range p.After.Settings.GetWakeless() {
			if p.Before.Settings.GetWakeless()[zone] != mode {
				reasons = append(reasons, p.decides(manifest.Key{Kind: v1.KindZone, Name: zone}, "wakeless"))
			}
		}
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

func (p *planner) guardedFields(change *workspacev1.ResourceChange) (reasons []string) {
	key := manifest.KeyOf(change)
	free, byField := freeFields[key.Kind]
	switch {
	case slices.Contains(freeKinds, key.Kind):
		return nil
	case !byField:
		return []string{p.decides(key, key.Kind)}
	}
	for _, changed := range change.GetFields() {
		path, inSpec := strings.CutPrefix(changed.GetField(), "spec.")
		field, _, _ := strings.Cut(path, ".")
		narrow, isSwitch := narrowAt[field]
		narrows := isSwitch && (changed.GetAfter().AsInterface() == any(narrow) || changed.GetBefore().AsInterface() == any(!narrow))
		sameEntity := field == "entity" && p.Before.House.Device(key.Name).GetEntityId() == p.After.House.Device(key.Name).GetEntityId()
		if inSpec && !slices.Contains(free, field) && !narrows && !sameEntity {
			reasons = append(reasons, p.decides(key, field))
		}
	}
	return reasons
}

// decides takes a kind or a field as its subject.
func (p *planner) decides(key manifest.Key, subject string) string {
	if stake := stakes[subject]; stake != "" {
		return fmt.Sprintf("%s: this decides %s.", p.title(key), stake)
	}
	return p.title(key) + ": no token changes this by itself."
}

// title is what the household calls an object now. The name that a change would give it is the asker's word.
func (p *planner) title(key manifest.Key) string {
	if device := p.Before.House.Device(key.Name); key.Kind == v1.KindDevice && device != nil {
		return device.GetName()
	}
	if zone := p.Before.House.Zone(key.Name); key.Kind == v1.KindZone && zone != nil {
		return zone.GetName()
	}
	return key.String()
}

// guarded is true for a device that is not known, too.
func guarded(device *housev1.Device) bool {
	return device == nil || device.GetOneWayByVoice() || slices.ContainsFunc(device.GetCapabilities(), (*housev1.Capability).GetSensitive)
}

// guardedDevices covers even a new name, under which a door could be approved as a lamp.
func (p *planner) guardedDevices() (reasons []string) {
	for _, key := range p.touched {
		switch device := p.Before.House.Device(key.Name); {
		case key.Kind != v1.KindDevice:
		case device == nil:
			reasons = append(reasons, key.String()+" is not in the house now, so Nova cannot tell what it is.")
		case guarded(device):
			reasons = append(reasons, device.GetName()+" has a safeguard, so any change to it waits.")
		}
	}
	return reasons
}

// widenedTerms finds devices that move into a zone which someone's limits or grants name.
func (p *planner) widenedTerms() (reasons []string) {
	for _, person := range p.After.Spec.People {
		var zones, gained []string
		if person.Spec.Limits != nil {
			zones = slices.Clone(person.Spec.Limits.Zones)
		}
		for _, grant := range person.Spec.Grants {
			zones = append(zones, grant.Zones...)
		}
		for _, d := range p.kept {
			if slices.ContainsFunc(zones, func(zone string) bool {
				return slices.Contains(around(p.After.House, d.after), zone) && !slices.Contains(around(p.Before.House, d.before), zone)
			}) {
				gained = append(gained, d.before.GetName())
			}
		}
		if len(gained) > 0 {
			reasons = append(reasons, fmt.Sprintf("The limits or grants of %s come to cover %s.", p.After.PersonName(person.Name), listed(gained)))
		}
	}
	return reasons
}

// guardedRoutines covers a routine that stops, too: it may be the one that locks up at night.
func (p *planner) guardedRoutines() (reasons []string) {
	was, is := p.Before.with(p.Own), p.After.with(p.Own)
	before, after := p.Before.runningRoutines(), p.After.runningRoutines()
	for _, routines := range []map[string]*v1.Routine{before, after} {
		for name, routine := range routines {
			var old, fresh v1.RoutineSpec
			if before[name] != nil {
				old = before[name].Spec
			}
			if after[name] != nil {
				fresh = after[name].Spec
			}
			title := config.RoutineName(routine)
			had, has := guardedIn(was, stepActions(was, old)), guardedIn(is, stepActions(is, fresh))
			if all := slices.Concat(had, has); len(all) > 0 && (!reflect.DeepEqual(old, fresh) || !slices.Equal(had, has)) {
				reasons = append(reasons, fmt.Sprintf("The routine %s reaches %s.", title, listed(distinct(all))))
			}
			reached := reachedByPhrase(was, old)
			if added := slices.DeleteFunc(reachedByPhrase(is, fresh), func(device string) bool { return slices.Contains(reached, device) }); len(added) > 0 {
				reasons = append(reasons, fmt.Sprintf("Through the routine %s, speech comes to reach %s.", title, listed(added)))
			}
		}
	}
	return reasons
}

func stepActions(view *house.House, spec v1.RoutineSpec) (actions []*housev1.Action) {
	for _, step := range spec.Steps {
		if action := config.StepAction(view, spec.Zone, step); action != nil {
			actions = append(actions, action)
		}
	}
	return actions
}

func (p *planner) guardedPresets() (reasons []string) {
	for _, key := range p.touched {
		if key.Kind != v1.KindZone || reflect.DeepEqual(manifest.Value(p.records[key].GetObject(), "spec.presets"), manifest.Value(p.after[key], "spec.presets")) {
			continue
		}
		for _, view := range []*house.House{p.Before.with(p.Own), p.After.with(p.Own)} {
			for _, preset := range view.Zone(key.Name).GetPresets() {
				apply := &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Zone: key.Name, Preset: preset.GetName()}}}
				if names := guardedIn(view, []*housev1.Action{apply}); len(names) > 0 {
					reasons = append(reasons, fmt.Sprintf("The preset %s in %s reaches %s.", quoted(preset.GetName()), p.title(key), listed(names)))
				}
			}
		}
	}
	return reasons
}

// guardedIn names the guarded devices that actions reach.
func guardedIn(view *house.House, actions []*housev1.Action) (names []string) {
	for _, action := range actions {
		for _, part := range config.Parts(view, action) {
			if device := view.Device(part.GetDevice()); device == nil {
				names = append(names, part.GetDevice()+" (which is not in the house now)")
			} else if guarded(device) {
				names = append(names, device.GetName())
			}
		}
	}
	return distinct(names)
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
