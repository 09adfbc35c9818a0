package phone

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/problem"
)

var (
	amount     = regexp.MustCompile(`(?i)^(-?\d+(?:[.,]\d+)?)\s*(?:%|percent|°|degrees)?\s*([cf])?$`)
	powerWords = map[string]bool{"on": true, "true": true, "yes": true, "1": true, "off": false, "false": false, "no": false, "0": false}
	wholeHouse = []string{"house", "home", "wholehouse", "everywhere"}
)

// change is an action, and how to say that it has held.
type change struct {
	action *housev1.Action
	// held has a place for the word {already}.
	held string
}

func (p *Phones) setZone(ctx context.Context, asked request) (answer, error) {
	// A variable that came out empty must never mean the whole house.
	if asked.fields["zone"] == "" {
		return answer{}, unclear("Which room? Give its name as the field zone.")
	}
	got, err := p.deps.House.GetHouse(ctx, &housev1.GetHouseRequest{})
	if err != nil {
		return answer{}, err
	}
	if !got.GetLink().GetUp() {
		return answer{}, refusal{problem.Unavailable, "Home Assistant is not connected, so nothing can be changed just now."}
	}
	now := house.New(got.GetZones(), got.GetDevices(), got.GetLink())
	zone, err := findZone(now, asked.fields["zone"])
	if err != nil {
		return answer{}, err
	}
	changes, err := changesOf(now, zone, asked.fields)
	if err != nil {
		return answer{}, err
	}
	// Whatever rights the token has, a shortcut is not an adult's tap on this very action.
	execute := &housev1.ExecuteRequest{RequestId: asked.id, Assurance: housev1.Assurance_ASSURANCE_TOUCHED}
	for _, wanted := range changes {
		execute.Actions = append(execute.Actions, wanted.action)
	}
	executed, err := p.deps.House.Execute(ctx, execute)
	if err != nil {
		return answer{}, err
	}
	return tell(zone.GetName(), changes, executed), nil
}

// findZone gives the whole house as a zone with no id.
func findZone(now *house.House, name string) (*housev1.Zone, error) {
	if zone := now.Zone(name); zone != nil {
		return zone, nil
	}
	for _, said := range []string{fold(name), fold(strings.TrimPrefix(strings.ToLower(name), "the "))} {
		found := slices.DeleteFunc(slices.Clone(now.Zones()), func(zone *housev1.Zone) bool {
			return said == "" || !slices.ContainsFunc(append([]string{zone.GetName(), zone.GetId()}, zone.GetAliases()...), func(own string) bool { return fold(own) == said })
		})
		switch {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return nil, unclear("More than one room is called %.60s. Use its id instead.", name)
		case slices.Contains(wholeHouse, said):
			return &housev1.Zone{Name: "the house"}, nil
		}
	}
	return nil, refusal{problem.NotFound, fmt.Sprintf("There is no room called %.60s.", strings.TrimRight(name, "."))}
}

func changesOf(now *house.House, zone *housev1.Zone, fields map[string]string) ([]change, error) {
	var changes []change
	add := func(scope *housev1.Scope, capability string, value *housev1.Value, held string) {
		scope.Zone = zone.GetId()
		changes = append(changes, change{&housev1.Action{Target: &housev1.Action_Scope{Scope: scope}, Capability: capability, Value: value}, held})
	}
	power, preset, brightness := fields["power"], fields["preset"], fields["brightness"]
	if power != "" {
		on, known := powerWords[fold(power)]
		switch {
		case !known:
			return nil, unclear("Power should be on or off.")
		case !on && (preset != "" || brightness != ""):
			return nil, unclear("The lights can't be off and have a preset or a brightness too.")
		case on:
			add(&housev1.Scope{Kind: house.KindLight}, house.Power, house.On(true), "the lights are {already}on")
		default:
			add(&housev1.Scope{Kind: house.KindLight}, house.Power, house.On(false), "the lights are {already}off")
		}
	}
	if preset != "" {
		offered := now.PresetNames()[zone.GetId()]
		i := slices.IndexFunc(offered, func(name string) bool { return strings.EqualFold(name, preset) })
		if i < 0 {
			i = slices.IndexFunc(offered, func(name string) bool { return fold(name) != "" && fold(name) == fold(preset) })
		}
		if i < 0 {
			speech := fmt.Sprintf("There is no preset called %.60s in %s.", preset, zone.GetName())
			if len(offered) > 0 {
				speech += " It has " + list(offered, "and") + "."
			}
			return nil, refusal{problem.NotFound, speech}
		}
		add(&housev1.Scope{Preset: offered[i]}, "", nil, offered[i]+" is {already}set")
	}
	if brightness != "" {
		switch percent, unit, valid := number(brightness); {
		case !valid || unit != "" || percent < 0 || percent > 100:
			return nil, unclear("Brightness should be a number from 0 to 100.")
		case percent > 0 && percent < 1:
			return nil, unclear("Brightness is in percent, so half is 50.")
		case percent == 0:
			add(&housev1.Scope{Kind: house.KindLight}, house.Power, house.On(false), "the lights are {already}off")
		default:
			add(&housev1.Scope{Kind: house.KindLight}, house.Brightness, house.Number(percent), fmt.Sprintf("the brightness is {already}%g percent", percent))
		}
	}
	if fields["temperature"] != "" {
		degrees, unit, valid := number(fields["temperature"])
		if !valid {
			return nil, unclear("The temperature should be a number.")
		}
		for _, device := range now.InScope(&housev1.Scope{Zone: zone.GetId(), Kind: house.KindClimate}, house.TargetTemperature) {
			if own := house.Capability(device, house.TargetTemperature).GetUnit(); !strings.HasSuffix(own, unit) {
				return nil, unclear("This house takes temperatures in %s.", own)
			}
		}
		add(&housev1.Scope{Kind: house.KindClimate}, house.TargetTemperature, house.Number(degrees), fmt.Sprintf("the temperature is {already}set to %g degrees", degrees))
	}
	if len(changes) == 0 {
		return nil, unclear("What should I do in %s? Give power, preset, brightness or temperature.", zone.GetName())
	}
	return changes, nil
}

// number reads "50", "50%" and "21,5 °C". The unit is "C", "F" or nothing.
func number(text string) (value float64, unit string, valid bool) {
	parts := amount.FindStringSubmatch(text)
	if parts == nil {
		return 0, "", false
	}
	value, err := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64)
	return value, strings.ToUpper(parts[2]), err == nil
}
