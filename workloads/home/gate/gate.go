// Package gate is the one way to change the house: authorise, journal, send once, verify.
package gate

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/journal"
)

const (
	maxRequestBytes = 1 << 20
	maxIDLength     = 200
	maxInFlight     = 256
	// maxUnjournalled results are remembered while the disk is full; the oldest are dropped.
	maxUnjournalled = 1024
	defaultDeadline = 10 * time.Second
)

// Sender delivers commands to the house, and never retries one.
type Sender interface {
	Send(context.Context, []hass.Command) []error
}

// Journal keeps entries across restarts.
type Journal interface {
	Write(context.Context, journal.Entry) error
	Find(ctx context.Context, requestID string) (*journal.Entry, error)
	Unsettled(context.Context) ([]journal.Entry, error)
	Uses(ctx context.Context, person string) (map[string]int, error)
}

// Gate executes requests.
type Gate struct {
	house        *latest.Value[*house.House]
	sender       Sender
	journal      Journal
	unjournalled *lru.Cache[string, *housev1.ExecuteResponse]
	journalError latest.Value[error]
	sending      sync.WaitGroup
	// OnSend, when set before the first request, is told of each outcome just before its call leaves.
	OnSend func(*housev1.Outcome)
	// Witnesses, set before the first request, see each request's outcomes once it is authorised and
	// before anything is sent. Those to be sent have no verdict yet. They must not keep or change them.
	Witnesses []func(context.Context, *housev1.ExecuteRequest, []*housev1.Outcome)
	// Publish, set before the first request, is told what becomes of each approval. It must not wait.
	Publish func(*eventv1.Event)
	// Compiled, set before the first request, gives people's limits and grants.
	Compiled *latest.Value[*config.Compiled]
	// Waiting holds the approvals that await a tap, oldest first, each with its asker's principal.
	Waiting latest.Value[[]*approvalv1.Approval]

	// counting is held from reading a grant's uses to journalling the next.
	counting sync.Mutex

	mu sync.Mutex
	// running holds, for each request under way, a channel that closes when it ends.
	running   map[string]chan struct{}
	inFlux    map[setting]int
	approvals []*approval
}

// New makes a gate. The house must already hold a value.
func New(view *latest.Value[*house.House], sender Sender, entries Journal) *Gate {
	unjournalled, _ := lru.New[string, *housev1.ExecuteResponse](maxUnjournalled) // Only a size below one fails.
	g := &Gate{
		house: view, sender: sender, journal: entries,
		unjournalled: unjournalled, Compiled: &latest.Value[*config.Compiled]{},
		Publish: func(*eventv1.Event) {},
		running: map[string]chan struct{}{}, inFlux: map[setting]int{},
	}
	g.Waiting.Set(nil)
	return g
}

// Execute carries out a request whose principal, channel and assurance are already established.
// Once it has journalled the request it finishes, whatever becomes of ctx.
func (g *Gate) Execute(ctx context.Context, request *housev1.ExecuteRequest) (*housev1.ExecuteResponse, error) {
	return g.execute(ctx, request, nil)
}

// execute keeps to the steps of the approval that was tapped, if one was.
func (g *Gate) execute(ctx context.Context, request *housev1.ExecuteRequest, tapped *approval) (*housev1.ExecuteResponse, error) {
	if err := validate(request); err != nil {
		return nil, err
	}
	release, err := g.claim(ctx, request.GetRequestId())
	if err != nil {
		return nil, err
	}
	defer release()
	if first, err := g.recall(ctx, request.GetRequestId()); first != nil || err != nil {
		return first, err
	}
	deadline := time.Now().Add(defaultDeadline)
	if request.GetDeadline() != nil {
		deadline = request.GetDeadline().AsTime()
	}
	if err := ctx.Err(); err != nil {
		return nil, status.FromContextError(err).Err()
	}
	return g.run(context.WithValue(context.WithoutCancel(ctx), requestKey{}, request), request, deadline, tapped), nil
}

type requestKey struct{}

// RequestOf tells a Sender on whose behalf it sends.
func RequestOf(ctx context.Context) *housev1.ExecuteRequest {
	request, _ := ctx.Value(requestKey{}).(*housev1.ExecuteRequest)
	return request
}

