package activity

import (
	"cmp"
	"fmt"
	"strings"

	"google.golang.org/protobuf/types/known/timestamppb"

	activityv1 "nova.home.arpa/nova/api/proto/nova/activity/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/journal"
)

var causes = map[housev1.Cause]string{
	housev1.Cause_CAUSE_UNSPECIFIED: "Outside Nova",
	housev1.Cause_CAUSE_USER:        "Through Home Assistant",
	housev1.Cause_CAUSE_AUTOMATION:  "An automation in Home Assistant",
}

var manners = map[housev1.Channel]string{
	housev1.Channel_CHANNEL_VOICE:    "by voice",
	housev1.Channel_CHANNEL_CHAT:     "by typing",
	housev1.Channel_CHANNEL_PANEL:    "by touch",
	housev1.Channel_CHANNEL_AGENT:    "by an agent",
	housev1.Channel_CHANNEL_CLI:      "on the command line",
	housev1.Channel_CHANNEL_SCHEDULE: "set ahead",
}

// teller puts entries into the household's words.
type teller struct {
	house *house.House
	spec  *config.Spec
	// device, when set, is the only one told of.
	device string
}

// request takes the turn's word for whose voice it was, since an ordinary command does not wait to learn that.
func (t teller) request(asked journal.Entry, turn *turnv1.Turn) *activityv1.Entry {
	request, principal := asked.Request, asked.Request.GetPrincipal()
	if voice, _ := rpc.CutVoice(turn.GetTrace().GetPrincipal()); voice.Person != "" {
		principal = turn.GetTrace().GetPrincipal()
	}
	entry := &activityv1.Entry{
		Id: "request/" + request.GetRequestId(), At: asked.Response.GetAuthorizedAt(), Channel: request.GetChannel(),
		By: t.who(principal, request.GetChannel(), request.GetZone()),
	}
	var approver string
	for _, outcome := range asked.Response.GetOutcomes() {
		// A panel asks before a sensitive change, and the answer is a request of its own.
		question := request.GetAssurance() == housev1.Assurance_ASSURANCE_TOUCHED && outcome.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL
		// Media is turned down for every turn, which would bury all else.
		ducking := request.GetPrincipal() == house.DuckingPrincipal && t.device == ""
		if !question && !ducking && (t.device == "" || t.device == outcome.GetDevice()) {
			entry.Changes = append(entry.Changes, t.change(outcome))
			approver = cmp.Or(approver, outcome.GetApprovedBy())
		}
	}
	if approver != "" {
		entry.By += ", approved by " + t.person(cmp.Or(rpc.PersonIn(approver), approver))
	}
	if len(entry.GetChanges()) > 0 {
		entry.Turn = turn
	}
	return entry
}

// turn tells only of one that asked nothing of the gate, since the others come with their requests.
func (t teller) turn(turn *turnv1.Turn) *activityv1.Entry {
	trace := turn.GetTrace()
	entry := &activityv1.Entry{
		Id: "turn/" + trace.GetId(), At: trace.GetStartedAt(), Channel: trace.GetChannel(), By: t.who(trace.GetPrincipal(), trace.GetChannel(), trace.GetZone()),
	}
	if ending := trace.GetEnding(); ending == turnv1.Ending_ENDING_SHADOWED || len(trace.GetOutcomes()) == 0 && ending != turnv1.Ending_ENDING_SILENT {
		entry.Turn = turn
	}
	return entry
}

func (t teller) sighting(seen sighting) *activityv1.Entry {
	entry := &activityv1.Entry{Id: fmt.Sprintf("seen/%d", seen.at.UnixMicro()), At: timestamppb.New(seen.at), By: causes[seen.cause]}
	for _, outcome := range seen.outcomes {
		entry.Changes = append(entry.Changes, t.change(outcome))
	}
	return entry
}

// who reads a principal such as "sam at panel hall".
func (t teller) who(principal string, channel housev1.Channel, zone string) string {
	if principal == house.DuckingPrincipal {
		return "Nova, while it listened"
	}
	switch channel {
	case housev1.Channel_CHANNEL_ROUTINE:
		return principal + ", a routine"
	case housev1.Channel_CHANNEL_ALERT:
		return principal
	case housev1.Channel_CHANNEL_CLIMATE:
		return "Nova, holding the temperature"
	default:
	}
	manner := manners[channel]
	if name := t.house.Zone(zone).GetName(); name != "" && channel == housev1.Channel_CHANNEL_VOICE {
		manner += " in " + name
	}
	if voice, signedIn := rpc.CutVoice(principal); voice.Person != "" && voice.Person != rpc.PersonIn(signedIn) {
		who := t.person(voice.Person)
		if voice.Presumed {
			who = "Probably " + who
		}
		if person := rpc.PersonIn(signedIn); person != "" {
			manner += ", signed in as " + t.person(person)
		}
		return who + ", " + manner
	} else if voice.Person != "" {
		principal = signedIn
	}
	if person, token, found := strings.Cut(principal, " with token "); found {
		return t.person(person) + ", with the token " + token
	}
	if person, chat, found := strings.Cut(principal, " in chat "); found {
		return t.person(person) + ", in the chat " + chat
	}
	if panel, found := strings.CutPrefix(principal, "panel "); found {
		return t.panel(panel) + ", " + manner
	}
	if person, panel, found := strings.Cut(principal, " at panel "); found {
		return t.person(person) + " at " + t.panel(panel) + ", " + manner
	}
	return t.person(principal) + ", " + manner
}

func (t teller) person(name string) string {
	for _, person := range t.spec.People {
		if person.Name == name && person.Spec.DisplayName != "" {
			return person.Spec.DisplayName
		}
	}
	return cmp.Or(house.Label(name), "Someone")
}

func (t teller) panel(name string) string {
	spec, _ := t.spec.Panel(name)
	return cmp.Or(spec.DisplayName, house.Label(strings.TrimSuffix(name, "-panel"))+" panel")
}

func (t teller) change(outcome *housev1.Outcome) *activityv1.Change {
	device, name := t.house.Device(outcome.GetDevice()), outcome.GetCapability()
	change := &activityv1.Change{
		Device: outcome.GetDevice(), DeviceName: cmp.Or(device.GetName(), outcome.GetDeviceName(), outcome.GetDevice()),
		What: house.Label(name), Verdict: outcome.GetVerdict(), Reason: outcome.GetReason(),
	}
	switch wanted := outcome.GetWanted().GetKind().(type) {
	case *housev1.Value_On:
		on, off, special := house.StateWords(device, name)
		if !wanted.On {
			on = off
		}
		if special || name == house.Power {
			change.What = on
		} else {
			change.What += " " + strings.ToLower(on)
		}
	case *housev1.Value_Number:
		change.What += " " + house.Amount(wanted.Number, house.Capability(device, name).GetUnit())
	case *housev1.Value_Text:
		change.What += ": " + house.Label(wanted.Text)
	}
	return change
}
