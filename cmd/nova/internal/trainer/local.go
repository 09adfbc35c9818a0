package trainer

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/controllers/loans"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/training"
)

const (
	// lookEvery is how often the cards are read while a training waits for one.
	lookEvery = 10 * time.Second
	// vacateTime bounds the wait for displaced engines' memory. After it, the trainer's own error says what it lacks.
	vacateTime = time.Minute
	retryDelay = time.Second
)

// Resident is an engine that runs on this host's GPU unless it is displaced.
type Resident struct {
	v1.Displacement
	// Demand needs no name and no card.
	Demand placement.Engine
}

// Wishes are what the manifests ask of this host.
type Wishes struct {
	Trainings []v1.VoiceTraining
	Residents []Resident
}

// Local does on one host what the operator does with Jobs. Set its exported fields, and call Run.
type Local struct {
	// Dir has a folder for each unfinished training.
	Dir string
	// Cards reads the host's cards, and Train makes one attempt.
	Cards func(context.Context) []*resourcesv1.Gpu
	Train func(context.Context, Job) error
	// Reports are home's.
	Reports *latest.Value[*resourcesv1.ReportRequest]
	Wishes  latest.Value[*Wishes]

	// Standings are for home. Displaced names the engines, as KIND/NAME, that must stay off the GPU.
	Standings latest.Value[[]*resourcesv1.Verdict]
	Displaced latest.Value[[]string]

	running *attempt
	ended   map[string]*attempt
	// cards are as last read with no trainer on them.
	cards []placement.Card
}

// attempt is a training's trainer, through its restarts.
type attempt struct {
	job        Job
	generation int64
	needs      placement.MiB
	stop       context.CancelFunc
	// err is set before done closes.
	done chan struct{}
	err  error
}

// Run returns after its trainer has.
func (l *Local) Run(ctx context.Context) error {
	l.ended = map[string]*attempt{}
	defer l.halt()
	for range l.Wishes.All(ctx) {
		break
	}
	for ctx.Err() == nil {
		wishes, rewished := l.Wishes.Get()
		report, rejudged := l.Reports.Get()
		var (
			ended <-chan struct{}
			again <-chan time.Time
		)
		if l.pass(ctx, *wishes, report.GetVerdicts()); l.running != nil {
			ended = l.running.done
		}
		if len(wishes.Trainings) == 0 {
			rejudged = nil
		} else {
			again = time.After(lookEvery)
		}
		select {
		case <-ctx.Done():
		case <-rewished:
		case <-rejudged:
		case <-again:
		case <-ended:
			l.ended[l.running.job.Name], l.running = l.running, nil
		}
	}
	return nil
}

func (l *Local) halt() {
	if l.running != nil {
		l.running.stop()
		<-l.running.done
		l.running = nil
	}
}

func (l *Local) pass(ctx context.Context, wishes Wishes, verdicts []*resourcesv1.Verdict) {
	requests := l.requests(wishes, verdicts)
	standings, _ := loans.Decide(l.seated(ctx, wishes.Residents, requests), requests)
	var (
		chosen loans.Standing
		told   []*resourcesv1.Verdict
	)
	for _, standing := range standings {
		if told = append(told, standing.Verdict()); standing.Runs {
			chosen = standing
		}
	}
	if l.running != nil && (!chosen.Runs || l.jobOf(chosen) != l.running.job) {
		l.halt()
	}
	if !slices.Equal(l.Displaced.Now(), chosen.Loan.Displaces) {
		l.Displaced.Set(chosen.Loan.Displaces)
	}
	if chosen.Runs {
		if l.running == nil {
			l.running = l.start(ctx, l.jobOf(chosen), chosen.Loan.Borrower.Needs)
		}
		l.running.generation, l.running.needs = chosen.Generation, chosen.Loan.Borrower.Needs
	}
	if !slices.EqualFunc(l.Standings.Now(), told, func(a, b *resourcesv1.Verdict) bool { return proto.Equal(a, b) }) {
		l.Standings.Set(told)
	}
	l.forget(requests)
}

