package turn

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"google.golang.org/grpc"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	reportEvery = 5 * time.Second
	reportRetry = 250 * time.Millisecond
)

func (t *Turn) followHouse(ctx context.Context) {
	away := &housev1.Link{Problem: "Nova's home workload is not answering"}
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[housev1.WatchResponse], error) {
			return housev1.NewHouseServiceClient(t.options.Home).Watch(ctx, &housev1.WatchRequest{})
		},
		func(message *housev1.WatchResponse) { t.House.Set(t.House.Now().After(message)) },
		func(err error) {
			if last := t.House.Now(); last != nil && last.Link() != away {
				slog.Warn("home is not answering", "error", err)
				t.House.Set(last.Updated(nil, away))
			}
		})
}

func (t *Turn) followSettings(ctx context.Context) {
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[householdv1.WatchSettingsResponse], error) {
			return householdv1.NewHouseholdServiceClient(t.options.Home).WatchSettings(ctx, &householdv1.WatchSettingsRequest{})
		},
		func(message *householdv1.WatchSettingsResponse) { t.Settings.Set(message.GetSettings()) },
		func(error) {})
}

func (t *Turn) followRoster(ctx context.Context) { t.speakers.Follow(ctx, t.Dialogue.Forget) }

func (t *Turn) followNames(ctx context.Context) {
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[memoryv1.WatchNamesResponse], error) {
			return memoryv1.NewLearningServiceClient(t.options.Home).WatchNames(ctx, &memoryv1.WatchNamesRequest{})
		},
		func(message *memoryv1.WatchNamesResponse) { t.Dialogue.Learn(message.GetNames()) },
		func(error) {})
}

// followAnnouncements plays each announcement once, although home repeats it to every new stream
// until it is acknowledged. One that is withdrawn, as a reminder is once done, stops or never starts.
func (t *Turn) followAnnouncements(ctx context.Context) {
	client := announcementv1.NewAnnouncementServiceClient(t.options.Home)
	var taken sync.Map
	var playing sync.WaitGroup
	defer playing.Wait()
	var alarms []string
	end := func(id string) {
		if withdraw, known := taken.LoadAndDelete(id); known {
			withdraw.(context.CancelFunc)()
		}
	}
	rpc.Follow(ctx,
		func(ctx context.Context) (grpc.ServerStreamingClient[announcementv1.WatchResponse], error) {
			stream, err := client.Watch(ctx, &announcementv1.WatchRequest{WithWithdrawals: true})
			// An alarm outlives home, but a home that is back cannot withdraw it, and sends those that stand.
			for err == nil && len(alarms) > 0 {
				end(alarms[0])
				alarms = alarms[1:]
			}
			return stream, err
		},
		func(message *announcementv1.WatchResponse) {
			if id := message.GetWithdrawn(); id != "" {
				end(id)
				return
			}
			id := message.GetAnnouncement().GetId()
			wanted, withdraw := context.WithCancel(ctx)
			if _, again := taken.LoadOrStore(id, withdraw); again {
				withdraw()
				return
			}
			if message.GetAnnouncement().GetAlarm() {
				alarms = append(alarms, id)
			}
			playing.Go(func() {
				defer withdraw()
				if !t.hub.Announce(wanted, message.GetAnnouncement()) {
					return
				}
				if _, err := client.Acknowledge(ctx, &announcementv1.AcknowledgeRequest{Id: id}, grpc.WaitForReady(true)); err == nil {
					// A stream that opened just before the acknowledgement may still deliver it.
					time.AfterFunc(time.Minute, func() { taken.Delete(id) })
				}
			})
		},
		func(error) {})
}

// report tells home about satellites and engines.
func (t *Turn) report(ctx context.Context) {
	client := householdv1.NewHouseholdServiceClient(t.options.Home)
	for {
		_, satellitesChanged := t.hub.Changed.Get()
		_, enginesChanged := t.engines.Changed.Get()
		wyomingProblem, wyomingChanged := t.wyoming.Problem.Get()
		t.hub.SetDeaf(!t.engines.Hears())
		attempt, cancel := context.WithTimeout(ctx, reportEvery)
		_, err := client.ReportVoice(attempt, &householdv1.ReportVoiceRequest{Satellites: append(t.hub.Health(), t.dialled.Health()...), Engines: t.engines.Health(), Voice: t.engines.Voice(), WyomingProblem: wyomingProblem})
		cancel()
		next := reportEvery
		if err != nil {
			next = reportRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-satellitesChanged:
		case <-enginesChanged:
		case <-wyomingChanged:
		case <-time.After(next):
		}
	}
}
