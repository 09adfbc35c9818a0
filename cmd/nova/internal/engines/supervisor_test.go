package engines

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func supervise(t *testing.T, run Runner, models ...string) *Supervisor {
	s := NewSupervisor(Options{Runners: map[string]Runner{"fake": run}})
	go func() { _ = s.Run(t.Context()) }()
	want(s, models...)
	return s
}

func want(s *Supervisor, models ...string) {
	var specs []Spec
	for _, model := range models {
		specs = append(specs, Spec{Name: model[:1], Runtime: "fake", Model: model})
	}
	s.Want(specs)
	synctest.Wait()
}

func TestRestartsBackOffUntilAWorkerIsSteady(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var delays []float64
		ended, done := time.Now(), make(chan struct{})
		supervise(t, func(ctx context.Context, _ Spec, _, ready func(string)) error {
			delays = append(delays, time.Since(ended).Seconds())
			ready("here:1")
			switch len(delays) {
			case 11:
				time.Sleep(steadyTime)
			case 12:
				close(done)
				<-ctx.Done()
			}
			ended = time.Now()
			return errors.New("crashed")
		}, "a")
		<-done
		if want := []float64{0, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 60, 60, 0.25}; !slices.Equal(delays, want) {
			t.Errorf("waited %v s, want %v", delays, want)
		}
	})
}

func TestARouteSaysWhyItHasNoAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		step := make(chan struct{})
		defer close(step)
		s := supervise(t, func(_ context.Context, _ Spec, report, ready func(string)) error {
			report("loading")
			<-step
			ready("here:1")
			<-step
			return errors.New("out of memory")
		}, "a")
		check := func(want string) {
			t.Helper()
			synctest.Wait()
			route := s.Routes().Now()[0]
			if got := strings.Join(route.GetAddresses(), "") + route.GetProblem(); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		check("loading")
		step <- struct{}{}
		check("here:1")
		step <- struct{}{}
		check("the worker stopped: out of memory; trying again in 250ms")
		time.Sleep(firstRestartDelay)
		check("loading, after a failure: the worker stopped: out of memory")
	})
}

func TestOnlyEnginesThatChangedAreReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := make(chan string, 10)
		s := supervise(t, func(ctx context.Context, spec Spec, _, ready func(string)) error {
			events <- "+" + spec.Model
			ready(spec.Model)
			<-ctx.Done()
			events <- "-" + spec.Model
			return ctx.Err()
		}, "a1", "b1", "c1")
		want(s, "a1", "b2")
		var got []string
		for range len(events) {
			got = append(got, <-events)
		}
		slices.Sort(got)
		if want := []string{"+a1", "+b1", "+b2", "+c1", "-b1", "-c1"}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if routes := s.Routes().Now(); len(routes) != 2 || routes[1].GetAddresses()[0] != "b2" {
			t.Errorf("got routes %v, want a1 and b2", routes)
		}
	})
}

func TestAFailedCommandGivesItsLastWords(t *testing.T) {
	var printed []string
	err := RunCommand(exec.Command("sh", "-c", "echo 7443; echo trace >&2; echo no model >&2; exit 3"), func(line string) { printed = append(printed, line) })
	if want := "no model (exit status 3)"; err == nil || err.Error() != want || !slices.Equal(printed, []string{"7443"}) {
		t.Errorf("got %v after %q, want %q after the port", err, printed, want)
	}
}

func TestAWorkerIsPresentUntilItHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := supervise(t, func(ctx context.Context, _ Spec, _, ready func(string)) error {
			ready("here:1")
			<-ctx.Done()
			time.Sleep(time.Second)
			return ctx.Err()
		}, "a")
		if want(s); s.Worker("", "a") != (Worker{Present: true}) {
			t.Errorf("got %+v while it ends", s.Worker("", "a"))
		}
		if time.Sleep(2 * time.Second); s.Worker("", "a").Present {
			t.Error("it is still present")
		}
	})
}

func TestAWorkerIsBrokenAfterThreeFailedStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := supervise(t, func(context.Context, Spec, func(string), func(string)) error { return errors.New("no model") }, "a")
		if time.Sleep(2 * firstRestartDelay); s.Worker("", "a").Broken != "" {
			t.Error("it is broken after two")
		}
		if time.Sleep(2 * firstRestartDelay); s.Worker("", "a").Broken != "no model" {
			t.Errorf("got %+v after three", s.Worker("", "a"))
		}
	})
}
