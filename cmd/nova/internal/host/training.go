package host

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/cmd/nova/internal/machine"
	"nova.home.arpa/nova/cmd/nova/internal/trainer"
	"nova.home.arpa/nova/controllers/loans"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/workloads/home/config"
)

// displacedProblem is the route's of an engine that has lent its card.
const displacedProblem = "it has lent the GPU to a training, and returns after it"

func (h *Host) newTrainings() *trainer.Local {
	home, dir := h.dial(pki.Trainer, pki.Home, h.Addresses.Home), "training"
	if h.options.Demo {
		// The demo has other recordings, and would erase the household's checkpoints for lack of theirs.
		dir = "demo-training"
	}
	return &trainer.Local{
		Dir:   filepath.Join(h.options.DataDir, dir),
		Cards: func(ctx context.Context) []*resourcesv1.Gpu { return machine.Machine{}.Cards(ctx).GPUs() },
		Train: func(ctx context.Context, job trainer.Job) error {
			return trainer.Train(ctx, home, job, cmp.Or(h.options.Progress, io.Discard))
		},
	}
}

// trainedSpeaker runs gpt-sovits, with its copies of the voices in the data directory.
func (h *Host) trainedSpeaker(options engines.Options) engines.Runner {
	scratch := filepath.Join(h.options.DataDir, "trained-copies")
	_ = os.RemoveAll(scratch) // Only a Nova that was killed leaves any.
	return trainer.Speaker(h.dial(pki.Engine, pki.Home, h.Addresses.Home), scratch, options)
}

// tellTrainings passes on the trainings, and the engines that would be on the GPU without them.
func (o Options) tellTrainings(local *trainer.Local, spec *config.Spec) {
	wishes := trainer.Wishes{Trainings: spec.VoiceTrainings}
	wanted, _ := o.hostedEngines(spec, nil)
	add := func(kind, name string, role v1.EngineRole, hosted *v1.HostedEngine, inUse bool) {
		if slices.ContainsFunc(wanted, func(e engines.Spec) bool { return e.Kind == kind && e.Name == name && e.Device == engines.CUDA }) {
			needs := placement.MiB(runtimes.CardMiB(string(hosted.Runtime), hosted.Accelerator.MemoryMiB))
			resident := trainer.Resident{Displacement: loans.Cost(kind, name, role, hosted, inUse), Demand: placement.Engine{Needs: needs, Spare: !inUse}}
			if role == v1.RoleRecognition {
				resident.Demand.Rank = -1
			}
			wishes.Residents = append(wishes.Residents, resident)
		}
	}
	for _, engine := range spec.InferenceEngines {
		var peers []string
		for _, peer := range spec.InferenceEngines {
			if peer.Spec.Role == engine.Spec.Role {
				peers = append(peers, peer.Name)
			}
		}
		role := engine.Spec.Role
		add(v1.KindInferenceEngine, engine.Name, role, engine.Spec.Hosted, engine.Name == v1.Choose(spec.Household.Spec.Engines.For(role), string(role), peers))
	}
	for _, engine := range spec.TTSEngines {
		add(v1.KindTTSEngine, engine.Name, config.RoleSynthesis, engine.Spec.Hosted, true)
	}
	if known := local.Wishes.Now(); known == nil || !reflect.DeepEqual(*known, wishes) {
		local.Wishes.Set(&wishes)
	}
}
