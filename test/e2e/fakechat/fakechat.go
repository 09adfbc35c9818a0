// Package fakechat stands in for Telegram and Discord on loopback, with only the calls that Nova makes.
package fakechat

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
)

// Fields are those of a JSON object.
type Fields = map[string]any

// Sent is a message that the bot sent.
type Sent struct {
	To, Text string
	Request  Fields
}

type service struct {
	*httptest.Server
	mu   sync.Mutex
	sent []Sent
}

// Sent lists the bot's messages.
func (s *service) Sent() []Sent {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sent)
}

// Texts lists what the bot wrote to one account.
func (s *service) Texts(account string) (texts []string) {
	for _, sent := range s.Sent() {
		if sent.To == account {
			texts = append(texts, sent.Text)
		}
	}
	return texts
}

// Close ends the connections that are open, too.
func (s *service) Close() {
	s.CloseClientConnections()
	s.Server.Close()
}

func read(r *http.Request) (body Fields) {
	_ = json.NewDecoder(r.Body).Decode(&body)
	return body
}

func answer(w http.ResponseWriter, code int, body any) {
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body)
}
