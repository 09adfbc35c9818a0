package panel

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	// As many choices and letters as fit side by side on the narrowest card.
	maxSegments       = 4
	maxSegmentLetters = 22
	maxStateReadings  = 2
)

// describe makes the card of one product, from its capabilities alone.
func describe(product []*housev1.Device, zoneName string) *panelv1.Card {
	main := product[0]
	card := &panelv1.Card{Device: main.GetId(), Title: without(main.GetName(), zoneName), Icon: deviceIcon(main), Tint: tint(main)}
	for _, capability := range main.GetCapabilities() {
		card.Controls = append(card.Controls, control(main, capability))
	}
	place(main.GetCapabilities(), card.GetControls())
	for _, part := range product[1:] {
		name := without(without(without(part.GetName(), main.GetName()), part.GetProduct()), zoneName)
		for i, capability := range part.GetCapabilities() {
			joined := control(part, capability)
			if joined.Device = part.GetId(); i == 0 {
				joined.Label = name
			} else {
				joined.Label = name + ": " + strings.ToLower(joined.GetLabel())
			}
			card.Controls = append(card.Controls, joined)
		}
	}
	readings := 0
	for _, control := range card.GetControls() {
		if widget := control.GetWidget(); widget == panelv1.Widget_WIDGET_TEXT || widget == panelv1.Widget_WIDGET_MOMENT {
			readings++
			control.TellsState = readings <= maxStateReadings
		}
	}
	return card
}

// place puts the device's main toggle and one more control on the card itself.
func place(capabilities []*housev1.Capability, controls []*panelv1.Control) {
	first := func(shape housev1.Shape) int {
		return slices.IndexFunc(capabilities, func(c *housev1.Capability) bool { return c.GetShape() == shape })
	}
	// The toggle must come first to stand for the whole device, which a speaker's mute does not.
	head := slices.IndexFunc(capabilities, func(c *housev1.Capability) bool { return c.GetShape() != housev1.Shape_SHAPE_READING })
	body := []housev1.Shape{housev1.Shape_SHAPE_RANGE, housev1.Shape_SHAPE_CHOICE}
	if head >= 0 && head == first(housev1.Shape_SHAPE_TOGGLE) {
		controls[head].Place, controls[head].TellsState = panelv1.Place_PLACE_HEAD, true
	} else {
		body = append(body, housev1.Shape_SHAPE_COMMAND, housev1.Shape_SHAPE_COLOR)
		if choice := first(housev1.Shape_SHAPE_CHOICE); choice >= 0 {
			controls[choice].TellsState = true
		}
	}
	for _, shape := range body {
		if i := first(shape); i >= 0 {
			controls[i].Place = panelv1.Place_PLACE_BODY
			return
		}
	}
}

func control(device *housev1.Device, capability *housev1.Capability) *panelv1.Control {
	made := &panelv1.Control{Capability: capability.GetName(), Label: house.Label(capability.GetName()), Widget: widget(device, capability)}
	made.Words = house.OwnLabels(capability.GetChoices()...)
	switch on, off, special := house.StateWords(device, capability.GetName()); {
	case special:
		made.Words = map[string]string{"on": on, "off": off}
	case capability.GetName() == house.Condition:
		made.Words = house.OwnLabels(slices.Collect(maps.Keys(weatherIcons))...)
	case capability.GetName() == house.Items:
		made.Suffix = "on the list"
	case device.GetKind() == house.KindPerson:
		made.Words = house.OwnLabels("not_home")
	}
	return made
}

func widget(device *housev1.Device, capability *housev1.Capability) panelv1.Widget {
	switch capability.GetShape() {
	case housev1.Shape_SHAPE_TOGGLE:
		// What a one-way device was last told may be wrong, so both directions stay on offer.
		return pick(device.GetAssumed(), panelv1.Widget_WIDGET_BUTTONS, panelv1.Widget_WIDGET_SWITCH)
	case housev1.Shape_SHAPE_RANGE:
		// Half a degree matters, and is too fine for a finger on a bar.
		return pick(capability.GetUnit() == "%" || capability.GetUnit() == "K", panelv1.Widget_WIDGET_SLIDER, panelv1.Widget_WIDGET_STEPPER)
	case housev1.Shape_SHAPE_CHOICE:
		choices := capability.GetChoices()
		few := len(choices) <= maxSegments && utf8.RuneCountInString(strings.Join(choices, "")) <= maxSegmentLetters
		return pick(few, panelv1.Widget_WIDGET_SEGMENTS, panelv1.Widget_WIDGET_MENU)
	case housev1.Shape_SHAPE_COLOR:
		return panelv1.Widget_WIDGET_COLORS
	case housev1.Shape_SHAPE_COMMAND:
		return pick(capability.GetTakesText(), panelv1.Widget_WIDGET_ENTRY, panelv1.Widget_WIDGET_BUTTON)
	default:
		return pick(device.GetClass() == "timestamp", panelv1.Widget_WIDGET_MOMENT, panelv1.Widget_WIDGET_TEXT)
	}
}

func pick[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}

// without drops leading words: on the kitchen's screen, "Kitchen Ceiling Light" is "Ceiling Light".
func without(name, words string) string {
	prefix := words + " "
	if words == "" || len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
		return name
	}
	initial, size := utf8.DecodeRuneInString(name[len(prefix):])
	if !unicode.IsLetter(initial) {
		return name
	}
	return string(unicode.ToUpper(initial)) + name[len(prefix)+size:]
}
