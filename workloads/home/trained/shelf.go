package trained

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	recordFile = "training.json"
	// weightsPrefix and a version name the folder of a trained voice.
	weightsPrefix = "weights-"
)

// record is what home knows of one training.
type record struct {
	Progress progress `json:"progress"`
	// Voice is zero until it has succeeded once.
	Voice voice `json:"voice,omitzero"`
	// heardAt is when its trainer last reported, and note what it then said.
	heardAt time.Time
	note    string
}

type progress struct {
	Recipe  string `json:"recipe"`
	Stage   string `json:"stage"`
	Percent int32  `json:"percent"`
	Epoch   int32  `json:"epoch"`
	Epochs  int32  `json:"epochs"`
}

type voice struct {
	Version string `json:"version"`
	Recipe  string `json:"recipe"`
	// Recording and Revision are the recorded voice that it learned from.
	Recording string `json:"recording"`
	Revision  string `json:"revision"`
}

// shelf is a folder that has one for each training, with its record and its weights. The record is
// replaced whole, so weights count only once it names them.
type shelf string

func (s shelf) dir(name string) string { return filepath.Join(string(s), name) }

func (s shelf) weights(name, version string) string {
	return filepath.Join(s.dir(name), weightsPrefix+version)
}

// load passes over what it cannot read: a household runs without its trained voices.
func (s shelf) load() map[string]record {
	records := map[string]record{}
	entries, err := os.ReadDir(string(s))
	for _, entry := range entries {
		var found record
		encoded, readErr := os.ReadFile(filepath.Join(s.dir(entry.Name()), recordFile))
		if readErr == nil {
			readErr = json.Unmarshal(encoded, &found)
		}
		if readErr == nil || errors.Is(readErr, fs.ErrNotExist) {
			records[entry.Name()], readErr = found, s.tidy(entry.Name(), found.Voice.Version)
		}
		if readErr != nil {
			slog.Warn("a trained voice cannot be read", "training", entry.Name(), "error", readErr)
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the trained voices cannot be read", "error", err)
	}
	return records
}

// tidy removes the weights that a crash left half received.
func (s shelf) tidy(name, version string) error {
	entries, err := os.ReadDir(s.dir(name))
	for _, entry := range entries {
		if found, isWeights := strings.CutPrefix(entry.Name(), weightsPrefix); isWeights && found != version {
			err = errors.Join(err, os.RemoveAll(s.weights(name, found)))
		}
	}
	return err
}

func (s shelf) save(name string, kept record) error {
	path := filepath.Join(s.dir(name), recordFile)
	if err := os.MkdirAll(s.dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(file).Encode(kept), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return os.Rename(file.Name(), path)
}
