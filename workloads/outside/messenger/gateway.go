package messenger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/sync/errgroup"

	"nova.home.arpa/nova/workloads/outside/fetch"
)

// Discord's gateway's opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

const (
	directMessagesIntent = 1 << 12
	authenticationFailed = 4004
	// spareSessions are never used, since Discord resets the token of a bot that uses up a day's.
	spareSessions = 50
	maxWaiting    = 256
)

type frame struct {
	Op       int             `json:"op"`
	Data     json.RawMessage `json:"d"`
	Sequence *int64          `json:"s"`
	Event    string          `json:"t"`
}

// listen never resumes a session. It reads what it missed from each chat's history, which also covers
// the breaks that a session would not outlast. Home knows which of those it has seen.
func (d discord) listen(ctx context.Context, home *subscriber) error {
	conn, err := d.dial(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	s := &session{conn: conn, host: d.host, ready: make(chan struct{}), messages: make(chan discordMessage, maxWaiting)}
	interval, err := s.identify(ctx, d.token)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.read(ctx) })
	group.Go(func() error { return s.beat(ctx, interval) })
	group.Go(func() error {
		select {
		case <-s.ready:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(callTimeout):
			return fmt.Errorf("%s starts no session", d.host)
		}
		err := d.catchUp(ctx, home)
		for err == nil {
			select {
			case m := <-s.messages:
				err = home.hand(m.chat())
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
	return group.Wait()
}

func (d discord) dial(ctx context.Context) (*websocket.Conn, error) {
	var gateway struct {
		URL   string
		Limit struct {
			Remaining  int
			ResetAfter int64 `json:"reset_after"`
		} `json:"session_start_limit"`
	}
	if err := d.call(ctx, http.MethodGet, "/gateway/bot", nil, &gateway); err != nil {
		return nil, err
	}
	if gateway.Limit.Remaining <= spareSessions {
		return nil, &refusal{
			StatusError: fetch.StatusError{Host: d.host, Code: http.StatusTooManyRequests},
			advice:      "the bot has connected too often today, so Nova waits", wait: min(time.Duration(gateway.Limit.ResetAfter)*time.Millisecond, longestWait),
		}
	}
	if strings.HasPrefix(d.base, "https:") && !strings.HasPrefix(gateway.URL, "wss://") {
		return nil, d.impostor()
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conn, _, err := websocket.Dial(ctx, strings.TrimRight(gateway.URL, "/")+"/?v=10&encoding=json", &websocket.DialOptions{HTTPClient: d.client}) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, fetch.Explain(d.host, err)
	}
	conn.SetReadLimit(maxBytes)
	return conn, nil
}

func (d discord) catchUp(ctx context.Context, home *subscriber) error {
	if err := home.connected(); err != nil {
		return err
	}
	for _, account := range home.accounts {
		var newestFirst []discordMessage
		path, err := d.messagesPath(ctx, account)
		if err == nil {
			err = d.call(ctx, http.MethodGet, path+"?limit=100", nil, &newestFirst)
		}
		// One mistyped id must not keep Nova from hearing the others.
		if refused, is := errors.AsType[*refusal](err); err != nil && (!is || !refused.final() && refused.Code != http.StatusNotFound) {
			return err
		}
		for _, m := range slices.Backward(newestFirst) {
			if m.direct() && m.Timestamp.After(home.since) {
				if err := home.hand(m.chat()); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// session is one connection to the gateway.
type session struct {
	conn       *websocket.Conn
	host       string
	sequence   atomic.Pointer[int64]
	unanswered atomic.Bool
	ready      chan struct{}
	messages   chan discordMessage
}

func (s *session) send(ctx context.Context, op int, data any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return s.explain(wsjson.Write(ctx, s.conn, map[string]any{"op": op, "d": data}))
}

func (s *session) explain(err error) error {
	switch code := websocket.CloseStatus(err); {
	case err == nil:
		return nil
	case code == authenticationFailed:
		return fmt.Errorf("%s refuses the token; save a valid one in its Secret", s.host)
	case code >= 0:
		return fmt.Errorf("%s ended the connection, with code %d", s.host, int(code))
	default:
		return fmt.Errorf("the connection to %s broke", s.host)
	}
}

func (s *session) identify(ctx context.Context, token string) (heartbeat time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var hello struct {
		Op   int
		Data struct {
			Interval float64 `json:"heartbeat_interval"`
		} `json:"d"`
	}
	if err := wsjson.Read(ctx, s.conn, &hello); err != nil {
		return 0, s.explain(err)
	}
	if heartbeat = time.Duration(hello.Data.Interval * float64(time.Millisecond)); hello.Op != opHello || heartbeat <= 0 {
		return 0, fmt.Errorf("%s does not greet as Discord would", s.host)
	}
	return heartbeat, s.send(ctx, opIdentify, map[string]any{
		"token": token, "intents": directMessagesIntent, "properties": map[string]string{"os": runtime.GOOS, "browser": "Nova", "device": "Nova"},
	})
}

func (s *session) beat(ctx context.Context, interval time.Duration) error {
	for wait := rand.N(interval); ; wait = interval {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
		if s.unanswered.Swap(true) {
			return fmt.Errorf("%s has stopped answering", s.host)
		}
		if err := s.send(ctx, opHeartbeat, s.sequence.Load()); err != nil {
			return err
		}
	}
}

func (s *session) read(ctx context.Context) error {
	ready := s.ready
	for {
		var f frame
		if err := wsjson.Read(ctx, s.conn, &f); err != nil {
			return s.explain(err)
		}
		if f.Sequence != nil {
			s.sequence.Store(f.Sequence)
		}
		var m discordMessage
		switch {
		case f.Op == opHeartbeatAck:
			s.unanswered.Store(false)
		case f.Op == opHeartbeat:
			if err := s.send(ctx, opHeartbeat, s.sequence.Load()); err != nil {
				return err
			}
		case f.Op == opReconnect, f.Op == opInvalidSession:
			return fmt.Errorf("%s asked Nova to connect again", s.host)
		case f.Op == opDispatch && f.Event == "READY" && ready != nil:
			close(ready)
			ready = nil
		case f.Op == opDispatch && f.Event == "MESSAGE_CREATE" && json.Unmarshal(f.Data, &m) == nil && m.direct():
			select {
			case s.messages <- m:
			default:
				return errors.New("messages come faster than Nova answers")
			}
		}
	}
}
