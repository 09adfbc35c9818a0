package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

const (
	// benchTime is how long replies pass over an engine that failed one.
	benchTime = 30 * time.Second
	// auditionTime is how long a resting engine runs after someone last wanted to hear it.
	auditionTime = 10 * time.Minute
)

// voice is one way to speak.
type voice struct {
	*connection
	engine string
	// profile is nil unless the engine is the one that it names: its voice and settings mean nothing to another.
	profile *householdv1.Profile
}

// stage is who is speaking. Its zero value is ready.
type stage struct {
	mu sync.Mutex
	// replies counts those in progress, by engine.
	replies  map[string]int
	stumbles map[string]stumble
	// audition names the resting engine that is wanted until auditionEnd.
	audition    string
	auditionEnd time.Time
}

// stumble is a failure before a sentence's first audio, after which that address has not spoken.
type stumble struct {
	on      *connection
	problem string
	// benchEnd is zero for a request that was refused, which says nothing about the next.
	benchEnd time.Time
}

func dutyOf(engine *householdv1.Engine) householdv1.Duty {
	switch duty := engine.GetDuty(); {
	case engine.GetRole() != Synthesis:
		return householdv1.Duty_DUTY_RESTS
	case duty != householdv1.Duty_DUTY_UNSPECIFIED:
		return duty
	case engine.GetActive():
		return householdv1.Duty_DUTY_SPEAKS
	default:
		return householdv1.Duty_DUTY_RESTS
	}
}

// onDuty lists the engines that may take a reply, the preferred one first.
func onDuty(settings *householdv1.Settings) []*householdv1.Engine {
	engines := slices.DeleteFunc(slices.Clone(settings.GetEngines()), func(e *householdv1.Engine) bool { return dutyOf(e) == householdv1.Duty_DUTY_RESTS })
	slices.SortStableFunc(engines, func(a, b *householdv1.Engine) int { return cmp.Compare(dutyOf(a), dutyOf(b)) })
	return engines
}

// voices lists all that can speak, the preferred one first. The caller holds stage.mu.
func (p *Pool) voices(settings *householdv1.Settings) []voice {
	var fit, benched []voice
	for _, engine := range onDuty(settings) {
		var found []*connection
		for connected, _ := p.answering(engine); connected != nil; connected, _ = p.answering(engine, found...) {
			found = append(found, connected)
			v := voice{connection: connected, engine: engine.GetName()}
			if engine.GetActive() {
				v.profile = settings.GetProfile()
			}
			if last := p.stage.stumbles[v.engine]; last.on == connected && time.Now().Before(last.benchEnd) {
				benched = append(benched, v)
			} else {
				fit = append(fit, v)
			}
		}
	}
	return append(fit, benched...)
}

func (p *Pool) voiceless() error {
	engines := onDuty(p.Settings.Now())
	if len(engines) == 0 {
		_, err := p.active(Synthesis)
		return cmp.Or(err, errors.New("the synthesis engine is being changed"))
	}
	_, problem := p.answering(engines[0])
	return fmt.Errorf("the %s engine %q is not answering: %s", Synthesis, engines[0].GetName(), cmp.Or(problem, "it is starting"))
}

// reply is the sentences of one answer. Its fields are guarded by stage.mu.
type reply struct {
	ctx   context.Context
	voice voice
}

type replyKey struct{}

// AsOneReply makes all that is synthesised under the returned context one reply, until ctx ends. It
// keeps the voice that it began in, and that engine is not stopped meanwhile.
func AsOneReply(ctx context.Context) context.Context {
	return context.WithValue(ctx, replyKey{}, &reply{ctx: ctx})
}

// cast picks the voice for a reply's next sentence, and says whether another could take over.
func (p *Pool) cast(r *reply, failed []*connection) (v voice, spare, found bool) {
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	voices := p.voices(p.Settings.Now())
	if kept := r.voice; kept.connection != nil && kept.alive.Err() == nil {
		voices = slices.Insert(slices.DeleteFunc(voices, func(v voice) bool { return v.connection == kept.connection }), 0, kept)
	}
	if voices = slices.DeleteFunc(voices, func(v voice) bool { return slices.Contains(failed, v.connection) }); len(voices) == 0 {
		return voice{}, false, false
	}
	if p.stage.replies == nil {
		p.stage.replies = map[string]int{}
	}
	p.stage.replies[voices[0].engine]++
	if r.voice.connection != nil {
		p.release(r)
	} else {
		context.AfterFunc(r.ctx, func() {
			p.stage.mu.Lock()
			defer p.stage.mu.Unlock()
			p.release(r)
			r.voice = voice{}
		})
	}
	r.voice = voices[0]
	return r.voice, len(voices) > 1, true
}

