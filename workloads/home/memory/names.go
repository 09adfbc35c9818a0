package memory

import (
	"context"
	"strconv"
	"time"

	"google.golang.org/grpc"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
)

const (
	maxNames     = 500
	maxNameWords = 5
)

// named checks a name against the house. turn checks it again at each use, since a device's risk can change.
func (s *Service) named(e *entry) error {
	view := s.deps.House.Now()
	if view == nil {
		return errStarting
	}
	words := language.English().Words(e.Text)
	if _, article := language.English().Devices.Take(language.Article, words); article > 0 && article < len(words) && !language.English().Listed("fact.self", words[0].Text) {
		words, e.Text = words[article:], e.Text[words[article].Start:]
	}
	switch device := view.Device(e.Device); {
	case len(words) > maxNameWords:
		return invalid("a name has at most %d words", maxNameWords)
	case !device.GetSpoken():
		return invalid("there is no device %.100q that words can reach", e.Device)
	case !house.Nameable(device):
		return invalid("%s is sensitive, so it answers only to the names in its settings", device.GetName())
	case e.Zone != "" && view.Zone(e.Zone) == nil:
		return invalid("there is no zone %.100q", e.Zone)
	}
	e.topic = "name: " + language.Join(words) + " in " + e.Zone + " " + strconv.FormatBool(e.Everywhere)
	return nil
}

// publish tells turn of the names as they now are, and whether anything was forgotten.
func (s *Service) publish(ctx context.Context, forgot bool) error {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	found, err := read(ctx, s.db, `kind = ? AND NOT waiting ORDER BY id`, kindName)
	if err != nil {
		return err
	}
	last := s.names.Now()
	names := &memoryv1.Names{Names: shown(found...), Version: max(last.GetVersion()+1, time.Now().UnixMicro()), Forgotten: last.GetForgotten()}
	if forgot {
		names.Forgotten = names.Version
	}
	s.names.Set(names)
	return nil
}

// WatchNames implements LearningService.
func (s *Service) WatchNames(_ *memoryv1.WatchNamesRequest, stream grpc.ServerStreamingServer[memoryv1.WatchNamesResponse]) error {
	for names := range s.names.All(stream.Context()) {
		if err := stream.Send(&memoryv1.WatchNamesResponse{Names: names}); err != nil {
			return err
		}
	}
	return nil
}
