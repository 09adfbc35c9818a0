package host

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/cmd/nova/internal/trainer"
	"nova.home.arpa/nova/internal/handover"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
)

// voiceKeeper changes the synthesis engine on one host, as the operator does in a cluster.
type voiceKeeper struct {
	file       string
	supervisor *engines.Supervisor
	objects    *latest.Value[[]*resourcesv1.Object]
	reports    *latest.Value[*resourcesv1.ReportRequest]
	// displaced changes when a training takes or leaves the GPU.
	displaced *latest.Value[[]string]
	// run starts a spec's hosted engines and stops all others. It gives why some cannot start.
	run func(*config.Spec) (off []*resourcesv1.EngineRoute)
	// routes and status are what home is told.
	routes *latest.Value[[]*resourcesv1.EngineRoute]
	status *latest.Value[[]byte]

	stored voiceFile
	saved  []byte
}

// voiceFile stands in for the statuses that a cluster keeps.
type voiceFile struct {
	Status v1.VoiceStatus `json:"status"`
	// Published holds each engine's last voices and settings.
	Published map[string]json.RawMessage `json:"published,omitempty"`
}

func (k *voiceKeeper) keep(ctx context.Context) error {
	k.read()
	var spec *config.Spec
	var off []*resourcesv1.EngineRoute
	for {
		objects, edited := k.objects.Get()
		report, reported := k.reports.Get()
		_, lent := k.displaced.Get()
		running, rerouted := k.supervisor.Routes().Get()
		if spec == nil || !slices.Equal(spec.Source.GetObjects(), objects) {
			spec = config.Read(&resourcesv1.WatchResponse{Objects: objects})
		}
		world := worldOf(spec, report)
		moved := k.step(world, off)
		k.remember(world, report)
		k.save()

		hosted := *spec
		hosted.TTSEngines = asEngines(handover.Running(k.stored.Status, world.Declared, world.Turn.GetAuditions()))
		before := off
		off = k.run(&hosted)
		k.publish(slices.Concat(running, off))
		if ctx.Err() == nil && (moved || !sameRoutes(before, off)) {
			continue
		}
		var due <-chan time.Time
		if k.stored.Status.Deadline != nil {
			due = time.After(handover.Recheck)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-edited:
		case <-reported:
		case <-rerouted:
		case <-lent:
		case <-due:
		}
	}
}

func worldOf(spec *config.Spec, report *resourcesv1.ReportRequest) handover.World {
	world := handover.World{Declared: map[string]v1.EngineSource{}, Chosen: spec.ChosenVoice(), Defaults: true, Turn: report.GetVoice()}
	for _, engine := range spec.TTSEngines {
		world.Declared[engine.Name] = engine.Spec.EngineSource
	}
	return world
}

func asEngines(running map[string]*v1.HostedEngine) (engines []v1.TTSEngine) {
	for _, name := range slices.Sorted(maps.Keys(running)) {
		engines = append(engines, v1.TTSEngine{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1.TTSEngineSpec{EngineSource: v1.EngineSource{Hosted: running[name]}}})
	}
	return engines
}

// step reports whether the phase moved, after which the world must be looked at again.
func (k *voiceKeeper) step(world handover.World, off []*resourcesv1.EngineRoute) bool {
	before := k.stored.Status
	if before.Resident != nil {
		worker := k.supervisor.Worker(v1.KindTTSEngine, before.Resident.Name)
		world.Resident = handover.Instance{Present: worker.Present, Up: worker.Up, Problem: worker.Problem}
		if worker.Broken != "" {
			world.Resident.Outlook, world.Resident.Problem = handover.Broken, worker.Broken
		} else if strings.HasPrefix(worker.Problem, trainer.Untrained) {
			world.Resident.Outlook = handover.Queued
		}
		if withheld := voiceRoute(off, before.Resident.Name); withheld != nil {
			world.Resident.Outlook, world.Resident.Problem = handover.Broken, withheld.GetProblem()
			if withheld.GetProblem() == displacedProblem {
				world.Resident.Outlook = handover.Queued
			}
		}
	}
	after := handover.Step(before, world, time.Now())
	if k.stored.Status = after; after.RolledBack != nil && before.RolledBack == nil {
		slog.Warn("the chosen voice did not warm", "problem", handover.Rollback(after))
	}
	return after.Phase != before.Phase
}

func (k *voiceKeeper) remember(world handover.World, report *resourcesv1.ReportRequest) {
	for _, verdict := range report.GetVerdicts() {
		if verdict.GetKind() == v1.KindTTSEngine && len(verdict.GetStatusJson()) > 0 {
			k.stored.Published[verdict.GetName()] = verdict.GetStatusJson()
		}
	}
	maps.DeleteFunc(k.stored.Published, func(name string, _ json.RawMessage) bool { return world.Declared[name].Hosted == nil })
}

// publish sets only what changed, since home compiles the house anew each time.
func (k *voiceKeeper) publish(routes []*resourcesv1.EngineRoute) {
	for _, name := range slices.Sorted(maps.Keys(k.stored.Published)) {
		route := voiceRoute(routes, name)
		offered := &resourcesv1.EngineRoute{
			Kind: v1.KindTTSEngine, Name: name, Addresses: route.GetAddresses(), Problem: route.GetProblem(), PublishedJson: k.stored.Published[name],
		}
		routes = append(slices.DeleteFunc(routes, func(r *resourcesv1.EngineRoute) bool { return r == route }), offered)
	}
	if !sameRoutes(routes, k.routes.Now()) {
		k.routes.Set(routes)
	}
	if status, _ := json.Marshal(k.stored.Status); !bytes.Equal(status, k.status.Now()) { // It holds only strings, numbers and times.
		k.status.Set(status)
	}
}

func (k *voiceKeeper) read() {
	text, err := os.ReadFile(k.file)
	if err == nil {
		err = json.Unmarshal(text, &k.stored)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the voice's last state cannot be read, so the chosen engine starts afresh", "file", k.file, "error", err)
		k.stored = voiceFile{}
	}
	if k.stored.Published == nil {
		k.stored.Published = map[string]json.RawMessage{}
	}
	// The time that Nova was off is not the engine's.
	k.stored.Status.Deadline, k.saved = nil, text
}

func (k *voiceKeeper) save() {
	text, err := json.Marshal(k.stored)
	if err == nil && !bytes.Equal(text, k.saved) {
		k.saved, err = text, renameio.WriteFile(k.file, text, 0o600)
	}
	if err != nil {
		slog.Warn("cannot keep the voice's state for the next start", "error", err)
	}
}
