package mqtt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// longestText is just over what Nova takes, so that it can tell the owner of a longer one.
const longestText = 256

func describe(device v1.MQTTDevice) *adapterv1.Device {
	described := &adapterv1.Device{
		Id: device.Name, Name: cmp.Or(device.DisplayName, house.Label(device.Name)), Aliases: device.Aliases, Zone: device.Zone, Kind: device.Kind, Class: device.Class,
	}
	for _, c := range device.Capabilities {
		capability := adapterkit.Reading(c.Name, c.Unit, c.Aliases...)
		switch {
		case c.Toggle != nil:
			capability = adapterkit.Toggle(c.Name, c.Aliases...)
		case c.Range != nil:
			capability = adapterkit.Range(c.Name, c.Unit, c.Range.Min, c.Range.Max, stepOf(c.Range), c.Aliases...)
		case c.Choice != nil:
			capability = adapterkit.Choice(c.Name, c.Choice.Options, c.Aliases...)
		}
		capability.Sensitive = c.Sensitive
		described.Capabilities = append(described.Capabilities, capability)
	}
	return described
}

// stepOf is never finer than the device can count, or some values could not be verified.
func stepOf(r *v1.MQTTRange) float64 {
	if r.FullScale > 0 {
		return max(cmp.Or(r.Step, 1), r.Max/float64(r.FullScale))
	}
	return cmp.Or(r.Step, 1)
}

// extract finds a field's text in a message, and reports whether the message speaks of it. The text
// is empty for null, and for a topic that was cleared.
func extract(field v1.MQTTField, message []byte) (text string, found bool) {
	text = strings.TrimSpace(strings.TrimPrefix(string(message), "\ufeff"))
	if field.Path == "" || text == "" {
		return text, true
	}
	keys := strings.Split(field.Path, ".")
	for i, key := range keys {
		keys[i] = gjson.Escape(key)
	}
	result := gjson.Get(text, strings.Join(keys, "."))
	return result.String(), result.Exists() && gjson.Valid(text)
}

// means compares a reported text with a payload, which may be written as a JSON string.
func means(text, payload string) bool {
	var unquoted string
	return strings.EqualFold(text, payload) || json.Unmarshal([]byte(payload), &unquoted) == nil && strings.EqualFold(text, unquoted)
}

// decode is nil for an unknown value. What fits no mapping stays text, which Nova then names as a misreport.
func decode(c v1.MQTTCapability, text string) *adapterv1.Value {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case text == "", err == nil && math.IsNaN(number):
		return nil
	case c.Toggle != nil && (means(text, c.Toggle.OnPayload) || means(text, c.Toggle.OffPayload)):
		return adapterkit.On(means(text, c.Toggle.OnPayload))
	case c.Choice != nil:
		if at := slices.IndexFunc(c.Choice.Options, func(option string) bool { return means(text, payloadOf(c.Choice, option)) }); at >= 0 {
			return adapterkit.Text(c.Choice.Options[at])
		}
	case c.Reading != nil && c.Reading.OnPayload != "":
		return adapterkit.On(means(text, c.Reading.OnPayload))
	case err == nil && c.Range != nil && c.Range.FullScale > 0:
		step := stepOf(c.Range)
		scaled := math.Round(number/float64(c.Range.FullScale)*c.Range.Max/step) * step
		if number <= float64(c.Range.FullScale) {
			scaled = min(scaled, c.Range.Max)
		}
		return adapterkit.Number(scaled)
	case err == nil:
		return adapterkit.Number(number)
	}
	return adapterkit.Text(fmt.Sprintf("%.*s", longestText, text))
}

func payloadOf(choice *v1.MQTTChoice, option string) string {
	return cmp.Or(choice.Payloads[option], option)
}

// encode makes the message for a value that fits. Under a path, a payload that is JSON stays as it is, and any other is a string.
func encode(c v1.MQTTCapability, value *adapterv1.Value) []byte {
	var payload string
	switch {
	case c.Toggle != nil && value.GetOn():
		payload = c.Toggle.OnPayload
	case c.Toggle != nil:
		payload = c.Toggle.OffPayload
	case c.Choice != nil:
		payload = payloadOf(c.Choice, value.GetText())
	case c.Range.FullScale > 0:
		payload = strconv.FormatFloat(math.Round(value.GetNumber()/c.Range.Max*float64(c.Range.FullScale)), 'f', 0, 64)
	default:
		// Adding steps leaves such numbers as 0.30000000000000004.
		payload = strconv.FormatFloat(math.Round(value.GetNumber()*1e9)/1e9, 'f', -1, 64)
	}
	if c.Command.Path == "" {
		return []byte(payload)
	}
	var content any = payload
	if json.Valid([]byte(payload)) {
		content = json.RawMessage(payload)
	}
	for _, key := range slices.Backward(strings.Split(c.Command.Path, ".")) {
		content = map[string]any{key: content}
	}
	message, _ := json.Marshal(content) // It holds only strings and valid JSON.
	return message
}
