// Package training holds what home, a trainer and whoever places it must agree on.
package training

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
)

// The reasons of home's verdict for which a VoiceTraining needs no trainer.
const (
	ReasonTrained      = "Trained"
	ReasonVoiceMissing = "RecordedVoiceMissing"
	ReasonNoReference  = "ClipsUnsuitable"
	ReasonTooMany      = "TooManyVoices"
)

// ReasonTraining is that of a verdict while a trainer reports.
const ReasonTraining = "Training"

// HasWork reports whether a verdict of home's with this reason leaves work for a trainer.
func HasWork(reason string) bool {
	return reason != ReasonTrained && reason != ReasonVoiceMissing && reason != ReasonNoReference && reason != ReasonTooMany
}

// Attempts is how often a trainer is started before its training has failed.
const Attempts = 4

// ReportEvery is the longest that a trainer stays silent.
const ReportEvery = 10 * time.Second

// The files of a trained voice.
const (
	FileSoVITS         = "sovits.pth"
	FileGPT            = "gpt.ckpt"
	FileReference      = "reference.wav"
	FileReferenceWords = "reference.txt"
)

// Files lists them all.
var Files = []string{FileSoVITS, FileGPT, FileReference, FileReferenceWords}

// SuitsAsReference reports whether GPT-SoVITS takes a clip of that length as the prompt for its speech.
func SuitsAsReference(length time.Duration) bool {
	return length >= 3*time.Second && length <= 10*time.Second
}

// Recipe is all that decides what a training makes.
type Recipe struct {
	RecordedVoice, Model    string
	SoVITSEpochs, GPTEpochs int32
}

// efforts has upstream's defaults as its standard.
var efforts = map[v1.TrainingEffort]v1.TrainingEpochs{
	v1.EffortQuick:    {SoVITS: 4, GPT: 5},
	v1.EffortStandard: {SoVITS: 8, GPT: 15},
	v1.EffortThorough: {SoVITS: 16, GPT: 25},
}

// RecipeOf takes a spec that has its defaults.
func RecipeOf(spec v1.VoiceTrainingSpec) Recipe {
	usual := efforts[spec.Effort]
	return Recipe{
		RecordedVoice: spec.RecordedVoice, Model: spec.Model,
		SoVITSEpochs: cmp.Or(spec.Epochs.SoVITS, usual.SoVITS), GPTEpochs: cmp.Or(spec.Epochs.GPT, usual.GPT),
	}
}

// Digest is stored with each trained voice, so a change to its form would train them all again.
func (r Recipe) Digest() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %d", r.RecordedVoice, r.Model, r.SoVITSEpochs, r.GPTEpochs))
	return fmt.Sprintf("%x", sum[:8])
}
