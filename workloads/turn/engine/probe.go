package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/turn/foreign"
)

// An engine whose host dies is given up within probeEvery + probeTimeout.
const (
	probeEvery   = time.Second
	probeTimeout = 3 * time.Second
	retryEvery   = 200 * time.Millisecond
	// Other projects' servers log or count each question, and may not answer one while they work.
	foreignRetry   = time.Second
	foreignEvery   = 5 * time.Second
	foreignTimeout = 15 * time.Second
)

// connection is an address for as long as it keeps answering.
type connection struct {
	address, load string
	// client is nil for a language model.
	client      enginev1.EngineServiceClient
	speaker     enginev1.SpeakerServiceClient
	description *enginev1.DescribeResponse
	alive       context.Context // It ends calls to a host that went silent.
}

// bound returns a context that also ends when the engine stops answering.
func (c *connection) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	release := context.AfterFunc(c.alive, cancel)
	return ctx, func() {
		release()
		cancel()
	}
}

type probeState struct {
	connection *connection
	problem    string
	// warming is set from an engine's first answer to its first sound, and coldness once it has failed at that.
	warming  bool
	coldness string
}

type probe struct {
	target
	pool  *Pool
	stop  context.CancelFunc
	state latest.Value[probeState]
	// coldTries counts the failures to warm since the last success. Only run uses it.
	coldTries int
}

func (p *probe) run(ctx context.Context) {
	retry := foreignRetry
	if p.native() {
		retry = retryEvery
	}
	for ctx.Err() == nil {
		err := p.follow(ctx)
		state, pause := probeState{problem: fmt.Sprintf("%s: %s", p.address, status.Convert(err).Message())}, retry
		if errors.Is(err, errCold) {
			state.problem, state.warming, pause = err.Error(), true, time.Second
			if p.coldTries++; p.coldTries >= warmTries {
				state.coldness, pause = state.problem, coldRetry
			}
		}
		p.publish(state)
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (p *probe) publish(state probeState) {
	if state != p.state.Now() {
		p.state.Set(state)
		p.pool.Changed.Set(struct{}{})
	}
}

// follow publishes one connection, and returns why it stopped answering. The next attempt dials
// afresh, since a dead host's connection can look open for a long time.
func (p *probe) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	connected := &connection{address: p.address, load: p.load, alive: ctx}
	check, every, timeout := p.checkOpenAI, foreignEvery, foreignTimeout
	if p.server != nil {
		connected.client = foreign.Client{Server: p.server}
		check = func(ctx context.Context) error {
			description, err := p.server.Describe(ctx)
			if connected.description == nil {
				connected.description = description
			}
			return err
		}
	} else if p.native() {
		conn, err := rpc.Dial(p.address, p.pool.Credentials, pki.Engine)
		if err != nil {
			return err
		}
		defer conn.Close()
		connected.speaker = enginev1.NewSpeakerServiceClient(conn)
		connected.client, every, timeout = enginev1.NewEngineServiceClient(conn), probeEvery, probeTimeout
		check = func(ctx context.Context) error {
			health, err := grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
			if err == nil && health.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
				err = errors.New("its model is loading")
			}
			if err == nil && connected.description == nil {
				connected.description, err = connected.client.Describe(ctx, &enginev1.DescribeRequest{})
			}
			return err
		}
	}
	for cold := p.load != ""; ; cold = false {
		attempt, done := context.WithTimeout(ctx, timeout)
		err := check(attempt)
		done()
		if err == nil && cold {
			err = p.warm(ctx, connected)
		}
		if err != nil {
			return err
		}
		p.publish(probeState{connection: connected})
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(every):
		}
	}
}

func (p *probe) checkOpenAI(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(p.address, "/")+"/models", nil)
	if err != nil {
		return err
	}
	if p.secret != "" {
		key, err := secrets.Read(filepath.Join(p.pool.SecretsDir, p.secret))
		if err != nil {
			return fmt.Errorf("read its API key: %w", err)
		}
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answers %s; check its address and API key, or wait for its model to load", response.Status)
	}
	return nil
}
