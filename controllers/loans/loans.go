// Package loans decides which VoiceTrainings run, where, and at which engines' cost. It reads nothing
// and writes nothing, and serves the operator and a single host alike.
package loans

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/internal/training"
)

const (
	// usualMiB is an estimate for batches of two in float32.
	usualMiB = 6000
	// oldestCard is Maxwell, the first that the pinned PyTorch has kernels for.
	oldestCard placement.Capability = 50
)

// Request is a VoiceTraining, and what is known of its trainer.
type Request struct {
	*v1.VoiceTraining
	// Key is its name among placement's engines and tenants.
	Key string
	// Judged is home's last verdict on it, if there is one.
	Judged *resourcesv1.Verdict
	// Card is the UUID of the one that it had last.
	Card string
	// Running means that it has a trainer, and Finished that one has handed its voice to home.
	Running, Finished bool
	// Failure is why its trainer gave up.
	Failure string
	// Engines are its household's, by their names in placement.
	Engines map[string]v1.Displacement
}

// Standing is what becomes of a request.
type Standing struct {
	Request
	// Runs means that it is to have a trainer, on Loan.Card unless it asks for the CPU.
	Runs            bool
	Loan            placement.Loan
	Status          v1.VoiceTrainingStatus
	Reason, Message string
}

// Verdict is the standing as home is told it.
func (s Standing) Verdict() *resourcesv1.Verdict {
	fields, _ := json.Marshal(s.Status) // It holds only strings and numbers.
	return &resourcesv1.Verdict{
		Kind: v1.KindVoiceTraining, Name: s.Name, Generation: s.Generation, Reason: s.Reason, Message: s.Message, StatusJson: fields,
	}
}

// HomeSays is the reason of home's verdict on this generation, or empty while there is none.
func (r Request) HomeSays() string {
	if r.Judged.GetGeneration() != r.Generation {
		return ""
	}
	return r.Judged.GetReason()
}

// Decide lets one training of each household run, and returns the loans that this takes. One that
// runs keeps its turn, and the others go in the order given.
func Decide(seated placement.Snapshot, requests []Request) (standings []Standing, granted []placement.Loan) {
	turns := map[string]string{}
	for _, running := range []bool{true, false} {
		for _, request := range requests {
			if request.Running != running {
				continue
			}
			standing := decide(seated, request, turns[request.Namespace])
			if standings = append(standings, standing); !standing.Runs {
				continue
			}
			if turns[request.Namespace] = request.Name; !request.Spec.OnCPU {
				seated, granted = seated.Lend(standing.Loan), append(granted, standing.Loan)
			}
		}
	}
	slices.SortFunc(standings, func(a, b Standing) int { return cmp.Compare(a.Key, b.Key) })
	return standings, granted
}

func decide(seated placement.Snapshot, request Request, ahead string) Standing {
	s := Standing{Request: request}
	say := func(phase v1.TrainingPhase, reason, format string, arguments ...any) Standing {
		s.Status.Phase, s.Reason, s.Message = phase, reason, fmt.Sprintf(format, arguments...)
		return s
	}
	judged := request.HomeSays()
	if judged == training.ReasonTrained || request.Finished {
		return say(v1.TrainingWaiting, "Finishing", "its trainer has finished")
	}
	s.borrow(seated)
	switch {
	case request.Spec.Paused:
		return say(v1.TrainingPaused, "Paused", "it is paused, and goes on from its last finished epoch")
	case request.Failure != "":
		return say(v1.TrainingFailed, "TrainerFailed", "%s. To try again, pause and resume it", strings.TrimSuffix(request.Failure, "."))
	case !training.HasWork(judged), judged == "" && !request.Running:
		return say(v1.TrainingWaiting, "Pending", "its recorded voice is being checked")
	case ahead != "":
		return say(v1.TrainingWaiting, "Queued", "the training %s goes first", ahead)
	case request.Spec.OnCPU:
	case s.Loan.Card.UUID == "":
		return say(v1.TrainingWaiting, "NoCard", "%s. Set spec.onCPU to train without a card", s.Loan.Why)
	case !s.Loan.Agreed:
		var costs []string
		for _, displaced := range s.Status.Displaces {
			costs = append(costs, fmt.Sprintf("%s (%s)", displaced.Engine, displaced.Meanwhile))
		}
		return say(v1.TrainingNeedsGoAhead, "NeedsGoAhead", "on %s it would displace %s; to go ahead, name each in spec.mayDisplace", s.Loan.Card, strings.Join(costs, " and "))
	}
	s.Runs = true
	return say(v1.TrainingStarting, "Starting", "its trainer is starting")
}

// borrow finds where the training would run, whether or not it may yet.
func (s *Standing) borrow(seated placement.Snapshot) {
	if s.Spec.OnCPU {
		s.Status.Placement = &v1.Placement{Device: "cpu", Precision: "float32"}
		return
	}
	asked := cmp.Or(s.Spec.Accelerator, &v1.AcceleratorRequest{MemoryMiB: usualMiB})
	build := placement.Build{Precision: "float32", Oldest: max(oldestCard, placement.ParseCapability(asked.MinComputeCapability))}
	borrower := placement.Borrower{
		Engine:  placement.Engine{Name: s.Key, Needs: placement.MiB(asked.MemoryMiB), Builds: []placement.Build{build}, Card: s.Card},
		Askable: map[string]bool{},
	}
	for key, engine := range s.Engines {
		borrower.Askable[key] = slices.Contains(s.Spec.MayDisplace, engine.Engine)
	}
	s.Loan = placement.Borrow(seated, borrower)
	if card := s.Loan.Card; card.UUID != "" {
		s.Status.Placement = &v1.Placement{Device: "cuda", Node: card.Node, UUID: card.UUID, Precision: build.Precision}
	}
	for _, key := range s.Loan.Displaces {
		s.Status.Displaces = append(s.Status.Displaces, s.Engines[key])
	}
}

// Cost says what a household has while one of its hosted engines is off its card.
func Cost(kind, name string, role v1.EngineRole, hosted *v1.HostedEngine, inUse bool) v1.Displacement {
	cost := v1.Displacement{Engine: kind + "/" + name}
	switch {
	case !inUse:
		cost.Meanwhile = "nothing changes, as it is not in use"
	case hosted.CPUFallback != nil:
		cost.Meanwhile = "its stand-by answers on the CPU"
	case kind == v1.KindTTSEngine:
		cost.Meanwhile = "the CPU voice answers"
	case role == v1.RoleRecognition:
		cost.Meanwhile = "Nova cannot hear; typing and the controls work"
	case role == v1.RoleLanguage:
		cost.Meanwhile = "the language model is away; commands work"
	default:
		cost.Meanwhile = "it is away"
	}
	return cost
}
