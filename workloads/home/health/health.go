// Package health says in plain words how the network and the hosts are.
package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc"

	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// keptFor makes many screens cost one survey.
	keptFor    = 2 * time.Second
	patience   = 3 * time.Second
	slowAnswer = 500 * time.Millisecond

	well     = healthv1.Level_LEVEL_WELL
	unknown  = healthv1.Level_LEVEL_UNKNOWN
	strained = healthv1.Level_LEVEL_STRAINED
	down     = healthv1.Level_LEVEL_DOWN
)

// Callers says who may use the service.
var Callers = rpc.Callers{healthv1.HealthService_GetHealth_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI}}

// Service implements HealthService.
type Service struct {
	healthv1.UnimplementedHealthServiceServer
	House    func() *house.House
	Verdicts func() []*resourcesv1.Verdict
	// Machines gives hosts whose problems anyone may read.
	Machines func(context.Context) *workspacev1.GetMachinesResponse
	// Ping returns when Home Assistant has answered.
	Ping func(context.Context) error

	mu     sync.Mutex
	last   *healthv1.GetHealthResponse
	lastAt time.Time
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { healthv1.RegisterHealthServiceServer(server, s) }

// GetHealth implements HealthService.
func (s *Service) GetHealth(ctx context.Context, _ *healthv1.GetHealthRequest) (*healthv1.GetHealthResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.lastAt) < keptFor {
		return s.last, nil
	}
	// A caller who leaves must not make the others hear of a fault.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	var machines *workspacev1.GetMachinesResponse
	var survey sync.WaitGroup
	survey.Go(func() { machines = s.Machines(ctx) })
	now := s.House()
	link := s.homeAssistant(ctx, now)
	survey.Wait()

	checks := slices.Concat([]*healthv1.Check{link}, network(now), satellites(s.Verdicts()), engines(machines.GetEngines()), hosts(machines.GetHosts()))
	slices.SortStableFunc(checks, func(a, b *healthv1.Check) int { return cmp.Compare(b.GetLevel(), a.GetLevel()) })
	s.last, s.lastAt = &healthv1.GetHealthResponse{Checks: checks}, time.Now()
	return s.last, nil
}

func (s *Service) homeAssistant(ctx context.Context, now *house.House) *healthv1.Check {
	check := &healthv1.Check{Part: healthv1.Part_PART_HOME_ASSISTANT, Name: "Home Assistant", Level: down}
	if !now.Link().GetUp() {
		check.Summary = "Not connected, so nothing can be switched and readings are the last known."
		return check
	}
	asked := time.Now()
	if s.Ping(ctx) != nil {
		check.Summary = "Connected, but not answering."
		return check
	}
	took := time.Since(asked)
	check.Level, check.Summary = well, "Connected."
	if took >= slowAnswer {
		check.Level, check.Summary = strained, "Connected, but slow to answer."
	}
	check.Figures = []*healthv1.Figure{{Label: "Answers in", Text: fmt.Sprintf("%d ms", max(1, took.Milliseconds()))}}
	return check
}
