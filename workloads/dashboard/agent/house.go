package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
)

func houseTools() []tool {
	return []tool{
		define(spec{
			name: "state", title: "Read devices", needs: view,
			description: "Lists devices as they are now, each with its capabilities and the values that act takes for them.",
		}, state),
		define(spec{
			name: "act", title: "Work devices", needs: control, effect: alters,
			description: "Sets capabilities of real devices. Each is sent once and read back, so trust the verdict, and do not send it again unasked. " +
				"Anything sensitive is not sent, whatever the token: it ends as needs_approval, an adult has a minute to approve it on Nova's page, and state shows what came of it.",
		}, act),
		define(spec{
			name: "say", title: "Say something to Nova", needs: control, effect: alters,
			description: "Runs one typed turn, as if it had been spoken, and returns the reply. It works real devices, and only those that speech may reach. Use it to check that a name or a phrase is understood.",
		}, say),
	}
}

type stateInput struct {
	Device string `json:"device,omitempty" jsonschema:"one device's id"`
	Zone   string `json:"zone,omitempty" jsonschema:"a zone's id or name; those inside it count too"`
	Kind   string `json:"kind,omitempty" jsonschema:"such as light, cover or sensor"`
	Search string `json:"search,omitempty" jsonschema:"only devices with this text in their id, name or an alias"`
	Paging
}

type device struct {
	ID           string       `json:"id"`
	Name         string       `json:"name"`
	Aliases      []string     `json:"aliases,omitempty"`
	Zone         string       `json:"zone,omitempty"`
	Kind         string       `json:"kind,omitempty"`
	Available    bool         `json:"available"`
	Shown        bool         `json:"shown" jsonschema:"panels draw it"`
	Spoken       bool         `json:"spoken" jsonschema:"speech reaches it"`
	Capabilities []capability `json:"capabilities"`
}

type capability struct {
	Name      string    `json:"name"`
	Shape     string    `json:"shape" jsonschema:"toggle, range, choice, color, reading or command"`
	Value     any       `json:"value,omitempty" jsonschema:"absent when it is not known"`
	Unit      string    `json:"unit,omitempty"`
	Range     []float64 `json:"range,omitempty" jsonschema:"the least and the most that may be set"`
	Choices   []string  `json:"choices,omitempty"`
	TakesText bool      `json:"takesText,omitempty"`
	Sensitive bool      `json:"sensitive,omitempty" jsonschema:"needs an adult's tap, but to lock, close or arm"`
}

type stateOutput struct {
	Devices    []device `json:"devices"`
	Stale      string   `json:"stale,omitempty" jsonschema:"why Home Assistant's readings are not live"`
	NextCursor string   `json:"nextCursor,omitempty"`
}

func state(ctx context.Context, h Household, in stateInput) (stateOutput, error) {
	response, err := housev1.NewHouseServiceClient(h.Home).GetHouse(ctx, &housev1.GetHouseRequest{})
	if err != nil {
		return stateOutput{}, err
	}
	now := house.New(response.GetZones(), response.GetDevices(), response.GetLink())
	zone := now.FindZone(in.Zone)
	switch {
	case in.Zone != "" && zone == nil:
		return stateOutput{}, fmt.Errorf("there is no zone %q; leave zone out to see each device's", in.Zone)
	case in.Device != "" && now.Device(in.Device) == nil:
		return stateOutput{}, fmt.Errorf("there is no device %q; find its id with search", in.Device)
	}
	wanted := slices.DeleteFunc(slices.Clone(now.Devices()), func(d *housev1.Device) bool {
		return in.Device != "" && d.GetId() != in.Device || in.Kind != "" && d.GetKind() != in.Kind || in.Zone != "" && !now.Within(d.GetZone(), zone.GetId()) ||
			!mentions(in.Search, d.GetId(), d.GetName()) && !mentions(in.Search, d.GetAliases()...)
	})
	devices, next, err := pageOf(in.Paging, wanted, (*housev1.Device).GetId)
	out := stateOutput{Devices: []device{}, Stale: now.Link().GetProblem(), NextCursor: next}
	for _, d := range devices {
		one := device{d.GetId(), d.GetName(), d.GetAliases(), d.GetZone(), d.GetKind(), d.GetAvailable(), d.GetShown(), d.GetSpoken(), []capability{}}
		for _, c := range d.GetCapabilities() {
			var span []float64
			if c.GetShape() == housev1.Shape_SHAPE_RANGE {
				span = []float64{c.GetMin(), c.GetMax()}
			}
			one.Capabilities = append(one.Capabilities,
				capability{c.GetName(), word(c.GetShape()), plain(c.GetValue()), c.GetUnit(), span, c.GetChoices(), c.GetTakesText(), c.GetSensitive()})
		}
		out.Devices = append(out.Devices, one)
	}
	return out, err
}