func validate(request *housev1.ExecuteRequest) error {
	switch {
	case request.GetRequestId() == "" || len(request.GetRequestId()) > maxIDLength:
		return status.Errorf(codes.InvalidArgument, "give the request a unique request id of 1 to %d bytes", maxIDLength)
	case len(request.GetActions()) == 0:
		return status.Error(codes.InvalidArgument, "give the request at least one action")
	case proto.Size(request) > maxRequestBytes:
		return status.Error(codes.InvalidArgument, "the request is over the limit of 1 MiB; split it")
	}
	for i, action := range request.GetActions() {
		switch scope := action.GetScope(); {
		case scope.GetPreset() != "":
			if scope.GetKind() != "" || action.GetCapability() != "" || action.GetValue() != nil {
				return status.Errorf(codes.InvalidArgument, "action %d names a preset, so it takes no kind, capability or value", i)
			}
		case action.GetCapability() == "" || action.GetDevice() == "" && scope == nil:
			return status.Errorf(codes.InvalidArgument, "action %d needs a capability, and a device or a scope", i)
		}
	}
	return nil
}

// claim waits until no other call is working on the request id.
func (g *Gate) claim(ctx context.Context, id string) (release func(), err error) {
	for {
		g.mu.Lock()
		other, taken := g.running[id]
		full := len(g.running) >= maxInFlight
		done := make(chan struct{})
		if !taken && !full {
			g.running[id] = done
		}
		g.mu.Unlock()
		switch {
		case !taken && full:
			telemetry.Gate.Dropped(1)
			return nil, problem.Busy.After(time.Second, "%d requests are under way; try again in a moment", maxInFlight)
		case !taken:
			return func() {
				g.mu.Lock()
				defer g.mu.Unlock()
				delete(g.running, id)
				close(done)
			}, nil
		}
		select {
		case <-other:
		case <-ctx.Done():
			return nil, status.FromContextError(ctx.Err()).Err()
		}
	}
}

// UnderWay is how many requests are in the gate.
func (g *Gate) UnderWay() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.running)
}

// recall returns the first result for a request id, or nil for a new one.
func (g *Gate) recall(ctx context.Context, id string) (*housev1.ExecuteResponse, error) {
	first, known := g.unjournalled.Get(id)
	if !known {
		entry, err := g.journal.Find(ctx, id)
		if err != nil {
			return nil, status.Errorf(codes.Unavailable, "nothing was sent, as it may have been sent before: %v", err)
		}
		if entry == nil {
			return nil, nil
		}
		if first = entry.Response; !entry.Settled {
			g.settleByReading(ctx, *entry)
		}
	}
	first = proto.CloneOf(first)
	first.Repeated = true
	return first, nil
}

// settleByReading finishes an entry that a crash cut short. Its calls may have left, so they never leave again.
func (g *Gate) settleByReading(ctx context.Context, entry journal.Entry) {
	view := g.house.Now()
	for _, outcome := range entry.Response.GetOutcomes() {
		if outcome.GetVerdict() == pending {
			outcome.Verdict, outcome.Reason = read(view, outcome)
		}
	}
	// Without live readings the entry stays open, for Run to settle when there are some.
	if view.Link().GetUp() {
		g.settle(ctx, entry)
	}
}

func (g *Gate) settle(ctx context.Context, entry journal.Entry) {
	entry.Settled = true
	if g.write(ctx, entry) != nil {
		g.unjournalled.Add(entry.Request.GetRequestId(), proto.CloneOf(entry.Response))
	}
}

func (g *Gate) write(ctx context.Context, entry journal.Entry) error {
	defer telemetry.Step(ctx, "journal")()
	err := g.journal.Write(ctx, entry)
	if err != nil {
		slog.Error("the journal cannot be written", "error", err)
	}
	g.journalError.Set(err)
	return err
}

// JournalError is why the last write to the journal failed, or nil.
func (g *Gate) JournalError() error { return g.journalError.Now() }

func (g *Gate) run(ctx context.Context, request *housev1.ExecuteRequest, deadline time.Time, tapped *approval) *housev1.ExecuteResponse {
	h := &hearing{asker: g.askerOf(request), delayed: request.GetChannel() == housev1.Channel_CHANNEL_SCHEDULE}
	counted := sync.OnceFunc(g.countUses(ctx, &h.asker))
	defer counted()
	outcomes, finish := g.hear(h, request, tapped)
	defer finish()
	toSend := pendingOf(outcomes)

	for _, witness := range g.Witnesses {
		witness(ctx, request, outcomes)
	}
	response := &housev1.ExecuteResponse{Outcomes: outcomes, AuthorizedAt: timestamppb.Now()}
	entry := journal.Entry{Request: request, Response: response, Grounds: h.grounds(outcomes), Uses: usesOf(h.asker.Name, toSend)}
	if len(toSend) > 0 {
		journalled := g.write(ctx, entry) == nil
		counted()
		response.AuthorizedAt = timestamppb.Now()
		for _, outcome := range toSend {
			if time.Now().After(deadline) {
				outcome.Verdict, outcome.Reason = housev1.Verdict_VERDICT_REFUSED, "the request came too late"
			} else if !journalled && (h.cases[outcome].Act.Sensitive || outcome.GetGrant() != "") {
				outcome.Verdict, outcome.Reason = housev1.Verdict_VERDICT_REFUSED, "the journal cannot be written; the disk may be full"
			}
		}
		if delivered := g.send(ctx, h.house, pendingOf(toSend)); !delivered.IsZero() {
			response.SentAt = timestamppb.New(delivered)
		}
		entry.Uses = usesOf(h.asker.Name, toSend)
	}
	g.settle(ctx, entry)
	telemetry.Decided(ctx, request.GetChannel(), outcomes)
	return response
}

