package judgement

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	// hushFor is how long an alarm that was stopped stays quiet while its sensor is still on.
	hushFor = 5 * time.Minute
	// An alarm that comes back within settleFor is the same one, and nobody's phone rings for it again.
	settleFor = 2 * time.Minute
	// turn ends any ring after five minutes, in case home is gone, so a longer alarm is sounded afresh.
	renewEvery = 4 * time.Minute
	// An older alarm is not taken up after a restart unless its sensor is still on.
	resumeAlarmsFor, reconnectWithin = time.Hour, 10 * time.Second
)

// alarm is a threat to life.
type alarm struct {
	watch.Finding
	id                             string
	began, ended, sounded, hushEnd time.Time
	// lost says that its sensor cannot be read.
	lost bool
	// sound is the announcement that is out for it, if one is.
	sound string
}

// sentinel sounds alarms. It grades nothing, stores nothing and waits for nobody.
type sentinel struct {
	deps Deps
	// alarms holds those that are on, and those that ended within settleFor.
	alarms  latest.Value[[]alarm]
	sending sync.WaitGroup

	mu    sync.Mutex
	index *watch.Index
}

// resume takes up an alarm from before a restart. It gives Home Assistant a moment to say that it is over.
func (s *sentinel) resume(m *matter) {
	if now := s.deps.Now(); now.Sub(m.Began) < resumeAlarmsFor {
		s.alarms.Set(append(s.alarms.Now(), alarm{Finding: m.Finding, id: m.ID, began: m.Began, lost: true, hushEnd: now.Add(reconnectWithin)}))
	}
}

func (s *sentinel) run(ctx context.Context) {
	defer s.sending.Wait()
	for {
		_, moved := s.deps.House.Get()
		_, recompiled := s.deps.Compiled.Get()
		s.look(ctx)
		var tick <-chan time.Time
		if len(s.alarms.Now()) > 0 {
			tick = time.After(time.Second)
		}
		select {
		case <-ctx.Done():
			return
		case <-moved:
		case <-recompiled:
		case <-tick:
		}
	}
}

func (s *sentinel) look(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, _ := s.deps.moment()
	s.index = watch.IndexOf(at.house, s.index)
	found, before := watch.Alarms(at.house, s.index, at.Watches), s.alarms.Now()
	alarms := slices.Clone(before)
	for _, f := range found {
		if !slices.ContainsFunc(alarms, func(a alarm) bool { return a.Key() == f.Key() }) {
			// Named by the sensor's own time, so that a restart of Nova rings no phone twice.
			id := fmt.Sprintf("%s/%d", f.Key(), at.house.Device(f.Subject).GetChangedAt().AsTime().UnixMicro())
			alarms = append(alarms, alarm{Finding: f, id: id, began: at.now})
			s.send(ctx, message.Message{To: message.To{Everyone: true}, Title: f.Statement, Text: f.Advice, Key: keyPrefix + id, Urgent: true})
		}
	}
	for i := range alarms {
		s.follow(ctx, &alarms[i], found, at)
	}
	alarms = slices.DeleteFunc(alarms, func(a alarm) bool {
		settled := !a.ended.IsZero() && at.now.Sub(a.ended).Abs() >= settleFor
		if _, reads := watch.Reading(at.house.Device(a.Subject)); settled && reads && at.house.Link().GetUp() {
			s.send(ctx, message.Message{To: message.To{Everyone: true}, Text: a.Called + " has stopped sounding.", Key: keyPrefix + a.id + "/over"})
		}
		return settled
	})
	if !slices.EqualFunc(before, alarms, func(a, b alarm) bool {
		return a.id == b.id && a.sound == b.sound && a.lost == b.lost && a.hushEnd.Equal(b.hushEnd) && a.ended.Equal(b.ended) && len(a.Reports) == len(b.Reports)
	}) {
		s.alarms.Set(alarms)
	}
}

func (s *sentinel) follow(ctx context.Context, a *alarm, found []watch.Finding, at moment) {
	stopped := a.sound != "" && !s.deps.Loudspeakers.Sounding(a.sound)
	if stopped {
		a.sound, a.hushEnd = "", at.now.Add(hushFor)
	}
	sensor := at.house.Device(a.Subject)
	_, reads := watch.Reading(sensor)
	switch i := slices.IndexFunc(found, func(f watch.Finding) bool { return f.Key() == a.Key() }); {
	case i >= 0:
		if a.Finding, a.ended = found[i], (time.Time{}); a.lost && !stopped {
			a.hushEnd = time.Time{}
		}
		a.lost = false
	case !a.ended.IsZero():
	case reads && at.house.Live(sensor):
		a.ended, a.hushEnd = at.now, time.Time{}
	// A fire can take the sensor or the network, so that ends a hush, and the alarm goes on until someone stops it.
	case !a.lost:
		a.lost, a.hushEnd = true, time.Time{}
	case stopped:
		a.ended = at.now
	}
	hushed := at.now.Before(a.hushEnd) && a.hushEnd.Sub(at.now) <= hushFor
	wanted := a.ended.IsZero() && !hushed
	if a.sound != "" && (!wanted || at.now.Sub(a.sounded).Abs() >= renewEvery) {
		_ = s.deps.Loudspeakers.Withdraw(ctx, a.sound) // An alarm is not stored, so this cannot fail.
		a.sound = ""
	}
	if wanted && a.sound == "" {
		a.sound, a.sounded = fmt.Sprintf("%s%s/%d", keyPrefix, a.id, at.now.UnixMicro()), at.now
		s.deps.Loudspeakers.Alarm(a.sound, a.Statement+" "+a.Advice, true)
	}
}

func (s *sentinel) send(ctx context.Context, m message.Message) {
	s.sending.Go(func() {
		if _, err := s.deps.Send(ctx, m); err != nil {
			slog.Error("an alarm's message was not sent", "error", err)
		}
	})
}

// hush reports whether there is such an alarm.
func (s *sentinel) hush(ctx context.Context, id string) bool {
	alarms := s.alarms.Now()
	i := slices.IndexFunc(alarms, func(a alarm) bool { return a.id == id })
	if i >= 0 && alarms[i].sound != "" {
		_ = s.deps.Loudspeakers.Withdraw(ctx, alarms[i].sound) // As above.
		s.look(ctx)
	}
	return i >= 0
}
