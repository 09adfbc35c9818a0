package home

import (
	"context"
	"slices"
	"sync"
	"time"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

// homeAssistantPatience bounds each of the doctor's questions to Home Assistant.
const homeAssistantPatience = 5 * time.Second

func (h *Home) wireDoctor(_ context.Context, options Options) error {
	h.serve(doctor.Examiner{Checks: func(ctx context.Context) []*doctor.Check {
		var fromOperator []*doctor.Check
		var asking sync.WaitGroup
		asking.Go(func() {
			operator, checks := doctor.AskOperator(ctx, options.Resources)
			fromOperator = slices.Concat(checks, operator.Differences())
		})
		own := []*doctor.Check{h.examineLink(ctx), h.examineClock(ctx), h.examineStorage(ctx, options.DataDir)}
		asking.Wait()
		return slices.Concat(own, h.account.Examine(), fromOperator)
	}}, rpc.Callers{doctorv1.ExaminationService_Examine_FullMethodName: {pki.Dashboard, pki.CLI, pki.Doctor}})
	return nil
}

func (h *Home) examineLink(ctx context.Context) *doctor.Check {
	about, now := doctor.HomeAssistant.Whole(), h.state.House.Now()
	if !h.Ready() {
		return about.Unchecked("It needs the manifests.")
	}
	if !now.Link().GetUp() {
		return about.Explained("Not connected: "+now.Link().GetProblem(), "check that Home Assistant runs, at the address in the Household")
	}
	ctx, cancel := context.WithTimeout(ctx, homeAssistantPatience)
	defer cancel()
	if err := h.link.Ask(ctx, "ping", nil, nil); err != nil {
		return about.Failed("It is connected, but does not answer (%v).", err).Remedy("Look at Home Assistant's log and its host's load, and restart it.")
	}
	return about.Passed("It answers. Nova knows %d devices in %d zones.", len(now.Devices()), len(now.Zones()))
}

func (h *Home) examineClock(ctx context.Context) *doctor.Check {
	const whose = "Home Assistant"
	if !h.Ready() || !h.state.House.Now().Link().GetUp() {
		return doctor.Clock.Whole().Unchecked("It needs Home Assistant, whose clock is the one to compare with.")
	}
	ctx, cancel := context.WithTimeout(ctx, homeAssistantPatience)
	defer cancel()
	asked := time.Now()
	theirs, err := wire.Time(ctx, h.state.Compiled.Now().Spec.Household.Spec.HomeAssistant.URL)
	if err != nil {
		return doctor.Clock.Of(whose).Unchecked("It did not give its time.")
	}
	return doctor.CompareClock(whose, doctor.Ahead(theirs, asked.Truncate(time.Second), time.Now()))
}

func (h *Home) examineStorage(ctx context.Context, dir string) *doctor.Check {
	check := doctor.CheckDisk(ctx, dir)
	if err := h.gate.JournalError(); err != nil && check.GetVerdict() == doctorv1.Verdict_VERDICT_PASSED {
		return doctor.Storage.Whole().Warning("The disk takes writes, but the journal's last one failed (%v).", err).
			Remedy("Switch a light, which tries again. If this stays, restore a backup.")
	}
	return check
}
