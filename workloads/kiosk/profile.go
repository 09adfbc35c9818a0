package kiosk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// firstPreferences have no flag. Without them, Chromium offers to remember the PIN and to translate the page.
const firstPreferences = `{"credentials_enable_service":false,"autofill":{"profile_enabled":false,"credit_card_enabled":false},"translate":{"enabled":false}}`

// browserDir lies inside the profile folder, so that naming a person's own Chromium profile changes nothing of theirs.
func browserDir(profile string) string { return filepath.Join(profile, "chromium") }

// claimProfile makes the folder if need be, and keeps a second kiosk out of it until release.
func claimProfile(profile string) (release func(), err error) {
	preferences := filepath.Join(browserDir(profile), "Default", "Preferences")
	if err := os.MkdirAll(filepath.Dir(preferences), 0o700); err != nil {
		return nil, fmt.Errorf("%w; choose a folder that you can write to, with --profile", err)
	}
	lock := flock.New(filepath.Join(profile, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another kiosk uses %s; give this one its own folder with --profile", profile)
	}
	if _, err = os.Stat(preferences); errors.Is(err, fs.ErrNotExist) {
		err = renameio.WriteFile(preferences, []byte(firstPreferences), 0o600)
	}
	// After a power cut Chromium's own lock may name another host, as each pod is, and it would refuse to start.
	if err = errors.Join(err, os.RemoveAll(filepath.Join(browserDir(profile), "SingletonLock"))); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}
