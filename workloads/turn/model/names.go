package model

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// Whoever makes a gadget, or a song, writes its name. One that could instruct the model is kept from it.
const (
	maxNameWords = 6
	// maxIDWords allows for the kind and a number.
	maxIDWords = maxNameWords + 2
	// sharedRun is how many words in a row show that a reply quotes a name.
	sharedRun = 3
	withheld  = "…"
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
}

// commands reports whether words address someone, or open an order as "turn on" and "open the" do.
func commands(words []string) bool {
	for i, word := range words {
		followed := i+1 < len(words)
		if addressWords[word] || followed && (orderWords[word] || verbWords[word] && objectWords[words[i+1]]) {
			return true
		}
	}
	return false
}

// instructs reports whether a text is more like a sentence than a name.
func instructs(text string) bool {
	words := wordsOf(text)
	return len(words) > maxNameWords || strings.ContainsAny(text, "{}<>\n") || commands(words)
}

func anyInstructs(texts []string) bool {
	return len(texts) > 0 && (slices.ContainsFunc(texts, instructs) || commands(wordsOf(strings.Join(texts, " "))))
}

// handle is what the model knows an id as. An id is made from a name, and may say as much.
func handle(id string) string {
	if words := wordsOf(id); len(words) <= maxIDWords && !commands(words) {
		return id
	}
	return fmt.Sprintf("unnamed-%08x", crc32.ChecksumIEEE([]byte(id)))
}

// byHandle finds what the model means by a handle.
func byHandle[T interface{ GetId() string }](things []T, wanted string) (found T) {
	if strings.HasPrefix(wanted, "unnamed-") {
		if at := slices.IndexFunc(things, func(thing T) bool { return handle(thing.GetId()) == wanted }); at >= 0 {
			return things[at]
		}
	}
	return found
}

// harmless leaves of an instructing name only the words that the speaker used too.
func (f focus) harmless(name string, aliases []string) (string, []string) {
	if instructs(name) {
		name = strings.Join(append(f.heardOf(name, nil), withheld), " ")
	}
	if anyInstructs(aliases) {
		aliases = f.heardOf("", aliases)
	}
	return name, aliases
}

// shownDevice is the device as the model may see it.
func (f focus) shownDevice(device *housev1.Device) *housev1.Device {
	device = proto.CloneOf(device)
	device.Id, device.Zone = handle(device.GetId()), handle(device.GetZone())
	device.Name, device.Aliases = f.harmless(device.GetName(), device.GetAliases())
	device.Capabilities = slices.DeleteFunc(device.Capabilities, func(c *housev1.Capability) bool { return instructs(c.GetName()) })
	for _, capability := range device.GetCapabilities() {
		_, capability.Aliases = f.harmless("", capability.GetAliases())
		if capability.Choices = slices.DeleteFunc(capability.Choices, instructs); anyInstructs(capability.GetChoices()) {
			capability.Choices = nil
		}
		if instructs(capability.GetValue().GetText()) {
			capability.Value = house.Text(withheld)
		}
	}
	return device
}

func (f focus) describe(device *housev1.Device) string { return describe(f.shownDevice(device)) }

func (f focus) describeRoom(zone *housev1.Zone) string {
	name, _ := f.harmless(zone.GetName(), nil)
	return handle(zone.GetId()) + " " + quote(name, nameBudget)
}

// shownReply keeps back an earlier reply that spoke such a name or reading aloud.
func shownReply(view *house.House, reply string) string {
	said := " " + strings.Join(wordsOf(reply), " ") + " "
	quoted := func(text string) bool {
		if !instructs(text) {
			return false
		}
		words := wordsOf(text)
		for run, i := min(sharedRun, len(words)), 0; i+run <= len(words); i++ {
			if strings.Contains(said, " "+strings.Join(words[i:i+run], " ")+" ") {
				return true
			}
		}
		return false
	}
	inReading := func(c *housev1.Capability) bool { return quoted(c.GetValue().GetText()) }
	if view != nil && (slices.ContainsFunc(view.Zones(), func(zone *housev1.Zone) bool { return quoted(zone.GetName()) }) ||
		slices.ContainsFunc(view.Devices(), func(d *housev1.Device) bool {
			return d.GetSpoken() && (quoted(d.GetName()) || slices.ContainsFunc(d.GetCapabilities(), inReading))
		})) {
		return withheld
	}
	return reply
}

// unprompted reports whether nothing that was said leads to a step, so that other text in the prompt
// may have: it answers a question with an action, or picks a device in a room that nobody mentioned.
func (f focus) unprompted(step plan.Step) bool {
	question := seeksFacts(f.Text)
	return question && step.Timer != nil || slices.ContainsFunc(step.Actions, func(a plan.Action) bool {
		device := f.House.Device(a.Device)
		if slices.Contains(f.Recent, a.Device) || len(f.heardOf(device.GetName()+" "+device.GetKind()+" "+device.GetClass(), device.GetAliases())) > 0 {
			return false
		}
		near := f.Zone == "" || device.GetZone() == "" || a.Broad || device.GetKind() == house.KindClimate
		for zone := range f.House.Lineage(device.GetZone()) {
			near = near || f.roomScore(zone) > 0
		}
		return question || !near
	})
}
