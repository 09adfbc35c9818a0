package adapters

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	firstRestartDelay, longestRestartDelay = 250 * time.Millisecond, time.Minute
	// An adapter that has run this long starts the delays afresh.
	steadyTime = time.Minute
)

// Supervisor keeps a process running for each declared adapter that is not external.
type Supervisor struct {
	SecretsDir string
	// Certify gives the folder of an adapter's certificate, which it issues or renews if that is due.
	Certify func(name string) (dir string, err error)
	// Routes says where each adapter listens.
	Routes *latest.Value[map[string]adapter.Route]

	mu sync.Mutex
}

// job is all that restarts an adapter when it changes.
type job struct{ name, spec string }

// Run supervises until ctx ends, and returns after every process has.
func (s *Supervisor) Run(ctx context.Context, manifests *latest.Value[[]*resourcesv1.Object]) error {
	var crew adapter.Crew[job]
	defer crew.Stop()
	for objects := range manifests.All(ctx) {
		household := config.Read(&resourcesv1.WatchResponse{Objects: objects})
		var jobs []job
		for _, declared := range household.DeviceAdapters {
			if spec := declared.Spec; !spec.Reads(household.Household.Spec.HomeAssistant.TokenSecretRef) {
				spec.Zone, spec.Spoken = "", false
				encoded, _ := json.Marshal(spec) // It came from JSON.
				jobs = append(jobs, job{declared.Name, string(encoded)})
			}
		}
		crew.Want(ctx, jobs, s.keep)
	}
	return nil
}

// keep starts an adapter again whenever it ends. An external one needs only its certificate.
func (s *Supervisor) keep(ctx context.Context, j job) {
	defer s.route(j.name, adapter.Route{})
	var spec v1.DeviceAdapterSpec
	_ = json.Unmarshal([]byte(j.spec), &spec) // Run encoded it.
	delays := &backoff.ExponentialBackOff{InitialInterval: firstRestartDelay, Multiplier: 2, MaxInterval: longestRestartDelay}
	for {
		began := time.Now()
		dir, err := s.Certify(j.name)
		if err == nil && spec.External != nil {
			return
		}
		if err == nil {
			launch := Launch{Spec: spec, Dir: dir, SecretsDir: s.SecretsDir}
			err = launch.Run(ctx, func(address string) { s.route(j.name, adapter.Route{Address: address}) })
		}
		if ctx.Err() != nil {
			return
		}
		if time.Since(began) >= steadyTime {
			delays.Reset()
		}
		delay, cause := delays.NextBackOff(), adapter.Clip(err.Error())
		slog.Warn("adapter stopped", "adapter", j.name, "error", cause, "retry", delay)
		s.route(j.name, adapter.Route{Problem: "it stopped, and will be started again: " + cause})
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

func (s *Supervisor) route(name string, route adapter.Route) {
	s.mu.Lock()
	defer s.mu.Unlock()
	routes := map[string]adapter.Route{}
	maps.Copy(routes, s.Routes.Now())
	if routes[name] = route; route == (adapter.Route{}) {
		delete(routes, name)
	}
	s.Routes.Set(routes)
}
