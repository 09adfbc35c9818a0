// Package engine keeps turn connected to the household's engines, and uses the first of each that answers.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
)

// The roles of speech engines.
const (
	Recognition = "recognition"
	Synthesis   = "synthesis"
)

// Pool probes every address of every engine, so that a stand-by is known good before it is needed.
type Pool struct {
	Credentials *pki.Credentials
	SecretsDir  string
	Settings    *latest.Value[*householdv1.Settings]
	// Changed is set whenever Health may differ.
	Changed latest.Value[struct{}]

	// stage is locked before mu.
	stage stage

	mu     sync.Mutex
	probes map[target]*probe
}

// Run follows the settings until ctx ends.
func (p *Pool) Run(ctx context.Context) error {
	var probing sync.WaitGroup
	defer probing.Wait()
	for settings := range p.Settings.All(ctx) {
		p.mu.Lock()
		earlier := p.probes
		p.probes = map[target]*probe{}
		for _, engine := range settings.GetEngines() {
			for _, address := range engine.GetAddresses() {
				at := p.targetOf(engine, address)
				if p.probes[at] = cmp.Or(p.probes[at], earlier[at]); p.probes[at] == nil {
					probeCtx, stop := context.WithCancel(ctx)
					started := &probe{target: at, pool: p, stop: stop}
					p.probes[at] = started
					probing.Go(func() { started.run(probeCtx) })
				}
				delete(earlier, at)
			}
		}
		p.mu.Unlock()
		for _, unwanted := range earlier {
			unwanted.stop()
		}
		p.Changed.Set(struct{}{})
	}
	return nil
}

// answering returns the engine's first address that answers, or else why none does.
func (p *Pool) answering(engine *householdv1.Engine, except ...*connection) (*connection, string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	problem := engine.GetProblem()
	for _, address := range engine.GetAddresses() {
		if probe := p.probes[p.targetOf(engine, address)]; probe != nil {
			state := probe.state.Now()
			if state.connection != nil && !slices.Contains(except, state.connection) {
				return state.connection, problem
			}
			problem = cmp.Or(problem, state.problem)
		}
	}
	return nil, problem
}

// Health describes every engine.
func (p *Pool) Health() []*householdv1.EngineHealth {
	var all []*householdv1.EngineHealth
	for _, engine := range p.Settings.Now().GetEngines() {
		connected, problem := p.answering(engine)
		health := &householdv1.EngineHealth{Kind: engine.GetKind(), Name: engine.GetName(), Problem: problem}
		if connected != nil {
			health.Answering, health.Address, health.Description = true, connected.address, connected.description
			health.Problem = cmp.Or(p.stumbled(engine.GetName(), connected), problem)
		}
		all = append(all, health)
	}
	return all
}

// Hears reports whether speech can be recognised.
func (p *Pool) Hears() bool {
	_, err := p.active(Recognition)
	return err == nil
}

// active returns the connection for a role.
func (p *Pool) active(role string, except ...*connection) (*connection, error) {
	for _, engine := range p.Settings.Now().GetEngines() {
		if engine.GetActive() && engine.GetRole() == role {
			connected, problem := p.answering(engine, except...)
			if connected == nil || connected.client == nil {
				return nil, fmt.Errorf("the %s engine %q is not answering: %s", role, engine.GetName(), cmp.Or(problem, "it is starting"))
			}
			return connected, nil
		}
	}
	return nil, fmt.Errorf("the household has no %s engine; declare one, or run nova up without --no-speech", role)
}
