package phone

import (
	"context"
	"strings"

	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
)

func (p *Phones) runRoutine(ctx context.Context, asked request) (answer, error) {
	// Dictation ends with a full stop.
	name := strings.TrimRight(asked.fields["name"], ".!")
	if name == "" {
		return answer{}, unclear("Which routine? Give its name.")
	}
	begun, err := p.deps.Routines.RunRoutine(ctx, &routinev1.RunRoutineRequest{RequestId: asked.id, Name: name, Shortcut: true})
	if err != nil {
		return answer{}, err
	}
	run := begun.GetRun()
	called, because := run.GetDisplayName(), "."
	if run.GetReason() != "" {
		because = ": " + run.GetReason() + "."
	}
	switch state := run.GetState(); {
	case begun.GetAlreadyRunning():
		return answer{called + " is already running.", true}, nil
	case state == routinev1.RunState_RUN_STATE_DONE:
		return answer{called + " has run.", true}, nil
	case state == routinev1.RunState_RUN_STATE_FAILED:
		return answer{Speech: called + " failed" + because}, nil
	case state == routinev1.RunState_RUN_STATE_CANCELLED:
		return answer{Speech: called + " was cancelled."}, nil
	case state == routinev1.RunState_RUN_STATE_SKIPPED:
		return answer{Speech: called + " did not start" + because}, nil
	}
	return answer{"Starting " + called + ".", true}, nil
}

func (p *Phones) arrive(ctx context.Context, asked request) (answer, error) {
	return p.report(ctx, asked, routinev1.Movement_MOVEMENT_ARRIVED, "Welcome home, ")
}

func (p *Phones) leave(ctx context.Context, asked request) (answer, error) {
	return p.report(ctx, asked, routinev1.Movement_MOVEMENT_LEFT, "Goodbye, ")
}

// report remembers its answers, so that a late retry of an arrival cannot undo a departure.
func (p *Phones) report(ctx context.Context, asked request, movement routinev1.Movement, greeting string) (answer, error) {
	p.reporting.Lock()
	defer p.reporting.Unlock()
	if first, repeated := p.reports.Get(asked.id); repeated {
		return first, nil
	}
	// The answer must be remembered even if the phone has lost its signal.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	reported, err := p.deps.Routines.ReportPresence(ctx, &routinev1.ReportPresenceRequest{Person: strings.ToLower(asked.fields["person"]), Movement: movement})
	if err != nil {
		return answer{}, err
	}
	said := answer{greeting + reported.GetDisplayName() + ".", true}
	var begun []string
	for _, run := range reported.GetRuns() {
		if run.GetState() != routinev1.RunState_RUN_STATE_SKIPPED {
			begun = append(begun, run.GetDisplayName())
		}
	}
	if len(begun) > 0 {
		said.Speech += " Starting " + list(begun, "and") + "."
	}
	p.reports.Add(asked.id, answer{greeting + reported.GetDisplayName() + ".", true})
	return said, nil
}
