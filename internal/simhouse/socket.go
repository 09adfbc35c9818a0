package simhouse

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// Home Assistant's own figures.
const (
	version     = "2026.12.2"
	maxPending  = 4096
	maxRequest  = 4 << 20
	authTimeout = 10 * time.Second
)

// stateEvents stands for subscribe_entities among the event types that clients subscribe to.
const stateEvents = "entities"

type object = map[string]any

// failure is an error with one of Home Assistant's codes.
type failure struct{ code, message string }

func (f *failure) Error() string { return f.message }

func fail(code, format string, args ...any) error {
	return &failure{code, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return fail("service_validation_error", "Validation error: "+format, args...)
}

type client struct {
	admin         bool
	lastID        int
	subscriptions map[int]string // event types by request id; guarded by the house's lock
	coalesce      atomic.Bool
	out           chan []byte
	drop          context.CancelFunc
}

// ServeHTTP serves a camera's picture, or one WebSocket client until it leaves or is dropped.
func (h *House) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.serveCamera(w, r) {
		return
	}
	if r.URL.Path != "/api/websocket" {
		http.NotFound(w, r)
		return
	}
	ctx, drop := context.WithCancel(r.Context())
	defer drop()
	c := &client{subscriptions: map[int]string{}, out: make(chan []byte, maxPending), drop: drop}
	if !h.admit(c) {
		http.Error(w, "the house is down", http.StatusServiceUnavailable)
		return
	}
	defer h.dismiss(c)
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	socket.SetReadLimit(maxRequest)
	if !h.authenticate(ctx, socket, c) {
		return
	}

	var tasks sync.WaitGroup
	defer tasks.Wait()
	defer drop()
	tasks.Go(func() { c.write(ctx, socket) })
	for {
		var request object
		if wsjson.Read(ctx, socket, &request) != nil {
			return
		}
		h.receive(ctx, c, request, &tasks)
	}
}

func (h *House) admit(c *client) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.phase == stopped || h.frozen {
		return false
	}
	h.clients[c] = struct{}{}
	return true
}

func (h *House) dismiss(c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.clients, c)
}

func (h *House) authenticate(ctx context.Context, socket *websocket.Conn, c *client) bool {
	ctx, cancel := context.WithTimeout(ctx, authTimeout)
	defer cancel()
	var auth struct {
		Type  string `json:"type"`
		Token string `json:"access_token"`
	}
	if wsjson.Write(ctx, socket, object{"type": "auth_required", "ha_version": version}) != nil || wsjson.Read(ctx, socket, &auth) != nil {
		return false
	}
	c.admin = auth.Token == h.token
	if auth.Type != "auth" || !c.admin && auth.Token != h.userToken {
		_ = wsjson.Write(ctx, socket, object{"type": "auth_invalid", "message": "Invalid access token or password"})
		return false
	}
	return wsjson.Write(ctx, socket, object{"type": "auth_ok", "ha_version": version}) == nil
}

func (h *House) receive(ctx context.Context, c *client, request object, tasks *sync.WaitGroup) {
	h.mu.Lock()
	number, _ := request["id"].(float64)
	id := int(number)
	if h.frozen {
		h.mu.Unlock()
		return
	}
	reused := id <= c.lastID
	c.lastID = max(id, c.lastID)
	if !reused && request["type"] == "call_service" {
		h.mu.Unlock()
		h.receiveCall(ctx, c, id, request, tasks)
		return
	}
	defer h.mu.Unlock()
	switch {
	case reused:
		h.reply(c, id, nil, fail("id_reuse", "Identifier values have to increase."))
	case request["type"] == "ping":
		h.send(c, object{"id": id, "type": "pong"})
	case request["type"] == "supported_features":
		features, _ := request["features"].(object)
		c.coalesce.Store(features["coalesce_messages"] == 1.0)
		h.reply(c, id, nil, nil)
	case request["type"] == "auth/current_user":
		h.reply(c, id, object{"id": "simulated", "is_owner": c.admin, "is_admin": c.admin}, nil)
	case request["type"] == "auth/sign_path":
		result, err := h.signPath(request)
		h.reply(c, id, result, err)
	case request["type"] == "subscribe_entities":
		c.subscriptions[id] = stateEvents
		h.reply(c, id, nil, nil)
		h.send(c, object{"id": id, "type": "event", "event": h.snapshot()})
	case request["type"] == "subscribe_events":
		c.subscriptions[id], _ = request["event_type"].(string)
		h.reply(c, id, nil, nil)
	default:
		result, err := h.command(c, request)
		h.reply(c, id, result, err)
	}
}

func (h *House) reply(c *client, id int, result any, err error) {
	if f, failed := errors.AsType[*failure](err); failed {
		h.send(c, object{"id": id, "type": "result", "success": false, "error": object{"code": f.code, "message": f.message}})
		return
	}
	h.send(c, object{"id": id, "type": "result", "success": true, "result": result})
}

// fire announces a change to a registry.
func (h *House) fire(eventType string) {
	h.emit(eventType, object{"event_type": eventType, "data": object{"action": "update"}})
}

func (h *House) emit(eventType string, event object) {
	for c := range h.clients {
		for id, subscribed := range c.subscriptions {
			if subscribed == eventType {
				h.send(c, object{"id": id, "type": "event", "event": event})
			}
		}
	}
}

// send never waits: like Home Assistant, it drops a client that has fallen too far behind.
func (h *House) send(c *client, message object) {
	if h.frozen {
		return
	}
	select {
	case c.out <- encode(message):
	default:
		c.drop()
	}
}

func (c *client) write(ctx context.Context, socket *websocket.Conn) {
	defer c.drop()
	for {
		select {
		case <-ctx.Done():
			return
		case frame := <-c.out:
			if waiting := len(c.out); waiting > 0 && c.coalesce.Load() {
				messages := [][]byte{frame}
				for range waiting {
					messages = append(messages, <-c.out)
				}
				frame = fmt.Appendf(nil, "[%s]", bytes.Join(messages, []byte(",")))
			}
			if socket.Write(ctx, websocket.MessageText, frame) != nil {
				return
			}
		}
	}
}
