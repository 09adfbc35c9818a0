package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/training"
)

// bench is a host with one 8 GiB card, which holds a language model and a recogniser.
type bench struct {
	*Local
	t        *testing.T
	training v1.VoiceTraining
	usedMiB  atomic.Uint32
	starts   atomic.Int32
	outcomes chan error
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t, outcomes: make(chan error)}
	b.training.Name, b.training.Spec.Accelerator = "robin", &v1.AcceleratorRequest{MemoryMiB: 5000}
	b.usedMiB.Store(5500)
	b.Local = &Local{
		Dir: t.TempDir(), Reports: &latest.Value[*resourcesv1.ReportRequest]{},
		Cards: func(context.Context) []*resourcesv1.Gpu {
			return []*resourcesv1.Gpu{{Name: "gpu-0", Memory: &resourcesv1.Capacity{TotalMib: 8192, UsedMib: new(b.usedMiB.Load())}}}
		},
		Train: func(ctx context.Context, job Job) error {
			b.starts.Add(1)
			_ = os.MkdirAll(job.Dir, 0o700)
			select {
			case err := <-b.outcomes:
				return err
			case <-ctx.Done():
				return ctx.Err()
			}
		},
	}
	go func() { _ = b.Run(t.Context()) }()
	return b
}

func (b *bench) edit(change func(*v1.VoiceTrainingSpec)) {
	change(&b.training.Spec)
	b.training.Generation++
	b.Wishes.Set(&Wishes{Trainings: []v1.VoiceTraining{b.training}, Residents: []Resident{
		{v1.Displacement{Engine: "InferenceEngine/language", Meanwhile: "commands work"}, placement.Engine{Needs: 4200}},
		{v1.Displacement{Engine: "InferenceEngine/recognition"}, placement.Engine{Needs: 1300, Rank: -2}},
	}})
	b.judge("Pending")
}

func (b *bench) judge(reason string) {
	verdict := &resourcesv1.Verdict{Kind: v1.KindVoiceTraining, Name: "robin", Generation: b.training.Generation, Reason: reason}
	b.Reports.Set(&resourcesv1.ReportRequest{Verdicts: []*resourcesv1.Verdict{verdict}})
}

func (b *bench) want(want string) {
	b.t.Helper()
	synctest.Wait()
	var status v1.VoiceTrainingStatus
	standing := b.Standings.Now()[0]
	_ = json.Unmarshal(standing.GetStatusJson(), &status)
	if got := fmt.Sprint(b.starts.Load(), " starts ", b.Displaced.Now(), " ", status.Phase, ": ", standing.GetMessage()); !strings.HasPrefix(got, want) {
		b.t.Errorf("got %q, want %q", got, want)
	}
}

func goAhead(spec *v1.VoiceTrainingSpec) { spec.MayDisplace = []string{"InferenceEngine/language"} }

func TestOneHostDisplacesOnlyAfterTheGoAheadAndGivesTheCardBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.edit(func(*v1.VoiceTrainingSpec) {})
		b.want("0 starts [] NeedsGoAhead: on gpu-0 on this host it would displace InferenceEngine/language (commands work);")
		b.edit(goAhead)
		b.want("0 starts [InferenceEngine/language] Starting")
		b.usedMiB.Store(1300)
		time.Sleep(retryDelay)
		b.want("1 starts [InferenceEngine/language] Starting")

		// The trainer's own memory is not another program's.
		b.usedMiB.Store(6300)
		time.Sleep(time.Hour)
		b.want("1 starts [InferenceEngine/language] Starting")
		b.outcomes <- nil
		b.want("1 starts [] Waiting: its trainer has finished")
		b.judge(training.ReasonTrained)
		time.Sleep(time.Hour)
		b.want("1 starts []")

		b.Wishes.Set(&Wishes{})
		if synctest.Wait(); len(must(filepath.Glob(filepath.Join(b.Dir, "*")))) > 0 {
			t.Error("a deleted training left its folder")
		}
	})
}

func TestOneHostGivesUpOnAFailingTrainerUntilAnEdit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.edit(goAhead)
		for range training.Attempts {
			b.outcomes <- errors.New("out of memory")
		}
		time.Sleep(time.Hour)
		b.want("4 starts [] Failed: out of memory. To try again")
		b.edit(func(spec *v1.VoiceTrainingSpec) { spec.OnCPU = true })
		b.want("5 starts [] Starting")
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
