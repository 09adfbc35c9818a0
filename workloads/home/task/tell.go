package task

import (
	"context"
	"log/slog"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/message"
)

const titleBytes = 80

// tell sends a task's news to its asker. A room hears only that there is some, since anyone may be in it.
func (s *Service) tell(ctx context.Context, r *record) error {
	compiled := s.deps.Compiled.Now()
	news := message.Message{To: message.To{People: []string{r.person}}, Key: "task/" + r.GetId(), Title: clip(r.GetRequest(), titleBytes), Text: r.GetResult()}
	aloud := "your task is done. Ask me for its result."
	switch r.GetState() {
	case taskv1.State_STATE_FAILED:
		aloud = "your task could not be finished. Ask me for its result."
	case taskv1.State_STATE_WAITING:
		aloud = "your task needs an adult's tap on the Tasks page."
		news.Key, news.Title = "task/"+r.last().GetId(), "A task needs your approval"
		news.Text = "It wants to use " + r.last().GetTool() + " on " + r.last().GetToolServer() + ". Look at the call on Nova's Tasks page."
		if !v1.AskersAdults.Include(compiled.AskerRole(r.person)) {
			news.To = message.To{Owners: true}
		}
	}
	if r.person != "" || news.To.Owners {
		if _, err := s.deps.Send(ctx, news); err != nil {
			return err
		}
	}
	if r.zone != "" {
		address := "Hello, "
		if r.person != "" {
			address = compiled.PersonName(r.person) + ", "
		}
		if _, err := s.deps.Announce(ctx, &announcementv1.AnnounceRequest{RequestId: news.Key, Zone: r.zone, Text: address + aloud}); err != nil {
			slog.Warn("a task's news could not be announced", "task", r.GetId(), "error", err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A task that ended meanwhile has fresh news.
	_, err := s.db.ExecContext(ctx, `UPDATE tasks SET untold = FALSE WHERE id = ? AND open = ?`, r.GetId(), r.open())
	return err
}
