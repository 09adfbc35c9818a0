package natssink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"google.golang.org/protobuf/encoding/protojson"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/internal/telemetry"
)

const (
	answerTime = 5 * time.Second
	pingEvery  = 20 * time.Second
	// A stream that Nova makes keeps events for keptFor, and knows a repeated one for duplicatesFor.
	keptFor       = 7 * 24 * time.Hour
	duplicatesFor = 24 * time.Hour
	// messageTooLarge is JetStream's code for a message beyond the stream's own limit.
	messageTooLarge jetstream.ErrorCode = 10054
)

// link is one connection to a server whose stream exists.
type link struct {
	// ctx ends with the connection.
	ctx      context.Context
	close    func()
	streams  jetstream.JetStream
	settings *v1.NATSSettings
}

func dial(ctx context.Context, settings *v1.NATSSettings, secretsDir string) (*link, error) {
	options, err := credentials(settings, secretsDir)
	if err != nil {
		return nil, err
	}
	ctx, end := context.WithCancelCause(ctx)
	l := &link{ctx: ctx, close: func() { end(nil) }, settings: settings}
	// The client would keep what is published while it reconnects in a buffer of its own.
	conn, err := nats.Connect(settings.URL, append(options, nats.Name("nova"), nats.NoReconnect(), nats.SkipHostLookup(),
		nats.Timeout(answerTime), nats.PingInterval(pingEvery), nats.SetCustomDialer(l),
		nats.ClosedHandler(func(*nats.Conn) { end(errors.New("the server closed the connection, or went silent")) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { end(err) }))...)
	if err != nil {
		l.close()
		return nil, fmt.Errorf("connect to %s: %w; check spec.nats, and that the server runs", settings.URL, err)
	}
	context.AfterFunc(ctx, conn.Close)
	if l.streams, err = jetstream.New(conn); err == nil {
		err = l.findStream()
	}
	if err != nil {
		defer l.close()
		return nil, fmt.Errorf("open the stream %s: %w; check that the server has JetStream on, and lets Nova use it", settings.Stream, l.cause(err))
	}
	return l, nil
}

// credentials are read at each attempt, so that a changed password needs no restart.
func credentials(settings *v1.NATSSettings, secretsDir string) (options []nats.Option, err error) {
	if ref := settings.PasswordSecretRef; ref != nil {
		password, err := secrets.Read(filepath.Join(secretsDir, ref.Path()))
		if err != nil {
			return nil, fmt.Errorf("read the password: %w", err)
		}
		options = append(options, nats.UserInfo(settings.Username, password))
	}
	if ref := settings.AuthoritySecretRef; ref != nil {
		options = append(options, nats.RootCAs(filepath.Join(secretsDir, ref.Path())))
	}
	return options, nil
}

// Dial ties the socket to the link, so that a silent server does not hold up a shutdown.
func (l *link) Dial(network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: answerTime}).DialContext(l.ctx, network, address)
	if err == nil {
		context.AfterFunc(l.ctx, func() { _ = conn.Close() })
	}
	return conn, err
}

func (l *link) findStream() error {
	ctx, cancel := context.WithTimeout(l.ctx, answerTime)
	defer cancel()
	_, err := l.streams.Stream(ctx, l.settings.Stream)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = l.streams.CreateStream(ctx, jetstream.StreamConfig{
			Name: l.settings.Stream, Subjects: []string{l.settings.SubjectPrefix + ".>"}, MaxAge: keptFor, Duplicates: duplicatesFor,
		})
	}
	return err
}

// publish returns once the stream has stored the event, or word that it is lost.
func (l *link) publish(event *eventv1.Event) error {
	err := l.send(event)
	if refusal, refused := errors.AsType[*jetstream.APIError](err); errors.Is(err, nats.ErrMaxPayload) || refused && refusal.ErrorCode == messageTooLarge {
		slog.Warn("an event is larger than NATS takes", "event", event.GetId(), "type", event.GetType())
		event = &eventv1.Event{Id: event.GetId(), Type: eventv1.EventsLost, Timestamp: event.GetTimestamp()}
		// The server may remember the id of a message that it refused.
		err = l.sendAs(event, "-lost")
	}
	if err != nil {
		return fmt.Errorf("publish to the stream %s: %w; check that it takes the subjects %s.>", l.settings.Stream, l.cause(err), l.settings.SubjectPrefix)
	}
	if event.GetType() == eventv1.EventsLost {
		telemetry.NATS.Dropped(1)
		slog.Warn("events are missing from NATS, where an events.lost stands for them", "event", event.GetId())
	}
	return nil
}

func (l *link) send(event *eventv1.Event) error { return l.sendAs(event, "") }

func (l *link) sendAs(event *eventv1.Event, idSuffix string) error {
	body, err := protojson.Marshal(event)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(l.ctx, answerTime)
	defer cancel()
	_, err = l.streams.Publish(ctx, l.settings.SubjectPrefix+"."+event.GetType(), body,
		jetstream.WithMsgID(strconv.FormatUint(event.GetId(), 10)+idSuffix), jetstream.WithExpectStream(l.settings.Stream))
	return err
}

// cause prefers the reason that the connection ended to the error that followed from it.
func (l *link) cause(err error) error { return cmp.Or(context.Cause(l.ctx), err) }