// hear authorises a request, and reserves the settings and approvals that it will use until finish is called.
func (g *Gate) hear(h *hearing, request *housev1.ExecuteRequest, tapped *approval) (outcomes []*housev1.Outcome, finish func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.review()
	h.house, h.inFlux = g.house.Now(), func(s setting) bool { return g.inFlux[s] > 0 }
	h.approver = func(outcome *housev1.Outcome) string {
		if a := g.covering(request, outcome, tapped, h.asker.At); a != nil {
			return a.by
		}
		return ""
	}
	outcomes = h.authorize(request)
	if tapped != nil {
		outcomes = tapped.own(outcomes)
	}
	toSend := pendingOf(outcomes)
	g.markInFlux(toSend, +1)
	giveBack := g.take(request, outcomes, tapped, h.asker.At)
	if tapped == nil {
		g.offer(request, outcomes)
	}
	g.review()
	return outcomes, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.markInFlux(toSend, -1)
		giveBack()
		g.review()
	}
}

// neverLeft reports whether an outcome that was to be sent is known to have changed nothing.
func neverLeft(outcome *housev1.Outcome) bool {
	verdict := outcome.GetVerdict()
	return verdict == housev1.Verdict_VERDICT_REFUSED || verdict == housev1.Verdict_VERDICT_UNREACHABLE && (outcome.GetReason() == linkDown || outcome.GetReason() == adapterDown)
}

// usesOf says, of each grant behind the outcomes, whether it is spent.
func usesOf(person string, toSend []*housev1.Outcome) map[journal.Use]bool {
	uses := map[journal.Use]bool{}
	for _, outcome := range toSend {
		if use := (journal.Use{Person: person, Grant: outcome.GetGrant()}); use.Grant != "" {
			uses[use] = uses[use] || !neverLeft(outcome)
		}
	}
	return uses
}

func pendingOf(outcomes []*housev1.Outcome) []*housev1.Outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(outcome *housev1.Outcome) bool { return outcome.GetVerdict() != pending })
}

func (g *Gate) markInFlux(outcomes []*housev1.Outcome, delta int) {
	for _, outcome := range outcomes {
		key := settingOf(outcome)
		if g.inFlux[key] += delta; g.inFlux[key] == 0 {
			delete(g.inFlux, key)
		}
	}
}

// send gives each outcome its verdict, and returns when its call was known to have arrived.
func (g *Gate) send(ctx context.Context, view *house.House, outcomes []*housev1.Outcome) time.Time {
	if len(outcomes) == 0 {
		return time.Time{}
	}
	deadline := time.Now().Add(verifyWindow)
	commands := make([]hass.Command, len(outcomes))
	checks := make([]*check, len(outcomes))
	for i, outcome := range outcomes {
		device := view.Device(outcome.GetDevice())
		commands[i] = hass.Command{EntityID: device.GetEntityId(), Capability: outcome.GetCapability(), Value: outcome.GetWanted()}
		checks[i] = &check{outcome: outcome, seen: device, deadline: deadline}
		if g.OnSend != nil {
			g.OnSend(outcome)
		}
	}
	answers := make(chan []error, 1)
	g.sending.Go(func() {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		defer telemetry.Step(ctx, "send")()
		answers <- g.sender.Send(ctx, commands)
	})
	return g.verify(checks, answers)
}

// Run settles what a crash left open as soon as the house can be read, and at the end waits for
// calls that are still out.
func (g *Gate) Run(ctx context.Context) error {
	defer g.sending.Wait()
	for view := range g.house.All(ctx) {
		if view.Link().GetUp() {
			break
		}
	}
	entries, err := g.journal.Unsettled(ctx)
	if err != nil && ctx.Err() == nil {
		return err
	}
	for _, entry := range entries {
		if release, err := g.claim(ctx, entry.Request.GetRequestId()); err == nil {
			_, _ = g.recall(ctx, entry.Request.GetRequestId())
			release()
		}
	}
	<-ctx.Done()
	return nil
}
