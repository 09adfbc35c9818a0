package agent

import (
	"context"

	activityv1 "nova.home.arpa/nova/api/proto/nova/activity/v1"
	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func healthTools() []tool {
	return []tool{
		define(spec{
			name: "status", title: "Read Nova's status", needs: view,
			description: "Says at once what Nova knows not to work, with causes and remedies. It tries nothing; doctor does.",
		}, readStatus),
		define(spec{
			name: "doctor", title: "Check the whole household", needs: configure,
			description: "Checks every part, from Home Assistant to a synthetic spoken turn, and gives a remedy with each failure. It changes nothing, and can take a minute.",
		}, func(ctx context.Context, h Household, _ struct{}) (*doctorv1.DiagnoseResponse, error) {
			return h.Diagnose(ctx)
		}),
		define(spec{
			name: "journal", title: "Read the journal", needs: activity,
			description: "Lists who or what changed each device, newest first, with each turn's stages and its words for as long as they are kept.",
		}, func(ctx context.Context, h Household, in journalInput) (*activityv1.ListActivityResponse, error) {
			return activityv1.NewActivityServiceClient(h.Home).ListActivity(ctx,
				&activityv1.ListActivityRequest{Device: in.Device, PageSize: uint32(in.size()), PageToken: in.Cursor})
		}),
	}
}

type journalInput struct {
	Device string `json:"device,omitempty" jsonschema:"only what concerns the device with this id"`
	Paging
}

type statusOutput struct {
	Version     string   `json:"version"`
	Household   string   `json:"household"`
	Connected   bool     `json:"connected" jsonschema:"Home Assistant answers"`
	Zones       uint32   `json:"zones"`
	Devices     uint32   `json:"devices"`
	SpeechReady bool     `json:"speechReady"`
	Problems    []string `json:"problems" jsonschema:"the first 200 lost parts, refused manifests and objects that are not ready"`
}

func readStatus(ctx context.Context, h Household, _ struct{}) (statusOutput, error) {
	s, err := householdv1.NewHouseholdServiceClient(h.Home).GetStatus(ctx, &householdv1.GetStatusRequest{})
	problems := []string{}
	if !s.GetLink().GetUp() {
		problems = append(problems, s.GetLink().GetProblem())
	}
	problems = append(append(problems, s.GetLosses()...), described(s.GetProblems())...)
	for _, verdict := range s.GetVerdicts() {
		if !verdict.GetReady() {
			problems = append(problems, manifest.KeyOf(verdict).String()+" is not ready: "+verdict.GetMessage())
		}
	}
	return statusOutput{s.GetVersion(), s.GetHouseholdName(), s.GetLink().GetUp(), s.GetZones(), s.GetDevices(), s.GetSpeechReady(), capped(problems)}, err
}
