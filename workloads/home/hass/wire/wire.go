// Package wire is one authenticated connection to Home Assistant's WebSocket API.
package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/coder/websocket"

	"nova.home.arpa/nova/internal/telemetry"
)

const (
	writeTimeout = 10 * time.Second
	// maxEvents is four times the queue at which Home Assistant itself gives up on a client.
	maxEvents = 16_384
)

// ErrNotSent means that a request certainly did not reach Home Assistant.
var ErrNotSent = errors.New("nothing was sent to Home Assistant")

// Error is Home Assistant's own answer to a request that failed.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message + " (" + e.Code + ")" }

// Fields are those of a request, apart from its id and type.
type Fields = map[string]any

// Event came from the subscription with that id.
type Event struct {
	Subscription int
	Data         json.RawMessage
}

type message struct {
	ID     int             `json:"id"`
	Type   string          `json:"type"`
	Result json.RawMessage `json:"result"`
	Event  json.RawMessage `json:"event"`
	Error  *Error          `json:"error"`
}

// Conn is safe for concurrent use.
type Conn struct {
	socket *websocket.Conn
	events chan Event
	done   chan struct{}
	err    error // set before done closes

	// writing is held from taking an id until it is written, because ids must rise on the wire.
	writing sync.Mutex
	lastID  int
	pending sync.Map // request id to chan message
}

// Call sends a request and decodes its result into result, unless that is nil. The error is
// ErrNotSent, an *Error, or something else when the request's fate is unknown.
func (c *Conn) Call(ctx context.Context, kind string, fields Fields, result any) error {
	_, data, err := c.request(ctx, kind, fields)
	if err != nil || result == nil {
		return err
	}
	if err := json.Unmarshal(data, result); err != nil {
		return fmt.Errorf("decode the answer to %s: %w", kind, err)
	}
	return nil
}

// Subscribe sends a request whose events will carry the returned id.
func (c *Conn) Subscribe(ctx context.Context, kind string, fields Fields) (int, error) {
	id, _, err := c.request(ctx, kind, fields)
	return id, err
}

// Events yields every subscription's events in order. An event that Home Assistant sent before
// an answer is here by the time that the answer's Call returns.
func (c *Conn) Events() <-chan Event { return c.events }

// Done closes when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err waits for the connection to end, and says why it did.
func (c *Conn) Err() error {
	<-c.done
	return c.err
}

// Close ends the connection and waits for its reader.
func (c *Conn) Close() {
	_ = c.socket.CloseNow()
	<-c.done
}

func (c *Conn) request(ctx context.Context, kind string, fields Fields) (int, json.RawMessage, error) {
	answered := make(chan message, 1)
	id, err := c.write(ctx, kind, fields, answered)
	defer c.pending.Delete(id)
	if err != nil {
		return 0, nil, err
	}
	var answer message
	select {
	case answer = <-answered:
	case <-ctx.Done():
		return 0, nil, fmt.Errorf("wait for the answer to %s: %w", kind, ctx.Err())
	case <-c.done:
		if len(answered) == 0 {
			return 0, nil, fmt.Errorf("wait for the answer to %s: %w", kind, c.err)
		}
		answer = <-answered
	}
	if answer.Error != nil {
		return 0, nil, answer.Error
	}
	return id, answer.Result, nil
}

func (c *Conn) write(ctx context.Context, kind string, fields Fields, answered chan message) (int, error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	select {
	case <-ctx.Done():
		return 0, fmt.Errorf("%w: %w", ErrNotSent, ctx.Err())
	case <-c.done:
		return 0, fmt.Errorf("%w: %w", ErrNotSent, c.err)
	default:
	}
	c.lastID++
	request := Fields{"id": c.lastID, "type": kind}
	maps.Copy(request, fields)
	frame, err := json.Marshal(request)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	c.pending.Store(c.lastID, answered)
	// Cancelling a write closes the socket, which one impatient caller must not do to the others.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	return c.lastID, c.socket.Write(ctx, websocket.MessageText, frame)
}

// read never waits for a consumer, because Home Assistant drops a client that reads slowly.
func (c *Conn) read() error {
	for {
		_, frame, err := c.socket.Read(context.Background())
		if err != nil {
			return err
		}
		messages := make([]message, 1)
		if len(frame) > 0 && frame[0] == '[' {
			err = json.Unmarshal(frame, &messages)
		} else {
			err = json.Unmarshal(frame, &messages[0])
		}
		if err != nil {
			return fmt.Errorf("decode a message: %w", err)
		}
		for _, m := range messages {
			if m.Type != "event" {
				if answered, awaited := c.pending.LoadAndDelete(m.ID); awaited {
					answered.(chan message) <- m
				}
				continue
			}
			select {
			case c.events <- Event{m.ID, m.Event}:
			default:
				telemetry.HomeAssistantEvents.Dropped(len(c.events) + 1)
				return fmt.Errorf("more than %d events were waiting, so all were dropped", maxEvents)
			}
		}
	}
}
