// Package dialogue understands an utterance, carries it out, words the reply and remembers the
// conversation. Only Carry has side effects.
package dialogue

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	listv1 "nova.home.arpa/nova/api/proto/nova/list/v1"
	lookupv1 "nova.home.arpa/nova/api/proto/nova/lookup/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/cue"
	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// Completeness says how likely it is that the speaker has finished.
type Completeness = parse.Completeness

// The degrees of completeness.
const (
	Open       = parse.Open
	Closed     = parse.Closed
	Unfinished = parse.Unfinished
	Thin       = parse.Thin
)

// Deps is what a Dialogue needs.
type Deps struct {
	Home grpc.ClientConnInterface
	// SecretsDir holds the language model's key, if it has one.
	SecretsDir string
	// Speakers is nil where voices are not told apart.
	Speakers *speakers.Recogniser
}

// Dialogue is safe for concurrent use.
type Dialogue struct {
	lang          *language.Language
	parser        *parse.Parser
	model         *model.Client
	gate          housev1.HouseServiceClient
	timers        timerv1.TimerServiceClient
	lists         listv1.ListServiceClient
	announcements announcementv1.AnnouncementServiceClient
	reminders     reminderv1.ReminderServiceClient
	calendars     calendarv1.CalendarServiceClient
	routines      routinev1.RoutineServiceClient
	thermostats   climatev1.ClimateServiceClient
	energy        energyv1.EnergyServiceClient
	weather       weatherv1.WeatherServiceClient
	cameras       camerav1.CameraServiceClient
	health        healthv1.HealthServiceClient
	alerts        judgementv1.JudgementServiceClient
	mutes         mutev1.MuteServiceClient
	lookups       lookupv1.LookupServiceClient
	tasks         taskv1.TaskServiceClient
	speakers      *speakers.Recogniser
	// memories is nil where there is no home to remember anything.
	memories memoryv1.LearningServiceClient

	// learning orders the changes to names.
	learning sync.Mutex
	names    latest.Value[learnedNames]

	conversations conversations
	// locations holds a *time.Location for each name, since loading one reads a file.
	locations sync.Map
}

// New returns a Dialogue in English.
func New(deps Deps) *Dialogue {
	lang := language.English()
	var memories memoryv1.LearningServiceClient
	if deps.Home != nil {
		memories = memoryv1.NewLearningServiceClient(deps.Home)
	}
	return &Dialogue{
		memories: memories, lang: lang, parser: parse.New(lang), model: model.New(deps.SecretsDir),
		gate: housev1.NewHouseServiceClient(deps.Home), timers: timerv1.NewTimerServiceClient(deps.Home),
		lists: listv1.NewListServiceClient(deps.Home), announcements: announcementv1.NewAnnouncementServiceClient(deps.Home),
		reminders: reminderv1.NewReminderServiceClient(deps.Home), calendars: calendarv1.NewCalendarServiceClient(deps.Home),
		routines: routinev1.NewRoutineServiceClient(deps.Home), thermostats: climatev1.NewClimateServiceClient(deps.Home),
		energy: energyv1.NewEnergyServiceClient(deps.Home), weather: weatherv1.NewWeatherServiceClient(deps.Home),
		cameras: camerav1.NewCameraServiceClient(deps.Home), health: healthv1.NewHealthServiceClient(deps.Home),
		lookups: lookupv1.NewLookupServiceClient(deps.Home), tasks: taskv1.NewTaskServiceClient(deps.Home),
		alerts: judgementv1.NewJudgementServiceClient(deps.Home),
		mutes:  mutev1.NewMuteServiceClient(deps.Home), speakers: deps.Speakers,
	}
}

// Utterance is what was said, without the wake word.
type Utterance struct {
	TurnID, RequestID string
	Text              string
	// Zone is the id of the room spoken in, if known.
	Zone      string
	Principal string
	Channel   housev1.Channel
	// Confidence and Speech are the recogniser's confidence and the length of the speech, for spoken words.
	Confidence *float32
	Speech     time.Duration
	Now        time.Time
	// Guess is what was prepared from its first words, if anything.
	Guess *Guess
	// Voice is nil unless the words were spoken to a household that tells voices apart.
	Voice *speakers.Voice
	// Uncalled says that it was spoken with neither the wake word nor the talk button.
	Uncalled bool
}