// release ends a reply's hold on its engine. The caller holds stage.mu.
func (p *Pool) release(r *reply) {
	name := r.voice.engine
	if p.stage.replies[name]--; p.stage.replies[name] > 0 {
		return
	}
	delete(p.stage.replies, name)
	if engines := onDuty(p.Settings.Now()); len(engines) > 0 && (engines[0].GetName() != name || dutyOf(engines[0]) != householdv1.Duty_DUTY_SPEAKS) {
		p.Changed.Set(struct{}{})
	}
}

// judge notes how a voice began a sentence.
func (p *Pool) judge(v voice, failure error) {
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	switch last := p.stage.stumbles[v.engine]; {
	case failure != nil:
		last = stumble{on: v.connection, problem: "its last sentence failed: " + status.Convert(failure).Message()}
		if status.Code(failure) != codes.InvalidArgument {
			last.benchEnd = time.Now().Add(benchTime)
		}
		if p.stage.stumbles == nil {
			p.stage.stumbles = map[string]stumble{}
		}
		p.stage.stumbles[v.engine] = last
	case last.on == v.connection:
		delete(p.stage.stumbles, v.engine)
	default:
		return
	}
	p.Changed.Set(struct{}{})
}

// stumbled is why a connection last failed to speak, if it has not spoken since.
func (p *Pool) stumbled(engine string, on *connection) string {
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	if last := p.stage.stumbles[engine]; last.on == on {
		return last.problem
	}
	return ""
}

// Voice is turn's part in a change of the synthesis engine.
func (p *Pool) Voice() *resourcesv1.VoiceProgress {
	p.stage.mu.Lock()
	defer p.stage.mu.Unlock()
	settings, progress := p.Settings.Now(), &resourcesv1.VoiceProgress{}
	if voices := p.voices(settings); len(voices) > 0 {
		sure := slices.IndexFunc(voices, func(v voice) bool { return p.stage.stumbles[v.engine].on != v.connection })
		progress.Speaking = voices[max(0, sure)].engine
	}
	var resident, standBy *householdv1.Engine
	for _, engine := range settings.GetEngines() {
		switch dutyOf(engine) {
		case householdv1.Duty_DUTY_SPEAKS, householdv1.Duty_DUTY_DRAINS:
			resident = engine
		case householdv1.Duty_DUTY_STANDS_BY:
			standBy = engine
		default:
			if onDemand(engine) && engine.GetName() == p.stage.audition && time.Now().Before(p.stage.auditionEnd) {
				progress.Auditions = []string{engine.GetName()}
			}
		}
	}
	if resident.GetName() == p.stage.audition {
		p.stage.audition = ""
	}
	warm, _ := p.answering(resident)
	relief, _ := p.answering(standBy)
	progress.Load, progress.Warm = resident.GetLoad(), warm != nil
	if warm == nil {
		progress.Failure = p.coldness(resident)
	}
	if dutyOf(resident) == householdv1.Duty_DUTY_DRAINS {
		progress.Drained = warm == nil || p.stage.replies[resident.GetName()] == 0 && (standBy == nil || relief != nil)
	} else {
		progress.Switched = warm != nil && (standBy == nil || p.stage.replies[standBy.GetName()] == 0)
	}
	return progress
}

// coldness is why an engine has failed to warm, once it has at each of its addresses that answers.
func (p *Pool) coldness(engine *householdv1.Engine) (failure string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, address := range engine.GetAddresses() {
		if probe := p.probes[p.targetOf(engine, address)]; probe != nil {
			state := probe.state.Now()
			if state.warming && state.coldness == "" {
				return ""
			}
			failure = cmp.Or(failure, state.coldness)
		}
	}
	return failure
}

// onDemand reports whether an engine rests, and is started when someone wants to hear it.
func onDemand(engine *householdv1.Engine) bool {
	return engine.GetDuty() == householdv1.Duty_DUTY_RESTS && engine.GetLoad() != ""
}

// audition has a resting engine started, and waits for it until ctx ends.
func (p *Pool) audition(ctx context.Context, name string) (connected *connection, problem string) {
	p.stage.mu.Lock()
	p.stage.audition, p.stage.auditionEnd = name, time.Now().Add(auditionTime)
	p.stage.mu.Unlock()
	p.Changed.Set(struct{}{})
	for range p.Changed.All(ctx) {
		for _, engine := range p.Settings.Now().GetEngines() {
			if engine.GetRole() == Synthesis && engine.GetName() == name {
				if connected, problem = p.answering(engine); connected != nil {
					return connected, ""
				}
			}
		}
	}
	return nil, problem
}
