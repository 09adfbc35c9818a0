package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/house"
)

// Each part of the prompt has a budget in bytes, so that the whole and its reply fit a context of
// 4,096 tokens whatever the size of the house.
const (
	styleBudget   = 600
	roomsBudget   = 400
	devicesBudget = 2400
	historyBudget = 900
	goalBudget    = 200
	saidBudget    = 2000
	nameBudget    = 60
	maxChoices    = 8
)

// instructions is the system message. It changes only when the profile does.
func instructions(settings *householdv1.Settings) string {
	profile := settings.GetProfile()
	text := rules + "\n\nYour name is " + clip(cmp.Or(profile.GetAssistantName(), "Nova"), nameBudget) + "."
	if pronouns := profile.GetPronouns(); pronouns != "" {
		text += " Your pronouns are " + clip(pronouns, nameBudget) + "."
	}
	if style := profile.GetStyle(); style != "" {
		text += " Your manner: " + clip(style, styleBudget)
	}
	return text
}

// situation is the user message: all that changes from turn to turn, with the utterance last.
func situation(request Request) string {
	var text strings.Builder
	line := func(format string, values ...any) { fmt.Fprintf(&text, format+"\n", values...) }

	if request.House != nil {
		focus := focusOf(request)
		ranked, head := focus.devices(), request.Head
		if !head.serves(focus, ranked) {
			head = headOf(focus, ranked, 0)
		}
		text.WriteString(head.text)
		unlisted := slices.DeleteFunc(ranked, func(device *housev1.Device) bool { return head.lists(device) })
		devices, more := fit(unlisted, devicesBudget-head.spent, focus.describe)
		for _, device := range devices {
			line("%s", device)
		}
		if more > 0 {
			line("(%d more are not listed, so do not count or rule out devices.)", more)
		}
		if !request.House.Link().GetUp() {
			line("The house is unreachable, so these readings may be old.")
		}
	}

	if !request.Recalled.Empty() {
		line("%s\n%s", recalledHeading, strings.Join(request.Recalled.lines, "\n"))
	}
	newestFirst := slices.Clone(request.History)
	slices.Reverse(newestFirst)
	history, _ := fit(newestFirst, historyBudget, func(e Exchange) string {
		return "Earlier they said " + quote(e.Heard, historyBudget/3) + " and you replied " + quote(shownReply(request.House, e.Reply), historyBudget/2)
	})
	for _, exchange := range slices.Backward(history) {
		line("%s", exchange)
	}
	if recent, _ := fit(request.Recent, goalBudget, handle); len(recent) > 0 {
		line("Last talked about: %s", strings.Join(recent, ", "))
	}
	if request.Goal != "" {
		line("Still open: %s", quote(request.Goal, goalBudget))
	}

	now := request.Now
	if location, err := time.LoadLocation(request.Settings.GetTimeZone()); err == nil {
		now = now.In(location)
	}
	line("Now: %s", now.Format("Monday 2 January 2006, 15:04"))
	line("They are in: %s", cmp.Or(handle(request.Zone), "an unknown room"))
	if request.Confidence != nil {
		line("Recogniser's confidence: %.0f%%", *request.Confidence*100)
	}
	if request.Speech > 0 {
		line("Pace: %s", pace(request))
	}
	return text.String() + "Said: " + quote(request.Text, saidBudget)
}

func pace(request Request) string {
	switch wordsPerSecond := float64(len(strings.Fields(request.Text))) / request.Speech.Seconds(); {
	case wordsPerSecond < 1.5:
		return "slow or hesitant"
	case wordsPerSecond > 4:
		return "hurried"
	default:
		return "ordinary"
	}
}

// fit writes out items from the front, while they stay within a budget.
func fit[T any](items []T, budget int, write func(T) string) (lines []string, leftOut int) {
	for _, item := range items {
		line := write(item)
		if budget -= cost(line); budget < 0 {
			break
		}
		lines = append(lines, line)
	}
	return lines, len(items) - len(lines)
}

// cost counts a line with what parts it from the next.
func cost(line string) int { return len(line) + 2 }

func describe(device *housev1.Device) string {
	text := device.GetId() + " " + quote(device.GetName(), nameBudget)
	if aliases := device.GetAliases(); len(aliases) > 0 {
		text += " or " + quote(strings.Join(aliases, ", "), nameBudget)
	}
	if device.GetZone() != "" {
		text += " in " + device.GetZone()
	}
	if !device.GetAvailable() {
		text += " (unreachable)"
	}
	capabilities, _ := fit(device.GetCapabilities(), devicesBudget/4, describeCapability)
	return text + ": " + strings.Join(capabilities, "; ")
}

func describeCapability(capability *housev1.Capability) string {
	text := capability.GetName()
	if capability.GetShape() == housev1.Shape_SHAPE_COMMAND {
		if capability.GetTakesText() {
			return text + "(text)"
		}
		return text + "()"
	}
	if aliases := capability.GetAliases(); len(aliases) > 0 {
		text += " or " + quote(strings.Join(aliases, ", "), nameBudget)
	}
	switch value := capability.GetValue(); value.GetKind().(type) {
	case nil:
	case *housev1.Value_Text:
		text += "=" + quote(value.GetText(), nameBudget)
	default:
		text += "=" + house.Format(value) + strings.Trim(quote(capability.GetUnit(), 12), `"`)
	}
	switch capability.GetShape() {
	case housev1.Shape_SHAPE_RANGE:
		if capability.GetMin() != 0 || capability.GetMax() != 100 {
			text += fmt.Sprintf(" (%g to %g)", capability.GetMin(), capability.GetMax())
		}
	case housev1.Shape_SHAPE_CHOICE:
		choices := capability.GetChoices()
		text += " of " + quote(strings.Join(choices[:min(len(choices), maxChoices)], "|"), 2*nameBudget)
	}
	return text
}

// quote makes outside text inert: JSON's escapes hide line breaks, quotation marks and the angle
// brackets of a chat template's control tokens.
func quote(text string, budget int) string {
	for text = clip(text, budget); ; text = clip(text, len(text)*3/4) {
		if quoted, _ := json.Marshal(text); len(quoted) <= budget+2 {
			return string(quoted)
		}
	}
}

func clip(text string, budget int) string {
	return strings.ToValidUTF8(text[:min(len(text), budget)], "")
}