// typed reports whether the words are known not to come from a recogniser.
func (u Utterance) typed() bool {
	return u.Channel != housev1.Channel_CHANNEL_VOICE && u.Channel != housev1.Channel_CHANNEL_UNSPECIFIED && u.Speech == 0
}

// Context is an utterance with all that it is understood against. It is immutable.
type Context struct {
	utterance    Utterance
	view         *house.House
	settings     *householdv1.Settings
	conversation conversation
	// parsed runs the parser at most once.
	parsed func() parse.Result
}

// Contextualize takes the conversation as it is now.
func (d *Dialogue) Contextualize(u Utterance, h *house.House, settings *householdv1.Settings) Context {
	u.Now = u.Now.In(d.location(settings.GetTimeZone()))
	c := Context{utterance: u, view: h, settings: settings, conversation: d.conversations.recall(u)}
	c.parsed = sync.OnceValue(func() parse.Result {
		result := d.parser.Parse(parse.Input{
			Text: u.Text, House: h, Zone: u.Zone, Now: u.Now, Heard: !u.typed(), Memory: c.conversation.Memory, People: d.speakers.Names(),
			Names: d.names.Now().index, Person: u.namer(),
		})
		result.Plan = cue.Repair(d.lang, u.Text, h, result.Plan)
		return result
	})
	return c
}

