package fakechat

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Discord has a gateway, and a history of each user's direct messages, whose channel has the user's id.
type Discord struct {
	service
	token   string
	history map[string][]Fields
	count   int
	session *websocket.Conn
	limited bool
}

// NewDiscord serves the bot with that token.
func NewDiscord(token string) *Discord {
	d := &Discord{token: token, history: map[string][]Fields{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/gateway/{$}", d.gateway)
	for pattern, handle := range map[string]func(*http.Request) (int, any){
		"GET /gateway/bot": func(r *http.Request) (int, any) {
			return http.StatusOK, Fields{"url": "ws://" + r.Host + "/gateway", "session_start_limit": Fields{"remaining": 1000}}
		},
		"POST /users/@me/channels": func(r *http.Request) (int, any) { return http.StatusOK, Fields{"id": read(r)["recipient_id"]} },
		"GET /channels/{id}/messages": func(r *http.Request) (int, any) {
			return http.StatusOK, append([]Fields{}, d.history[r.PathValue("id")]...)
		},
		"POST /channels/{id}/messages": d.createMessage,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bot "+token || !strings.HasPrefix(r.UserAgent(), "DiscordBot (") {
				answer(w, http.StatusUnauthorized, Fields{"message": "401: Unauthorized", "code": 0})
				return
			}
			d.mu.Lock()
			defer d.mu.Unlock()
			code, body := handle(r)
			answer(w, code, body)
		})
	}
	d.Server = httptest.NewServer(mux)
	return d
}

// Write sends the bot a direct message, with any other fields in place of the usual.
func (d *Discord) Write(from, text string, other Fields) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.post(from, Fields{"id": from}, text, other)
}

func (d *Discord) post(channel string, author Fields, text string, other Fields) {
	d.count++
	message := Fields{"id": strconv.Itoa(d.count), "type": 0, "content": text, "timestamp": time.Now(), "author": author}
	if maps.Copy(message, other); message["guild_id"] == nil {
		d.history[channel] = slices.Insert(d.history[channel], 0, message)
	}
	if d.session != nil {
		_ = wsjson.Write(context.Background(), d.session, Fields{"op": 0, "t": "MESSAGE_CREATE", "s": d.count + 1, "d": message})
	}
}

// Drop cuts the gateway's connection.
func (d *Discord) Drop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.session != nil {
		_ = d.session.CloseNow()
		d.session = nil
	}
}

// Limit refuses the bot's next message, for coming too fast.
func (d *Discord) Limit() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.limited = true
}

func (d *Discord) createMessage(r *http.Request) (int, any) {
	request := read(r)
	text := request["content"].(string)
	switch {
	case d.limited:
		d.limited = false
		return http.StatusTooManyRequests, Fields{"message": "You are being rate limited.", "retry_after": 0.25}
	case utf8.RuneCountInString(text) > 2000 || len(request["nonce"].(string)) > 25:
		return http.StatusBadRequest, Fields{"message": "Invalid Form Body", "code": 50035}
	}
	d.sent = append(d.sent, Sent{r.PathValue("id"), text, request})
	d.post(r.PathValue("id"), Fields{"id": "1", "bot": true}, text, nil)
	return http.StatusOK, Fields{"id": strconv.Itoa(d.count)}
}

func (d *Discord) gateway(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := r.Context()
	err = wsjson.Write(ctx, conn, Fields{"op": 10, "d": Fields{"heartbeat_interval": 2000}})
	for err == nil {
		var frame struct {
			Op int
			D  any
		}
		switch err = wsjson.Read(ctx, conn, &frame); {
		case frame.Op == 1:
			err = wsjson.Write(ctx, conn, Fields{"op": 11})
		case frame.Op == 2 && (frame.D.(Fields)["token"] != d.token || frame.D.(Fields)["intents"] != float64(1<<12)):
			_ = conn.Close(4004, "Authentication failed.")
		case frame.Op == 2:
			d.mu.Lock()
			d.session, err = conn, wsjson.Write(ctx, conn, Fields{"op": 0, "t": "READY", "s": 1, "d": Fields{}})
			d.mu.Unlock()
		}
	}
}
