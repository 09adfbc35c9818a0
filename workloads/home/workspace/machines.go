package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// A host is in trouble past these.
const (
	leastMemoryMiB  = 128
	leastDiskMiB    = 1024
	mostLoadPerCore = 2
)

// GetMachines implements WorkspaceService. The engines are listed even when the machines cannot be.
func (s *Service) GetMachines(ctx context.Context, _ *workspacev1.GetMachinesRequest) (*workspacev1.GetMachinesResponse, error) {
	return s.machines(ctx, func(fault string) string { return fault }), nil
}

// PlainMachines is GetMachines without the hosts' own words for their faults, which may name paths
// and programs.
func (s *Service) PlainMachines(ctx context.Context) *workspacev1.GetMachinesResponse {
	return s.machines(ctx, func(string) string { return "It reports a fault, which the workspace describes." })
}

func (s *Service) machines(ctx context.Context, word func(fault string) string) *workspacev1.GetMachinesResponse {
	response := &workspacev1.GetMachinesResponse{}
	survey, err := s.Resources.Survey(ctx, &resourcesv1.SurveyRequest{})
	if err != nil {
		response.Hosts = []*workspacev1.Host{{Name: "Unknown", Problems: []string{"The hosts cannot be read just now. The house runs on as it is."}}}
	}
	for _, machine := range survey.GetMachines() {
		response.Hosts = append(response.Hosts, hostOf(machine, word))
	}
	compiled := s.Live.Now()
	if compiled == nil {
		return response
	}
	objects := manifest.ByKey(compiled.Spec.Source.GetObjects())
	for _, engine := range compiled.Settings.GetEngines() {
		key, reported := manifest.KeyOf(engine), s.Health.EngineHealth(engine.GetKind(), engine.GetName())
		described := &workspacev1.Engine{
			Kind: key.Kind, Name: key.Name, Role: engine.GetRole(), Active: engine.GetActive(),
			Model:     cmp.Or(engine.GetModel(), reported.GetDescription().GetModel()),
			Answering: reported.GetAnswering(), Problem: cmp.Or(engine.GetProblem(), reported.GetProblem()), Description: reported.GetDescription(),
			Place: manifest.Text(objects[key], "spec.external.address"),
		}
		if i := slices.IndexFunc(survey.GetSeats(), func(seat *resourcesv1.Seat) bool { return manifest.KeyOf(seat) == key }); i >= 0 {
			seat := survey.GetSeats()[i]
			described.Place, described.Problem = seat.GetPlace(), cmp.Or(described.GetProblem(), seat.GetRefusal())
		}
		response.Engines = append(response.Engines, described)
	}
	return response
}

func hostOf(machine *resourcesv1.Machine, word func(fault string) string) *workspacev1.Host {
	host := &workspacev1.Host{
		Name: machine.GetName(), Cores: machine.GetCores(), Load: machine.Load,
		Memory: spaceOf(machine.GetMemory()), Disk: spaceOf(machine.GetDisk()),
	}
	for _, fault := range machine.GetProblems() {
		host.Problems = slices.Compact(append(host.Problems, word(fault)))
	}
	if free, scarce := below(machine.GetMemory(), leastMemoryMiB); scarce {
		host.Problems = append(host.Problems, fmt.Sprintf("Only %s of memory is free. Stop other programs, or choose smaller models.", free))
	}
	if free, scarce := below(machine.GetDisk(), leastDiskMiB); scarce {
		host.Problems = append(host.Problems, fmt.Sprintf("Only %s of disk is free. On a full disk Nova refuses sensitive actions.", free))
	}
	if cores := machine.GetCores(); cores > 0 && machine.GetLoad() > mostLoadPerCore*float64(cores) {
		host.Problems = append(host.Problems, "Its processors are overloaded, so replies will be slow.")
	}
	for _, gpu := range machine.GetGpus() {
		card := &workspacev1.Card{Name: gpu.GetName(), Model: gpu.GetModel(), Memory: spaceOf(gpu.GetMemory()), Problem: gpu.GetProblem()}
		for _, promise := range gpu.GetPromises() {
			card.Shares = append(card.Shares, &workspacev1.Share{Engine: promise.GetEngine(), Mib: promise.GetMib()})
		}
		if card.GetProblem() != "" {
			card.Problem = word(card.GetProblem())
		}
		host.Cards = append(host.Cards, card)
	}
	host.Healthy = len(host.GetProblems()) == 0 && !slices.ContainsFunc(host.GetCards(), func(card *workspacev1.Card) bool { return card.GetProblem() != "" })
	return host
}

func spaceOf(capacity *resourcesv1.Capacity) *workspacev1.Space {
	if capacity == nil {
		return nil
	}
	return &workspacev1.Space{TotalMib: capacity.GetTotalMib(), UsedMib: capacity.UsedMib}
}

func below(capacity *resourcesv1.Capacity, leastMiB uint32) (free string, scarce bool) {
	left := capacity.GetTotalMib() - min(capacity.GetUsedMib(), capacity.GetTotalMib())
	return humanize.IBytes(uint64(left) << 20), capacity != nil && capacity.UsedMib != nil && left < leastMiB
}
