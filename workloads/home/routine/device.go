package routine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

const devicePrefix = config.RoutineKind + "."

var channelCauses = map[housev1.Channel]string{
	housev1.Channel_CHANNEL_VOICE: "By voice", housev1.Channel_CHANNEL_CHAT: "By a typed request", housev1.Channel_CHANNEL_PANEL: "By touch",
	housev1.Channel_CHANNEL_CLI: "From the command line", housev1.Channel_CHANNEL_SCHEDULE: "By a delayed command", housev1.Channel_CHANNEL_AGENT: "By an agent",
	housev1.Channel_CHANNEL_ALERT: "By an alert",
}

// devices describes the routines to the house. Speech knows only those with a phrase, so that one
// called "Porch light" never competes with the lamp.
func (s *Service) devices() []*housev1.Device {
	view := s.deps.House.Now()
	var devices []*housev1.Device
	for _, d := range s.routines {
		if d.spec.Paused {
			continue
		}
		mark, activity := "never", "idle"
		if last := s.newest(d.name, (*run).began); last != nil {
			if mark = last.ID; last.running() {
				activity = "running"
			}
		}
		zone, phrases := view.Zone(d.spec.Zone).GetId(), d.phrases()
		devices = append(devices, &housev1.Device{
			Id: devicePrefix + d.name, Name: d.called, Aliases: phrases, Zone: zone, Kind: config.RoutineKind,
			Available: true, Shown: zone != "", Spoken: len(phrases) > 0, Excluded: true,
			Capabilities: []*housev1.Capability{
				{Name: house.Activity, Shape: housev1.Shape_SHAPE_READING, Value: house.Text(activity)},
				{Name: house.Activate, Shape: housev1.Shape_SHAPE_COMMAND, Value: house.Text(mark)},
				{Name: house.Stop, Shape: housev1.Shape_SHAPE_COMMAND},
			},
		})
	}
	return devices
}

func (d *definition) phrases() (phrases []string) {
	for _, trigger := range d.spec.Triggers {
		if trigger.Phrase != "" {
			phrases = append(phrases, trigger.Phrase)
		}
	}
	return phrases
}

// Handle activates or stops a routine for the gate. Its error is a speakable clause.
func (s *Service) Handle(ctx context.Context, request *housev1.ExecuteRequest, action *housev1.Action) error {
	err := s.change(ctx, func(now time.Time) error {
		d := s.definition(strings.TrimPrefix(action.GetDevice(), devicePrefix))
		if d == nil {
			return errors.New("there is no such routine")
		}
		if action.GetCapability() == house.Activate {
			_, err := s.begin(d, s.originOf(request, d), s.deps.House.Now(), now)
			return err
		}
		r := s.newest(d.name, (*run).running)
		// A routine that stops another wants it stopped, and does not mind that it is.
		if r == nil && request.GetChannel() != housev1.Channel_CHANNEL_ROUTINE {
			return errors.New("it is not running")
		}
		if r != nil {
			s.cancel(r, stopped, now)
		}
		return nil
	})
	if err != nil {
		return errors.New(status.Convert(err).Message())
	}
	return nil
}

func (s *Service) originOf(request *housev1.ExecuteRequest, d *definition) origin {
	if request.GetChannel() != housev1.Channel_CHANNEL_ROUTINE {
		return origin{
			Cause: channelCauses[request.GetChannel()], By: request.GetPrincipal(), Asked: true, TellIn: cmp.Or(request.GetZone(), d.spec.Zone),
			Starter: request.GetPrincipal(), Spoke: request.GetAssurance() == housev1.Assurance_ASSURANCE_HEARD,
		}
	}
	from := origin{Cause: "By the routine " + request.GetPrincipal(), Starter: request.GetStarter().GetPrincipal(), Spoke: request.GetStarter().GetSpoke()}
	if at := slices.IndexFunc(s.runs, func(r *run) bool { return strings.HasPrefix(request.GetRequestId(), requestPrefix+r.ID+"/") }); at >= 0 {
		from.Chain, from.TellIn = s.runs[at].chain(), s.runs[at].From.TellIn
	}
	return from
}
