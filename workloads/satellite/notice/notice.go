// Package notice tells someone who speaks to a satellite that Nova cannot be reached.
package notice

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite/playback"
)

// maxBytes is far more than a sentence.
const maxBytes = 15 * audio.Rate * 2

// Words is the sentence that Nova last gave this satellite to say.
type Words struct {
	// file is empty for words that are kept in memory alone.
	file string

	mu      sync.Mutex
	pcm     []byte
	samples []int16
}

// Open reads the words that are kept in dir, if there is one and it has any.
func Open(dir string) *Words {
	w := &Words{samples: playback.Regret()}
	if dir == "" {
		return w
	}
	w.file = filepath.Join(dir, "notice.wav")
	kept, err := os.ReadFile(w.file)
	if err == nil {
		kept, err = audio.Decode(bytes.NewReader(kept))
	}
	if err == nil {
		w.set(kept)
	} else if !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the spoken notice was not read; a tone stands in until Nova sends another", "error", err)
	}
	return w
}

// Keep takes 16 kHz audio.
func (w *Words) Keep(pcm []byte) {
	if w.set(pcm) && w.file != "" {
		if err := renameio.WriteFile(w.file, audio.WAV(pcm, audio.Rate), 0o600); err != nil {
			slog.Warn("the spoken notice will not outlast a restart", "error", err)
		}
	}
}

func (w *Words) set(pcm []byte) (changed bool) {
	if len(pcm) == 0 || len(pcm) > maxBytes {
		return false
	}
	samples := audio.Samples(audio.Resample(pcm, audio.Rate, playback.Rate))
	w.mu.Lock()
	defer w.mu.Unlock()
	changed = !bytes.Equal(pcm, w.pcm)
	w.pcm, w.samples = pcm, samples
	return changed
}

// Samples are ready to play, and must not be changed. Without words they are a tone.
func (w *Words) Samples() []int16 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.samples
}
