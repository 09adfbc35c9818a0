package channel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	// staysFresh is how long after it was written a message may still be carried out.
	staysFresh    = 2 * time.Minute
	turnTimeout   = 2 * time.Minute
	maxCharacters = 2000

	leftOut = "I don't read forwarded or quoted text, so that nobody else's words can tell me what to do."
)

// receive answers a message once, however often it comes. After an error it must come again.
func (s *Service) receive(ctx context.Context, channel string, m *outsidev1.ChatMessage) error {
	plan := s.plan.Now()
	addresses := plan.addresses(channel)
	at := slices.IndexFunc(addresses, func(a address) bool { return a.Account == m.GetAccount() })
	if at < 0 {
		return nil
	}
	// The id leaves the Channel's name out, so that renaming it brings nothing back.
	from, id := addresses[at], digest("chat", plan.messenger(channel).GetKind().String(), m.GetAccount(), m.GetId())
	s.mu.Lock()
	past, begun := s.marks[id]
	s.mu.Unlock()
	if past.taken {
		return nil
	}
	reply := unsure(m)
	if !begun {
		if err := s.begin(ctx, id); err != nil {
			return err
		}
		reply = s.answer(ctx, id, from, m)
	}
	// The turn is over, so its reply is kept even though Nova is stopping.
	ctx = context.WithoutCancel(ctx)
	if _, err := s.enqueue(ctx, plan, []address{from}, message.Message{Text: reply, Key: id}, replyLasts); err != nil {
		return err
	}
	s.mu.Lock()
	s.mark(id, true)
	s.mu.Unlock()
	return s.save(ctx)
}

// begin is on disk before the turn starts, so that no crash can lead to a second.
func (s *Service) begin(ctx context.Context, id string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	s.mark(id, false)
	s.mu.Unlock()
	err := s.write(ctx)
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.marks, id)
	}
	return err
}

func (s *Service) answer(ctx context.Context, id string, from address, m *outsidev1.ChatMessage) string {
	text, written := m.GetText(), m.GetSentAt().AsTime()
	switch {
	case text == "" && m.GetQuotes():
		return leftOut
	case text == "":
		return "I can only read text here."
	case strings.HasPrefix(text, "/"):
		// Telegram makes a button of such a word in any message, a monitor's included.
		return "Write to me in plain words, such as: are the lights on in the kitchen?"
	case utf8.RuneCountInString(text) > maxCharacters:
		return "That is more than 2,000 characters. Please say it in parts."
	case time.Since(written) >= staysFresh:
		return fmt.Sprintf("%s, from %s, reached me late, so I did nothing. Send it again if you still want it.",
			quote(m), written.In(s.plan.Now().Location).Format("Monday at 15:04"))
	}
	reply := s.ask(ctx, &channelv1.WatchChatsResponse{Id: id, Person: from.Person, Channel: from.Channel, Text: text}, m)
	if m.GetQuotes() {
		reply += "\n\n" + leftOut
	}
	return reply
}

func (s *Service) ask(ctx context.Context, question *channelv1.WatchChatsResponse, m *outsidev1.ChatMessage) string {
	answered := make(chan string, 1)
	s.answers.Store(question.GetId(), answered)
	defer s.answers.Delete(question.GetId())
	fresh, cancel := context.WithTimeout(ctx, min(staysFresh, staysFresh-time.Since(m.GetSentAt().AsTime())))
	defer cancel()
	select {
	case s.questions <- question:
	case <-fresh.Done():
		return fmt.Sprintf("I can't take requests just now, so I did nothing about %s. Please try again later.", quote(m))
	}
	select {
	case reply := <-answered:
		return cmp.Or(reply, "OK.")
	case <-ctx.Done():
	case <-time.After(turnTimeout):
	}
	return unsure(m)
}

func unsure(m *outsidev1.ChatMessage) string {
	return fmt.Sprintf("I was interrupted, and can't tell whether %s was done. Please check before you ask again.", quote(m))
}

func quote(m *outsidev1.ChatMessage) string {
	text := strings.Join(strings.Fields(m.GetText()), " ")
	if utf8.RuneCountInString(text) > 60 {
		text = fmt.Sprintf("%.59s…", text)
	}
	return "“" + text + "”"
}

// WatchChats implements ChatService.
func (s *Service) WatchChats(_ *channelv1.WatchChatsRequest, stream channelv1.ChatService_WatchChatsServer) error {
	for {
		select {
		case <-stream.Context().Done():
			return nil
		case question := <-s.questions:
			if err := stream.Send(question); err != nil {
				return err
			}
		}
	}
}

// AnswerChat implements ChatService.
func (s *Service) AnswerChat(_ context.Context, request *channelv1.AnswerChatRequest) (*channelv1.AnswerChatResponse, error) {
	if answered, waits := s.answers.LoadAndDelete(request.GetId()); waits {
		answered.(chan string) <- request.GetReply()
	}
	return &channelv1.AnswerChatResponse{}, nil
}
