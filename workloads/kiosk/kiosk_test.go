package kiosk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAddressIsWrittenAsTheBrowserWritesIt(t *testing.T) {
	for given, want := range map[string]string{
		"http://127.0.0.1:8080":             "http://127.0.0.1:8080/",
		"HTTPS://Nova.Example.net:443/hall": "https://nova.example.net/hall/",
		"http://nova.lan:80//":              "http://nova.lan/",
		"http://[::1]:443":                  "http://[::1]:443/",
	} {
		if got, err := Address(given); err != nil || got.String() != want {
			t.Errorf("%s: got %v (%v), want %s", given, got, err, want)
		}
	}
}

func TestAProfileServesOneKioskAndOutlivesAPowerCut(t *testing.T) {
	profile := t.TempDir()
	release, err := claimProfile(profile)
	if err != nil {
		t.Fatal(err)
	}
	browserLock, preferences := filepath.Join(browserDir(profile), "SingletonLock"), filepath.Join(browserDir(profile), "Default", "Preferences")
	if err := os.Symlink("another-pod-7", browserLock); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(preferences, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := claimProfile(profile); err == nil || !strings.Contains(err.Error(), "another kiosk") {
		t.Errorf("a second kiosk got %v, want a refusal", err)
	}
	release()

	if release, err = claimProfile(profile); err != nil {
		t.Fatal(err)
	}
	defer release()
	if _, err := os.Lstat(browserLock); err == nil {
		t.Error("the dead browser's lock is still there")
	}
	if kept, _ := os.ReadFile(preferences); string(kept) != "{}" {
		t.Errorf("the browser's preferences became %s", kept)
	}
}