// plain gives a value as act takes it.
func plain(value *housev1.Value) any {
	switch kind := value.GetKind().(type) {
	case nil:
		return nil
	case *housev1.Value_On:
		return kind.On
	case *housev1.Value_Number:
		return kind.Number
	default:
		return house.Format(value)
	}
}

type actInput struct {
	Actions   []action `json:"actions"`
	RequestID string   `json:"requestId,omitempty" jsonschema:"makes a retry safe: an id that was used before returns its first result, and sends nothing"`
}

type action struct {
	Device     string `json:"device,omitempty" jsonschema:"a device's id; or else give zone"`
	Zone       string `json:"zone,omitempty" jsonschema:"a zone's id, for all its devices of a kind, or for a preset"`
	Kind       string `json:"kind,omitempty" jsonschema:"with zone, such as light"`
	Preset     string `json:"preset,omitempty" jsonschema:"with zone, in place of kind, capability and value"`
	Capability string `json:"capability,omitempty" jsonschema:"such as power or brightness"`
	Value      any    `json:"value,omitempty" jsonschema:"true or false, a number, a choice, or #rrggbb for color; a command takes none, or text"`
}

func (a action) translate() (*housev1.Action, error) {
	translated := &housev1.Action{Target: &housev1.Action_Device{Device: a.Device}, Capability: a.Capability}
	switch {
	case a.Device != "" && a.Zone+a.Kind+a.Preset == "":
	case a.Device == "" && a.Zone != "" && (a.Kind == "") != (a.Preset == ""):
		translated.Target = &housev1.Action_Scope{Scope: &housev1.Scope{Zone: a.Zone, Kind: a.Kind, Preset: a.Preset}}
	default:
		return nil, errors.New("name a device alone, or a zone with either a kind or a preset")
	}
	switch value := a.Value.(type) {
	case nil:
	case bool:
		translated.Value = house.On(value)
	case float64:
		translated.Value = house.Number(value)
	case string:
		var red, green, blue uint8
		translated.Value = house.Text(value)
		if _, err := fmt.Sscanf(value, "#%02x%02x%02x", &red, &green, &blue); err == nil && len(value) == len("#rrggbb") && a.Capability == house.Color {
			translated.Value = house.RGB(red, green, blue)
		}
	default:
		return nil, errors.New("its value must be true, false, a number or a text")
	}
	return translated, nil
}

type outcome struct {
	Device     string `json:"device"`
	Capability string `json:"capability"`
	Verdict    string `json:"verdict" jsonschema:"verified, already, moving, unreachable, refused, unverified (it may have been sent) or needs_approval"`
	Reason     string `json:"reason,omitempty"`
	Wanted     any    `json:"wanted,omitempty"`
	Value      any    `json:"value,omitempty" jsonschema:"the last that was read"`
}

func outcomesOf(all []*housev1.Outcome) []outcome {
	outcomes := []outcome{}
	for _, o := range all {
		outcomes = append(outcomes, outcome{o.GetDevice(), o.GetCapability(), word(o.GetVerdict()), o.GetReason(), plain(o.GetWanted()), plain(o.GetAfter())})
	}
	return outcomes
}

type actOutput struct {
	Outcomes []outcome `json:"outcomes"`
	Repeated bool      `json:"repeated,omitempty" jsonschema:"the requestId had been used, so nothing was sent"`
}

func act(ctx context.Context, h Household, in actInput) (actOutput, error) {
	request := &housev1.ExecuteRequest{RequestId: cmp.Or(in.RequestID, rand.Text()), Channel: housev1.Channel_CHANNEL_AGENT, Assurance: housev1.Assurance_ASSURANCE_TOUCHED}
	for i, a := range in.Actions {
		translated, err := a.translate()
		if err != nil {
			return actOutput{}, fmt.Errorf("nothing was sent, because of actions[%d]: %w", i, err)
		}
		request.Actions = append(request.Actions, translated)
	}
	response, err := housev1.NewHouseServiceClient(h.Home).Execute(ctx, request)
	return actOutput{outcomesOf(response.GetOutcomes()), response.GetRepeated()}, err
}

type sayInput struct {
	Text      string `json:"text" jsonschema:"without the wake word"`
	Zone      string `json:"zone,omitempty" jsonschema:"the room that it is said in, by id or name"`
	RequestID string `json:"requestId,omitempty" jsonschema:"makes a retry safe"`
}

type sayOutput struct {
	Reply    string    `json:"reply"`
	Ending   string    `json:"ending" jsonschema:"answered, asked (Nova asks back; say the answer), not_understood or failed"`
	Outcomes []outcome `json:"outcomes"`
}

func say(ctx context.Context, h Household, in sayInput) (sayOutput, error) {
	response, err := turnv1.NewTurnServiceClient(h.Turn).Say(ctx, &turnv1.SayRequest{Text: in.Text, Zone: in.Zone, RequestId: in.RequestID})
	trace := response.GetTurn().GetTrace()
	return sayOutput{response.GetTurn().GetReply(), word(trace.GetEnding()), outcomesOf(trace.GetOutcomes())}, err
}
