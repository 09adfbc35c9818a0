package trainer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/training"
)

// bestReference is the middle of what GPT-SoVITS takes.
const bestReference = 6 * time.Second

// workDir is the Python trainer's working folder.
type workDir string

func (w workDir) path(name ...string) string { return filepath.Join(string(w), filepath.Join(name...)) }

func (w workDir) voice() string { return w.path("voice") }

// fetchClips leaves the folder as it is if it was made for this recipe and these clips, and otherwise
// begins it anew. It returns the recorded voice's revision.
func (w workDir) fetchClips(ctx context.Context, home grpc.ClientConnInterface, recipe training.Recipe) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := voicev1.NewVoiceServiceClient(home).ReadVoice(ctx, &voicev1.ReadVoiceRequest{Name: recipe.RecordedVoice}, grpc.WaitForReady(true))
	if err != nil {
		return "", err
	}
	clip, err := stream.Recv()
	if err != nil {
		return "", err
	}
	revision := clip.GetRevision()
	stamp := recipe.Digest() + " " + revision
	if found, _ := os.ReadFile(w.path("stamp")); string(found) == stamp {
		return revision, nil
	}
	if err := errors.Join(os.RemoveAll(w.path("stamp")), os.RemoveAll(string(w)), os.MkdirAll(w.path("clips"), 0o700), os.Mkdir(w.voice(), 0o700)); err != nil {
		return "", err
	}
	var reference *voicev1.ReadVoiceResponse
	for i := 0; err == nil; i++ {
		if err := writeClip(clip, w.path("clips", fmt.Sprintf("%03d.wav", i)), w.path("clips", fmt.Sprintf("%03d.txt", i))); err != nil {
			return "", err
		}
		if training.SuitsAsReference(clip.GetClip().GetDuration().AsDuration()) && (reference == nil || unfitness(clip) < unfitness(reference)) {
			reference = clip
		}
		clip, err = stream.Recv()
	}
	switch {
	case !errors.Is(err, io.EOF):
		return "", err
	case reference == nil:
		return "", errors.New("none lasts 3 to 10 seconds; add one that does")
	}
	if err := writeClip(reference, w.path("voice", training.FileReference), w.path("voice", training.FileReferenceWords)); err != nil {
		return "", err
	}
	return revision, os.WriteFile(w.path("stamp"), []byte(stamp), 0o600)
}

// unfitness favours a clip without flaws, since every reply takes after the reference.
func unfitness(clip *voicev1.ReadVoiceResponse) time.Duration {
	return (clip.GetClip().GetDuration().AsDuration() - bestReference).Abs() + time.Duration(len(clip.GetClip().GetFlaws()))*time.Minute
}

func writeClip(clip *voicev1.ReadVoiceResponse, sound, words string) error {
	return errors.Join(
		os.WriteFile(sound, audio.WAV(clip.GetPcm(), int(clip.GetSampleRate())), 0o600),
		os.WriteFile(words, []byte(strings.Join(strings.Fields(clip.GetClip().GetTranscript()), " ")), 0o600))
}

// keepStep lets the next attempt show how far this one got, while it is getting ready.
func (w workDir) keepStep(reached step) {
	encoded, _ := json.Marshal(reached)              // It holds only strings and numbers.
	_ = os.WriteFile(w.path("step"), encoded, 0o600) // Nothing but that depends on it.
}

func (w workDir) lastStep() step {
	reached := step{Stage: stagePrepare}
	encoded, _ := os.ReadFile(w.path("step"))
	_ = json.Unmarshal(encoded, &reached) // A first attempt has none.
	return reached
}