func (l *Local) requests(wishes Wishes, verdicts []*resourcesv1.Verdict) (requests []loans.Request) {
	costs := map[string]v1.Displacement{}
	for _, resident := range wishes.Residents {
		costs[resident.Engine] = resident.Displacement
	}
	for _, t := range wishes.Trainings {
		request := loans.Request{VoiceTraining: &t, Key: t.Name, Engines: costs}
		for _, verdict := range verdicts {
			if verdict.GetKind() == v1.KindVoiceTraining && verdict.GetName() == t.Name {
				request.Judged = verdict
			}
		}
		if l.running != nil && l.running.job.Name == t.Name && l.running.job.Recipe == training.RecipeOf(t.Spec) {
			request.Running, request.Card = true, l.running.job.Card
		}
		switch ended := l.ended[t.Name]; {
		case ended == nil:
		case ended.generation != t.Generation || !training.HasWork(request.HomeSays()):
			delete(l.ended, t.Name)
		case ended.err != nil:
			request.Failure = ended.err.Error()
		default:
			request.Finished = true
		}
		requests = append(requests, request)
	}
	return requests
}

// seated counts every engine on the first card, since one host does not choose theirs.
func (l *Local) seated(ctx context.Context, residents []Resident, requests []loans.Request) (seated placement.Snapshot) {
	var declared placement.MiB
	for _, resident := range residents {
		engine := resident.Demand
		engine.Name, engine.Card = resident.Engine, "0"
		if seated.Engines = append(seated.Engines, engine); !slices.Contains(l.Displaced.Now(), engine.Name) {
			declared += engine.Needs
		}
	}
	wantsCard := func(r loans.Request) bool { return !r.Spec.OnCPU && r.HomeSays() != training.ReasonTrained }
	if l.running != nil && l.running.job.Device == engines.CUDA {
		seated.Tenants = []placement.Tenant{{Engine: l.running.job.Name, Card: l.running.job.Card, Holds: l.running.needs}}
	} else if slices.ContainsFunc(requests, wantsCard) {
		l.cards = nil
		for i, gpu := range l.Cards(ctx) {
			l.cards = append(l.cards, placement.Card{
				UUID: fmt.Sprint(i), Name: gpu.GetName(), Node: "this host", Capability: anyCapability,
				Memory: placement.MiB(gpu.GetMemory().GetTotalMib()), Foreign: max(0, placement.MiB(gpu.GetMemory().GetUsedMib())-declared),
			})
			declared = 0
		}
	}
	seated.Cards = l.cards
	return seated
}

// anyCapability stands for what one host does not read.
const anyCapability placement.Capability = 999

func (l *Local) jobOf(s loans.Standing) Job {
	job := Job{Name: s.Name, Recipe: training.RecipeOf(s.Spec), Device: engines.CPU, Dir: filepath.Join(l.Dir, s.Name)}
	if !s.Spec.OnCPU {
		job.Device, job.Card = engines.CUDA, s.Loan.Card.UUID
	}
	return job
}

func (l *Local) start(ctx context.Context, job Job, needs placement.MiB) *attempt {
	ctx, stop := context.WithCancel(ctx)
	a := &attempt{job: job, stop: stop, done: make(chan struct{})}
	go func() {
		defer close(a.done)
		defer stop()
		for until := time.Now().Add(vacateTime); job.Device == engines.CUDA && ctx.Err() == nil && time.Now().Before(until) && l.free(ctx, job.Card) < needs; {
			pause(ctx)
		}
		for tries := 1; ctx.Err() == nil; tries++ {
			if a.err = l.Train(ctx, job); a.err == nil || ctx.Err() != nil {
				return
			}
			if slog.Warn("a trainer failed", "training", job.Name, "error", a.err); tries == training.Attempts {
				return
			}
			pause(ctx)
		}
	}()
	return a
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(retryDelay):
	}
}

func (l *Local) free(ctx context.Context, card string) placement.MiB {
	for i, gpu := range l.Cards(ctx) {
		if fmt.Sprint(i) == card {
			return placement.MiB(gpu.GetMemory().GetTotalMib()) - placement.MiB(gpu.GetMemory().GetUsedMib())
		}
	}
	return 0
}

// forget erases the clips and checkpoints of each training that is gone, or whose recorded voice is.
func (l *Local) forget(requests []loans.Request) {
	declared := func(name string) bool {
		return slices.ContainsFunc(requests, func(r loans.Request) bool { return r.Name == name && r.HomeSays() != training.ReasonVoiceMissing })
	}
	maps.DeleteFunc(l.ended, func(name string, _ *attempt) bool { return !declared(name) })
	entries, _ := os.ReadDir(l.Dir) // There is none before a first training.
	for _, entry := range entries {
		if !declared(entry.Name()) {
			if err := os.RemoveAll(filepath.Join(l.Dir, entry.Name())); err != nil {
				slog.Error("a deleted training's files cannot be erased", "error", err)
			}
		}
	}
}
