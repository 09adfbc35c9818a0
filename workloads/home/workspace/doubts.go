package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
)

type answer struct {
	label string
	sets  map[string]any
}

type question struct {
	text string
	// answers has the cautious one first. Each leaves its mark in the Device, so that it is not asked again.
	answers []answer
}

func askOfCommand(text string) question {
	return question{text, []answer{
		{"Only with an adult's tap", map[string]any{"risk": string(v1.RiskSensitive)}},
		{"Anyone, by voice too", map[string]any{"risk": string(v1.RiskOrdinary)}},
	}}
}

var questions = map[string]question{
	house.KindSwitch: {"Should “turn everything off” reach it? A lamp should go off, and a freezer never.", []answer{
		{"No, only when it is named", map[string]any{"excluded": true}},
		{"Yes, like a lamp", map[string]any{"inEverything": true}},
	}},
	house.KindScript: askOfCommand("Who may run this script? Nova cannot see what it does, and it could unlock a door."),
	house.KindButton: askOfCommand("Who may press this button? Nova cannot see what it does, and it could open a gate."),
}

// ListDoubts implements WorkspaceService.
func (s *Service) ListDoubts(ctx context.Context, _ *workspacev1.ListDoubtsRequest) (*workspacev1.ListDoubtsResponse, error) {
	listed, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	records := byKey(listed.GetRecords())
	compiled, now := s.Compiler()(sourceOf(listed.GetRecords()))
	declared := map[string]v1.DeviceSpec{}
	for _, device := range compiled.Spec.Devices {
		declared[device.Name] = device.Spec
	}
	response := &workspacev1.ListDoubtsResponse{}
	for _, device := range now.Devices() {
		if !doubtful(device, declared[device.GetId()]) {
			continue
		}
		asked, record := questions[device.GetKind()], records[manifest.Key{Kind: v1.KindDevice, Name: device.GetId()}]
		doubt := &workspacev1.Doubt{Device: device.GetId(), DeviceName: device.GetName(), ZoneName: now.Zone(device.GetZone()).GetName(), Question: asked.text}
		for _, answer := range asked.answers {
			spec := specOf(record.GetDeclared()).AsMap()
			maps.Copy(spec, answer.sets)
			doubt.Answers = append(doubt.Answers, &workspacev1.Answer{
				Label: answer.label, Edit: &workspacev1.Edit{Kind: v1.KindDevice, Name: device.GetId(), Version: record.GetVersion(), Spec: structOf(spec)},
			})
		}
		response.Doubts = append(response.Doubts, doubt)
	}
	slices.SortStableFunc(response.Doubts, func(a, b *workspacev1.Doubt) int {
		return cmp.Or(cmp.Compare(a.GetQuestion(), b.GetQuestion()), cmp.Compare(a.GetZoneName(), b.GetZoneName()), cmp.Compare(a.GetDeviceName(), b.GetDeviceName()))
	})
	return response, nil
}

// doubtful passes over what nobody can reach, and groups, which the gate judges member by member.
func doubtful(device *housev1.Device, declared v1.DeviceSpec) bool {
	_, asked := questions[device.GetKind()]
	switch {
	case !asked, len(device.GetMembers()) > 0, declared.Risk != "":
		return false
	case device.GetKind() == house.KindSwitch:
		return device.GetShown() && !declared.Excluded && !declared.InEverything
	default:
		return device.GetShown() || device.GetSpoken()
	}
}
