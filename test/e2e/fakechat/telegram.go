package fakechat

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"time"
	"unicode/utf16"

	"nova.home.arpa/nova/internal/latest"
)

// Telegram keeps each update until an offset confirms it.
type Telegram struct {
	service
	updates, confirmed []Fields
	written            latest.Value[struct{}]
}

// NewTelegram serves the bot with that token.
func NewTelegram(token string) *Telegram {
	t := &Telegram{}
	t.written.Set(struct{}{})
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		// A careless proxy would echo the path too.
		answer(w, http.StatusUnauthorized, Fields{"ok": false, "description": "Unauthorized: " + r.URL.Path})
	})
	mux.HandleFunc("/bot"+token+"/getMe", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, Fields{"ok": true, "result": Fields{"is_bot": true}})
	})
	mux.HandleFunc("/bot"+token+"/getUpdates", t.getUpdates)
	mux.HandleFunc("/bot"+token+"/sendMessage", t.sendMessage)
	t.Server = httptest.NewServer(mux)
	return t
}

// Write sends the bot a private message, with any other fields in place of the usual.
func (t *Telegram) Write(from int64, text string, other Fields) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := len(t.updates) + len(t.confirmed) + 1
	message := Fields{"message_id": id, "date": time.Now().Unix(), "text": text, "from": Fields{"id": from}, "chat": Fields{"id": from, "type": "private"}}
	maps.Copy(message, other)
	t.updates = append(t.updates, Fields{"update_id": id, "message": message})
	t.written.Set(struct{}{})
}

// Unconfirmed counts the updates that would come again.
func (t *Telegram) Unconfirmed() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.updates)
}

// Unconfirm brings every update back, as if no offset had arrived.
func (t *Telegram) Unconfirm() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.updates, t.confirmed = slices.Concat(t.confirmed, t.updates), nil
}

func (t *Telegram) getUpdates(w http.ResponseWriter, r *http.Request) {
	request := read(r)
	t.mu.Lock()
	for len(t.updates) > 0 && float64(t.updates[0]["update_id"].(int)) < request["offset"].(float64) {
		t.confirmed, t.updates = append(t.confirmed, t.updates[0]), t.updates[1:]
	}
	t.mu.Unlock()
	for range t.written.All(r.Context()) {
		if t.Unconfirmed() > 0 || request["timeout"] == 0.0 {
			break
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	answer(w, http.StatusOK, Fields{"ok": true, "result": append([]Fields{}, t.updates...)})
}

func (t *Telegram) sendMessage(w http.ResponseWriter, r *http.Request) {
	request := read(r)
	text := request["text"].(string)
	if len(utf16.Encode([]rune(text))) > 4096 {
		answer(w, http.StatusBadRequest, Fields{"ok": false, "description": "Bad Request: message is too long"})
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sent = append(t.sent, Sent{request["chat_id"].(string), text, request})
	answer(w, http.StatusOK, Fields{"ok": true, "result": Fields{}})
}
