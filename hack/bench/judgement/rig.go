package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/judgement"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/state"
	"nova.home.arpa/nova/workloads/home/store"
)

// rig is the real client, state and service above the simulated house. It stands in for the clock,
// the forecast, the loudspeakers and the phones.
type rig struct {
	*days
	seeded
	minute  int
	service *judgement.Service
	// told and summarised hold each alert with the minute at which it was.
	told, summarised []noticed
	// sirens and urgent are the minutes at which an alarm began to sound, and was sent to phones.
	sirens, urgent []int
}

type noticed struct {
	*judgementv1.Alert
	minute int
}

func (r *rig) now() time.Time { return first.Add(time.Duration(r.minute) * time.Minute) }

func (r *rig) Say(context.Context, string, string, string, bool) error { return nil }
func (r *rig) Alarm(string, string, bool)                              { r.sirens = append(r.sirens, r.minute) }
func (r *rig) Sounding(string) bool                                    { return true }
func (r *rig) Withdraw(context.Context, string) error                  { return nil }

func (r *rig) deps(live *state.State) judgement.Deps {
	return judgement.Deps{
		House: &live.House, Compiled: &live.Compiled, Loudspeakers: r, Now: r.now,
		Send: func(_ context.Context, m message.Message) (message.Receipt, error) {
			if m.Urgent && m.To.Everyone {
				r.urgent = append(r.urgent, r.minute)
			}
			return message.Receipt{}, nil
		},
		Weather: func(context.Context, *weatherv1.GetWeatherRequest) (*weatherv1.GetWeatherResponse, error) {
			today := &weatherv1.Day{Date: r.now().Format(time.DateOnly), Conditions: &weatherv1.Conditions{PrecipitationChance: new(100 * r.chances[r.minute/day])}}
			return &weatherv1.GetWeatherResponse{Device: forecaster, Days: []*weatherv1.Day{today}}, nil
		},
		Degraded: func() []string {
			if r.minute >= r.degraded && r.minute < r.degraded+2*hour {
				return []string{"a stand-by model is in use"}
			}
			return nil
		},
		Told: func(alert *judgementv1.Alert) {
			if alert.GetEndedAt() == nil {
				r.told = append(r.told, noticed{alert, r.minute})
			}
		},
	}
}

// live runs one month, in which Nova is restarted twice.
func live(ctx context.Context, seed uint64, verbose bool) (counts map[string]float64, err error) {
	r := &rig{days: &days{Rand: rand.New(rand.NewPCG(seed, seed)), readings: map[string][]float64{}}}
	r.ordinary()
	r.seeded = r.seedEvents()
	r.seedFaults(&r.seeded)
	restarts := []int{r.IntN(month), r.IntN(month)}

	dir, err := os.MkdirTemp("", "nova-judgement-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	house, token := simhouse.New(furnish()), filepath.Join(dir, "token")
	server := httptest.NewServer(house)
	defer server.Close()
	db, err := store.Open(ctx, filepath.Join(dir, "nova.db"))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	// A month of waiting for the disk would change nothing that is counted.
	_, err = db.ExecContext(ctx, "PRAGMA synchronous = OFF")
	if err := errors.Join(err, os.WriteFile(token, []byte(house.Token()), 0o600)); err != nil {
		return nil, err
	}
	link := &state.Link{State: state.New(config.Learned{}), TokenFile: token}
	link.State.Configure(&resourcesv1.WatchResponse{Objects: []*resourcesv1.Object{{Kind: "Household", Name: "home", Json: fmt.Appendf(nil,
		`{"spec": {"timeZone": "UTC", "homeAssistant": {"url": %q}, "energy": {"powerMeter": "sensor.electricity-meter"}}}`, server.URL)}}})
	var linked sync.WaitGroup
	defer linked.Wait()
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	linked.Go(func() { _ = link.Run(ctx) })
	for view := range link.State.House.All(ctx) {
		if view.Link().GetUp() {
			break
		}
	}

	// A copy reports after its original.
	entities := append(slices.DeleteFunc(slices.Sorted(maps.Keys(r.readings)), func(id string) bool { return id == r.copier }), r.copier)
	for ; r.minute < month; r.minute++ {
		for _, id := range entities {
			if readings := r.readings[id]; r.minute == 0 || math.Float64bits(readings[r.minute]) != math.Float64bits(readings[r.minute-1]) {
				show(house, id, readings[r.minute])
			}
		}
		if r.minute == 0 || slices.Contains(restarts, r.minute) {
			if r.service, err = judgement.New(ctx, db, r.deps(link.State)); err != nil {
				return nil, err
			}
		}
		if err := link.Sync(ctx); err != nil {
			return nil, err
		}
		r.service.Step(ctx)
		if err := r.attend(ctx); err != nil {
			return nil, err
		}
	}
	return r.tally(ctx, verbose)
}

// attend is the family's part: it reads the summary at breakfast, and marks two alerts in three, an hour after each.
func (r *rig) attend(ctx context.Context) error {
	if r.minute%day == 7*hour+30 {
		response, err := r.service.GetSummary(ctx, &judgementv1.GetSummaryRequest{})
		if err != nil {
			return err
		}
		for _, item := range response.GetSummary().GetItems() {
			r.summarised = append(r.summarised, noticed{item, r.minute})
		}
	}
	for _, alert := range r.told {
		if r.minute != alert.minute+hour || r.IntN(3) == 0 {
			continue
		}
		mark := judgementv1.Mark_MARK_WRONG
		if slices.ContainsFunc(r.events, alert.isOf) {
			mark = judgementv1.Mark_MARK_RIGHT
		}
		if _, err := r.service.MarkAlert(ctx, &judgementv1.MarkAlertRequest{Id: alert.GetId(), Mark: mark}); err != nil {
			return err
		}
	}
	return nil
}
