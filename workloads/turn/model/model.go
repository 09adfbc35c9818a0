// Package model is the second tier of understanding: one call to a language model, which proposes
// actions or answers a question. Nothing that it returns is trusted until it is checked here.
package model

import (
	"context"
	"errors"
	"io"
	"iter"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/precedence"
)

const (
	// DefaultDeadline is how long a person is kept waiting for the actions, or for each sentence.
	DefaultDeadline = 8 * time.Second
	// abandonAfter closes a stream whose answer nobody reads, as a multiple of the deadline.
	abandonAfter = 15
	// dialTimeout leaves time to try a stand-by when the preferred host is gone.
	dialTimeout  = time.Second
	maxSentences = 8
)

// The ways in which a call fails.
var (
	errSlow        = errors.New("the language model missed its deadline")
	errUnreachable = errors.New("the language model is unreachable")
	errRefused     = errors.New("the language model's server refused the request")
	errGarbled     = errors.New("the language model's reply is garbled")
)

// Request is an utterance with all that the model may know about it.
type Request struct {
	Text string
	// Zone is the id of the room spoken in, if known.
	Zone string
	// Confidence and Speech are the recogniser's confidence and the length of the speech, for spoken words.
	Confidence *float32
	Speech     time.Duration
	Now        time.Time
	// Goal is the request that Nova has asked a question about, if any.
	Goal string
	// History is the conversation so far, oldest first. Only its end is used.
	History []Exchange
	// Recent holds the ids of the devices that "it" may mean.
	Recent   []string
	House    *house.House
	Settings *householdv1.Settings
	// Head is what Warm sent for the first words of this text, if anything.
	Head *Head
	// Outside must be set by whoever puts a document, a page or a monitor's fact into the prompt.
	Outside bool
	// Recalled is what memory has on the words.
	Recalled Recalled
}

// Exchange is one earlier turn.
type Exchange struct{ Heard, Reply string }

// Client calls the household's active language engine.
type Client struct {
	// Deadline and HTTP may be replaced before the first call.
	Deadline time.Duration
	HTTP     *http.Client
	// Precedence keeps background tasks off the model while a turn is under way.
	Precedence precedence.Order

	secretsDir string
}

// New returns a client that finds API keys under a directory.
func New(secretsDir string) *Client {
	return &Client{Deadline: DefaultDeadline, secretsDir: secretsDir, HTTP: &http.Client{
		// What is said at home goes to the named server alone: through no proxy, after no redirect.
		// Connections are not kept, because llama-server closes one after a stream without saying so.
		Transport:     &http.Transport{DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Available reports whether the household has a language model at all.
func Available(settings *householdv1.Settings) bool { return activeEngine(settings) != nil }

func activeEngine(settings *householdv1.Settings) *householdv1.Engine {
	for _, engine := range settings.GetEngines() {
		if engine.GetActive() && engine.GetRole() == "language" {
			return engine
		}
	}
	return nil
}

// Interpret returns once the actions, or an answer's first sentence, are known. The rest of an
// answer streams for as long as ctx lives. Without a language model the plan is zero.
func (c *Client) Interpret(ctx context.Context, request Request) plan.Plan {
	engine := activeEngine(request.Settings)
	if engine == nil {
		return plan.Plan{}
	}
	call := c.begin(ctx)
	_, called := telemetry.EngineCall(ctx, v1.RoleLanguage)
	result, err := c.interpret(call, engine, request)
	if err == nil {
		called(nil)
	} else {
		called(call.cause(err))
	}
	if err != nil {
		result.Problem = &plan.Problem{Kind: plan.ModelFailed, Detail: call.apology(err)}
	}
	if result.Answer == nil {
		call.end()
	}
	result.Tier, result.Outside = plan.TierModel, result.Outside || request.Outside
	return result
}

func (c *Client) interpret(call *call, engine *householdv1.Engine, request Request) (plan.Plan, error) {
	content, err := c.complete(call.ctx, engine, instructions(request.Settings), situation(request), maxReplyTokens)
	if err != nil {
		return plan.Plan{}, err
	}
	reply, err := readReply(content)
	if err != nil {
		return plan.Plan{}, err
	}
	switch {
	case reply.actions != nil:
		return checked(reply.actions, request), nil
	case reply.plain != "":
		return plan.Plan{Reworded: reply.plain}, nil
	case reply.say == nil:
		return plan.Plan{Withheld: "not addressed"}, nil
	default:
		text := &sentences{runes: reply.say}
		first, err := text.next()
		if err != nil {
			return plan.Plan{}, err
		}
		call.patience.Stop()
		return plan.Plan{Answer: call.answer(first, text), Unanswered: admitsIgnorance(first)}, nil
	}
}

// call is the lifetime of one request. Ending it hangs up, which makes the server stop generating.
type call struct {
	ctx      context.Context
	end      func()
	deadline time.Duration
	// patience runs only while Nova waits for the model, and not while it speaks.
	patience *time.Timer
}

func (c *Client) begin(ctx context.Context) *call {
	ctx, abandon := context.WithTimeoutCause(ctx, abandonAfter*c.Deadline, errSlow)
	ctx, cancel := context.WithCancelCause(ctx)
	patience := time.AfterFunc(c.Deadline, func() { cancel(errSlow) })
	return &call{ctx: ctx, deadline: c.Deadline, patience: patience, end: func() {
		patience.Stop()
		abandon()
	}}
}

func (c *call) answer(sentence string, rest *sentences) iter.Seq[string] {
	return func(yield func(string) bool) {
		defer c.end()
		for said := []string(nil); len(said) < maxSentences && !slices.Contains(said, sentence); {
			if claimsAction(sentence) {
				yield(sayNothingDone)
				return
			}
			if !yield(sentence) {
				return
			}
			said = append(said, sentence)

			var err error
			c.patience.Reset(c.deadline)
			sentence, err = rest.next()
			c.patience.Stop()
			if err != nil {
				if !errors.Is(err, io.EOF) && !c.cancelled() {
					slog.Warn("the language model broke off its answer", "error", c.cause(err))
					yield(sayBrokeOff)
				}
				return
			}
		}
	}
}

func (c *call) cancelled() bool { return errors.Is(context.Cause(c.ctx), context.Canceled) }

// cause prefers the reason for hanging up to the read error that followed from it.
func (c *call) cause(err error) error {
	if cause := context.Cause(c.ctx); cause != nil {
		return cause
	}
	return err
}

func (c *call) apology(err error) string {
	err = c.cause(err)
	if !c.cancelled() {
		slog.Warn("the language model gave no answer", "error", err)
	}
	switch {
	case errors.Is(err, errSlow), errors.Is(err, context.DeadlineExceeded):
		return saySlow
	case errors.Is(err, errUnreachable), errors.Is(err, context.Canceled):
		return sayUnreachable
	case errors.Is(err, errRefused):
		return sayRefused
	default:
		return sayGarbled
	}
}
