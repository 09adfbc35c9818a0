package trainer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/training"
)

const (
	stagePrepare = "prepare"
	stagePublish = "publish"
)

// stages gives each one's share of the whole in percent, which is an estimate, and what it does.
var stages = map[string]struct {
	from, to int32
	doing    string
}{
	stagePrepare: {0, 2, "getting ready"},
	"text":       {2, 4, "reading the transcripts"},
	"features":   {4, 8, "listening to the clips"},
	"tokens":     {8, 10, "matching sounds to words"},
	"sovits":     {10, 70, "learning how the voice sounds"},
	"gpt":        {70, 99, "learning its rhythm and melody"},
	stagePublish: {99, 99, "storing the voice"},
}

// step is a line of the Python trainer's output.
type step struct {
	Stage  string `json:"stage"`
	Epoch  int32  `json:"epoch"`
	Epochs int32  `json:"epochs"`
}

// progress tells home the latest step, and never holds up the training.
type progress struct {
	job    Job
	log    io.Writer
	latest latest.Value[*trainingv1.ReportRequest]
}

func (p *progress) reach(s step, note string) {
	stage := stages[s.Stage]
	if s.Epochs > 0 {
		stage.from += (stage.to - stage.from) * s.Epoch / s.Epochs
		stage.doing += fmt.Sprintf(": %d of %d epochs", s.Epoch, s.Epochs)
	}
	note = cmp.Or(note, stage.doing)
	fmt.Fprintf(p.log, "%s: %d%%, %s\n", p.job.Name, stage.from, note)
	p.latest.Set(&trainingv1.ReportRequest{Work: p.job.work(), Stage: s.Stage, Percent: stage.from, Epoch: s.Epoch, Epochs: s.Epochs, Note: note})
}

func (p *progress) report(ctx context.Context, home trainingv1.TrainingServiceClient) {
	for ctx.Err() == nil {
		request, changed := p.latest.Get()
		if request != nil {
			attempt, cancel := context.WithTimeout(ctx, training.ReportEvery)
			if _, err := home.Report(attempt, request); err != nil {
				slog.Debug("home was not told of the training's progress", "error", err)
			}
			cancel()
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(training.ReportEvery):
		}
	}
}