func (d *Dialogue) location(name string) *time.Location {
	if known, ok := d.locations.Load(name); ok {
		return known.(*time.Location)
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "" {
		location = time.Local
	}
	d.locations.Store(name, location)
	return location
}

// Hash digests the room, the devices' states and the conversation, without any words.
func (c Context) Hash() string {
	var changes int64
	for _, device := range c.view.Devices() {
		changes += device.GetChangedAt().GetSeconds()*1e9 + int64(device.GetChangedAt().GetNanos())
	}
	memory := c.conversation.Memory
	sum := sha256.Sum256(fmt.Appendln(nil, c.utterance.Zone, len(c.view.Zones()), len(c.view.Devices()), changes, c.view.Link().GetUp(),
		c.conversation.turnID, memory.Devices, memory.Ask != nil))
	return hex.EncodeToString(sum[:8])
}

// Sense is what the parser alone makes of the words.
type Sense struct {
	Completeness Completeness
	// Understood says that every word belongs to a request that can be met, or to the answer to
	// Nova's question. Pleasantries and talk do not count.
	Understood bool
	// Ordinary says that they only set devices, now, in ways that need no approval.
	Ordinary bool
}

// Sense has no side effects.
func (d *Dialogue) Sense(c Context) Sense {
	understood := c.understood()
	return Sense{Completeness: c.parsed().Completeness, Understood: understood, Ordinary: understood && c.ordinary()}
}

func (c Context) ordinary() bool {
	p := c.parsed().Plan
	return !p.Undo && len(p.Steps) > 0 && !slices.ContainsFunc(p.Steps, func(step plan.Step) bool {
		return len(step.Actions) == 0 || step.After > 0 || slices.ContainsFunc(step.Actions, func(a plan.Action) bool {
			capability := house.Capability(c.view.Device(a.Device), a.Capability)
			return capability.GetTakesText() || house.NeedsTap(capability, a.Value)
		})
	})
}

func (c Context) understood() bool {
	result := c.parsed()
	p := result.Plan
	switch {
	case !result.Accounted || p.Problem != nil || tentative(p):
		return false
	case p.Ask != nil:
		return len(p.Ask.Devices)+len(p.Ask.Zones) > 0
	case len(p.Steps) == 1 && p.Steps[0].Speaker != nil:
		return !p.Steps[0].Speaker.Tentative
	case len(p.Steps) == 1 && p.Steps[0].Social != "":
		return p.Steps[0].Social == plan.Repeat || p.Steps[0].Social == plan.Dismiss && c.conversation.Ask != nil
	}
	return len(p.Steps) > 0 || p.Undo
}

// Interpret asks the parser, and then the language model for what the parser cannot account for.
// An answer streams for as long as ctx lives.
func (d *Dialogue) Interpret(ctx context.Context, c Context) plan.Plan {
	p := d.interpret(ctx, c)
	if d.leftUnanswered(c, p) {
		return d.unanswered(ctx, c, p)
	}
	p.Unanswered = false
	return p
}

func (d *Dialogue) interpret(ctx context.Context, c Context) plan.Plan {
	d.awaitNamer(ctx, c.utterance)
	result, u := c.parsed(), c.utterance
	if p, known := d.fromMemory(ctx, c, result); known {
		return p
	}
	if tentative(result.Plan) && model.Available(c.settings) {
		result.Accounted = d.knows(ctx, c, result.Plan.Steps[0].Report)
	}
	if result.Accounted && !c.answersModel(result.Plan) {
		return result.Plan
	}
	if p, meant := d.unaccounted(ctx, c, result.Plan); meant {
		return p
	}
	if !model.Available(c.settings) {
		if reason := cue.Noticed(d.lang, u.Text); !result.Plan.Understood() && reason != "" && reason != cue.Question {
			return plan.Plan{Tier: plan.TierParser, Withheld: reason}
		}
		return result.Plan
	}
	request, drawn := d.informed(ctx, c)
	proposed := d.model.Interpret(ctx, request)
	outside := proposed.Outside
	if proposed.Reworded != "" {
		proposed = d.reworded(c, proposed.Reworded)
	}
	if proposed.Problem != nil && result.Plan.Problem != nil {
		// The parser's guess says more than that the model failed, or found nothing either.
		return result.Plan
	}
	proposed = cue.Repair(d.lang, u.Text, c.view, proposed)
	proposed.Outside, proposed.Drawn = outside, drawn
	return proposed
}

func (c Context) forModel() model.Request {
	u := c.utterance
	request := model.Request{
		Text: u.Text, Zone: u.Zone, Confidence: u.Confidence, Speech: u.Speech, Now: u.Now,
		History: c.conversation.history, Recent: c.conversation.Devices, House: c.view, Settings: c.settings, Head: u.Guess.headFor(u.Text),
	}
	if ask := c.conversation.Ask; ask != nil {
		request.Goal = strings.TrimSpace(ask.Before + ask.After)
	}
	return request
}

// answersModel reports whether a bare "no" replies to a question that the model asked.
func (c Context) answersModel(p plan.Plan) bool {
	history := c.conversation.history
	return len(p.Steps) == 1 && p.Steps[0].Social == plan.Dismiss && c.conversation.Ask == nil && model.Available(c.settings) &&
		len(history) > 0 && strings.HasSuffix(history[len(history)-1].Reply, "?")
}

// Result is what came of a plan.
type Result struct {
	// Executed is the gate's answer, when it was asked.
	Executed *housev1.ExecuteResponse
	Ending   turnv1.Ending
	// Private says that the reply is for the asker alone, and must not be stored.
	Private bool
	// Sample says that the words were said only for their sound, and must not be stored.
	Sample bool

	sentences []string
	answer    iter.Seq[string]
}

// Render yields the reply's sentences, the model's as they come.
func (d *Dialogue) Render(_ context.Context, c Context, result Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		var said []string
		defer func() { d.conversations.replied(c.utterance, strings.Join(said, " ")) }()
		for _, sentence := range result.sentences {
			if sentence == "" {
				continue
			}
			if said = append(said, sentence); !yield(sentence) {
				return
			}
		}
		if result.answer == nil {
			return
		}
		for sentence := range result.answer {
			if said = append(said, sentence); !yield(sentence) {
				return
			}
		}
	}
}

// Prepare indexes a new layout, so that the next utterance need not wait for that.
func (d *Dialogue) Prepare(h *house.House) { d.parser.Prepare(h) }

// Vocabulary lists the words that a recogniser should favour, most important first.
func (d *Dialogue) Vocabulary(h *house.House) (all []string) {
	for _, name := range d.names.Now().GetNames() {
		if name.GetPerson() == "" {
			all = append(all, name.GetText())
		}
	}
	return append(all, d.parser.Vocabulary(h)...)
}

// Forget drops every conversation.
func (d *Dialogue) Forget() { d.conversations.forget() }
