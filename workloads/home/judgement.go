package home

import (
	"context"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/workloads/home/announcement"
	"nova.home.arpa/nova/workloads/home/judgement"
	"nova.home.arpa/nova/workloads/home/purge"
)

// wireJudgement comes after the weather and the channels, and before the monitors.
func (h *Home) wireJudgement(ctx context.Context, _ Options) (err error) {
	pulse := &judgement.Pulse{Ping: func(ctx context.Context) error { return h.link.Ask(ctx, "ping", nil, nil) }}
	h.judgement, err = judgement.New(ctx, h.db, judgement.Deps{
		House: &h.state.House, Compiled: &h.state.Compiled, Loudspeakers: loudspeakers{h.announcements},
		Send: h.send, Execute: h.gate.Execute, Weather: h.weather.GetWeather, Told: h.publishAlert, Now: time.Now,
		Degraded: func() (causes []string) {
			if h.gate.JournalError() != nil {
				causes = append(causes, "the journal cannot be written")
			}
			if h.account.OnStandBy() {
				causes = append(causes, "a stand-by model is in use")
			}
			if pulse.Slow() {
				causes = append(causes, "Home Assistant is slow to answer")
			}
			return causes
		},
	})
	if err != nil {
		return err
	}
	audit := &judgement.Audit{Service: h.judgement, Journal: h.journal, Take: func(before time.Time) (map[string]time.Time, bool) {
		changes, shared := h.link.TakeForeign(before)
		byEntity := map[string]time.Time{}
		for _, change := range changes {
			byEntity[change.EntityID] = change.At
		}
		return byEntity, shared
	}}
	h.gate.Witnesses = append(h.gate.Witnesses, h.judgement.Witness)
	h.account.Judges = append(h.account.Judges, h.judgement.Judge)
	h.account.Losses = append(h.account.Losses, h.judgement.Loss)
	h.erasers = append(h.erasers, purge.Eraser{What: "monitors' news that was for them", Erase: h.judgement.Purge})
	h.serve(h.judgement, judgement.Callers)
	h.loops = append(h.loops, h.judgement.Run, pulse.Run, audit.Run)
	return nil
}

func (h *Home) publishAlert(alert *judgementv1.Alert) {
	told := &eventv1.Alert{
		Id: alert.GetId(), Kind: alert.GetWatch(), Summary: alert.GetText(), Zone: alert.GetZone(),
		LifeSafety: alert.GetStakes() == judgementv1.Stakes_STAKES_LIFE, Grade: alert.GetGrounds().GetGrade(),
	}
	if h.state.House.Now().Device(alert.GetSubject()) != nil {
		told.Devices = []string{alert.GetSubject()}
	}
	event := &eventv1.Event{Type: eventv1.AlertRaised, Data: &eventv1.Data{Of: &eventv1.Data_Alert{Alert: told}}}
	if alert.GetEndedAt() != nil {
		event.Type = eventv1.AlertCleared
	}
	h.events.Publish(event)
}

type loudspeakers struct{ *announcement.Service }

func (l loudspeakers) Say(ctx context.Context, id, zone, text string, rings bool) error {
	return l.Post(ctx, &announcementv1.Announcement{Id: id, Zone: zone, Text: text, Rings: rings}, time.Now())
}

func (l loudspeakers) Withdraw(ctx context.Context, id string) error {
	_, err := l.Acknowledge(ctx, &announcementv1.AcknowledgeRequest{Id: id})
	return err
}
