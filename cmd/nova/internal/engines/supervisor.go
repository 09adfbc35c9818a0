package engines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/latest"
)

const (
	firstRestartDelay   = 250 * time.Millisecond
	longestRestartDelay = time.Minute
	// A worker that has served this long starts the delays afresh.
	steadyTime = time.Minute
	// brokenAfter is how many starts in a row must fail before the fault is taken to last.
	brokenAfter = 3
)

// Options configure a Supervisor.
type Options struct {
	// TLSDir holds credentials with the engine role.
	TLSDir string
	// Listen is where workers listen. When empty, each takes a free port on loopback.
	Listen string
	// Progress gets a line for each step of a first start. It may be nil.
	Progress io.Writer
	// Runners run the runtimes that are not speech workers, by name.
	Runners map[string]Runner

	// env is added to a worker's.
	env []string
}

// Runner runs an engine until it fails or ctx ends. It passes each step of its start to report, and
// its address to ready once it answers. It calls neither after it has returned.
type Runner func(ctx context.Context, spec Spec, report, ready func(string)) error

// Supervisor keeps one worker running for each wanted engine.
type Supervisor struct {
	options Options
	wanted  latest.Value[[]Spec]
	routes  latest.Value[[]*resourcesv1.EngineRoute]

	mu      sync.Mutex
	engines []*engine
	// leaving are no longer wanted, and their workers have not ended yet.
	leaving []*engine
}

// engine is a wanted Spec, and how its worker does.
type engine struct {
	spec             Spec
	stop             context.CancelFunc
	address, problem string
	// broken is the last failure, once brokenAfter starts in a row have failed.
	broken string
}

// NewSupervisor returns a Supervisor that wants nothing yet.
func NewSupervisor(options Options) *Supervisor {
	options.Listen = cmp.Or(options.Listen, "127.0.0.1:0")
	if options.Progress == nil {
		options.Progress = io.Discard
	}
	return &Supervisor{options: options}
}

// Want replaces the wanted engines. Those that did not change keep running. It does not wait.
func (s *Supervisor) Want(specs []Spec) {
	if !slices.Equal(specs, s.wanted.Now()) {
		s.wanted.Set(slices.Clone(specs))
	}
}

// Worker is how one engine does.
type Worker struct {
	// Present is whether it has a process, or may be about to.
	Present bool
	// Up is whether it answers, and Problem says why not.
	Up      bool
	Problem string
	// Broken is why it keeps failing to start.
	Broken string
}

// Worker describes an engine as the last Want has it. Routes is set after each change.
func (s *Supervisor) Worker(kind, name string) Worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := s.wanted.Now()
	named := func(e *engine) bool { return e.spec.Kind == kind && e.spec.Name == name }
	if i := slices.IndexFunc(s.engines, named); i >= 0 && slices.Contains(wanted, s.engines[i].spec) {
		e := s.engines[i]
		return Worker{Present: true, Up: e.address != "", Problem: e.problem, Broken: e.broken}
	}
	settled := slices.EqualFunc(s.engines, wanted, func(e *engine, spec Spec) bool { return e.spec == spec })
	return Worker{Present: !settled || slices.ContainsFunc(s.leaving, named)}
}

// Routes has one route for each wanted engine, in their order. A route has an address only while its
// worker answers, and otherwise a problem.
func (s *Supervisor) Routes() *latest.Value[[]*resourcesv1.EngineRoute] { return &s.routes }

// Run supervises until ctx ends, and returns after every worker has.
func (s *Supervisor) Run(ctx context.Context) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	for specs := range s.wanted.All(ctx) {
		s.update(func() {
			unwanted := s.engines
			s.engines = nil
			for _, spec := range specs {
				if i := slices.IndexFunc(unwanted, func(e *engine) bool { return e.spec == spec }); i >= 0 {
					s.engines = append(s.engines, unwanted[i])
					unwanted = slices.Delete(unwanted, i, i+1)
					continue
				}
				ctx, stop := context.WithCancel(ctx)
				e := &engine{spec: spec, stop: stop, problem: "starting"}
				s.engines = append(s.engines, e)
				workers.Go(func() {
					s.keep(ctx, e)
					s.update(func() { s.leaving = slices.DeleteFunc(s.leaving, func(left *engine) bool { return left == e }) })
				})
			}
			for _, e := range unwanted {
				e.stop()
			}
			s.leaving = append(s.leaving, unwanted...)
		})
	}
	return nil
}

// keep starts an engine's worker again whenever it ends.
func (s *Supervisor) keep(ctx context.Context, e *engine) {
	delays := &backoff.ExponentialBackOff{InitialInterval: firstRestartDelay, Multiplier: 2, MaxInterval: longestRestartDelay}
	run := s.options.Runners[e.spec.Runtime]
	if run == nil {
		run = s.options.serveSpeech
	}
	var failure string
	failedStarts := 0
	for {
		var readyAt time.Time
		err := run(ctx, e.spec, func(step string) {
			s.update(func() {
				fmt.Fprintf(s.options.Progress, "%s: %s\n", e.spec.Name, step)
				e.problem = step + failure
			})
		}, func(address string) {
			readyAt = time.Now()
			s.update(func() { e.address, e.problem, e.broken = address, "", "" })
		})
		if ctx.Err() != nil {
			return
		}
		if failedStarts++; !readyAt.IsZero() {
			failedStarts = 0
			err = fmt.Errorf("the worker stopped: %w", cmp.Or(err, errors.New("it gave no reason")))
			if time.Since(readyAt) >= steadyTime {
				delays.Reset()
			}
		}
		delay := delays.NextBackOff()
		failure = fmt.Sprintf(", after a failure: %v", err)
		slog.Warn("engine failed", "engine", e.spec.Name, "error", err, "retry", delay)
		s.update(func() {
			if e.address, e.problem = "", fmt.Sprintf("%v; trying again in %v", err, delay); failedStarts >= brokenAfter {
				e.broken = fmt.Sprint(err)
			}
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

// update changes the engines, and publishes their routes.
func (s *Supervisor) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	routes := make([]*resourcesv1.EngineRoute, len(s.engines))
	for i, e := range s.engines {
		routes[i] = &resourcesv1.EngineRoute{Kind: e.spec.Kind, Name: e.spec.Name, Problem: e.problem}
		if e.address != "" {
			routes[i].Addresses = []string{e.address}
		}
	}
	s.routes.Set(routes)
}
