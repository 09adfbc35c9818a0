package satellite

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// unmutedFile is in the state directory while Nova's last word was that the microphone may be open.
// It is this way round so that a full disk, or a lost directory, leaves the microphone closed.
const unmutedFile = "unmuted"

// obey takes Nova's word on the microphone. A mute is kept before it is confirmed.
func (s *Satellite) obey(muted bool) {
	if err := s.remember(muted); err != nil {
		slog.Warn("a restart while Nova is away would not find whether the microphone is muted", "muted", muted, "error", err)
	}
	s.told = true
	s.switchMicrophone(muted)
}

// recall lets a satellite that has not reached Nova since it started go by Nova's last word.
func (s *Satellite) recall() {
	if !s.told && s.options.State != "" {
		_, err := os.Stat(filepath.Join(s.options.State, unmutedFile))
		s.switchMicrophone(err != nil)
	}
}

func (s *Satellite) switchMicrophone(off bool) {
	if off = off || s.options.NoMicrophone; off != s.microphone.off.Now() {
		slog.Info("the microphone is switched", "off", off)
		s.microphone.off.Set(off)
	}
}

func (s *Satellite) remember(muted bool) error {
	if s.options.State == "" {
		return nil
	}
	file := filepath.Join(s.options.State, unmutedFile)
	if !muted {
		return renameio.WriteFile(file, nil, 0o600)
	}
	if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Pulling the plug must not bring the file back.
	dir, err := os.Open(s.options.State)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
