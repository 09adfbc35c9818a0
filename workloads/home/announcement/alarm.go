package announcement

import (
	"slices"
	"sync"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	"nova.home.arpa/nova/internal/latest"
)

// alarms are announcements for life safety. They are never stored, so that no trouble with the disk can hold one up.
type alarms struct {
	editing sync.Mutex
	out     latest.Value[[]*announcementv1.Announcement]
}

// Alarm sounds on every loudspeaker until it is acknowledged. One that does not ring is played once.
func (s *Service) Alarm(id, text string, rings bool) {
	s.alarms.editing.Lock()
	defer s.alarms.editing.Unlock()
	s.alarms.out.Set(append(slices.Clone(s.alarms.out.Now()), &announcementv1.Announcement{Id: id, Text: text, Rings: rings, Alarm: true}))
}

// Sounding reports whether an alarm has yet to be acknowledged.
func (s *Service) Sounding(id string) bool {
	return slices.ContainsFunc(s.alarms.out.Now(), func(alarm *announcementv1.Announcement) bool { return alarm.GetId() == id })
}

// end reports whether there was such an alarm.
func (a *alarms) end(id string) bool {
	a.editing.Lock()
	defer a.editing.Unlock()
	before := a.out.Now()
	after := slices.DeleteFunc(slices.Clone(before), func(alarm *announcementv1.Announcement) bool { return alarm.GetId() == id })
	if len(after) < len(before) {
		a.out.Set(after)
	}
	return len(after) < len(before)
}

// watch sends alarms as they come and go, until done closes.
func (a *alarms) watch(done <-chan struct{}, send func(*announcementv1.WatchResponse) error) error {
	var sent []*announcementv1.Announcement
	for {
		out, changed := a.out.Get()
		var news []*announcementv1.WatchResponse
		for _, alarm := range sent {
			if !slices.Contains(out, alarm) {
				news = append(news, &announcementv1.WatchResponse{Withdrawn: alarm.GetId()})
			}
		}
		for _, alarm := range out {
			if !slices.Contains(sent, alarm) {
				news = append(news, &announcementv1.WatchResponse{Announcement: alarm})
			}
		}
		for _, message := range news {
			if err := send(message); err != nil {
				return err
			}
		}
		sent = out
		select {
		case <-done:
			return nil
		case <-changed:
		}
	}
}
