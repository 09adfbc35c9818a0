package eval

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/workloads/home/config"
)

func TestSuppressingNoiseChangesNothingElseInTheActiveProfile(t *testing.T) {
	profile := func(name string) string {
		return "---\napiVersion: nova.home.arpa/v1\nkind: VoiceProfile\nmetadata: {name: " + strings.ToLower(name) + "}\nspec: {assistantName: " + name + "}\n"
	}
	const household = "---\napiVersion: nova.home.arpa/v1\nkind: Household\nmetadata: {name: home}\nspec: {voiceProfile: bea}\n"
	for _, test := range []struct{ name, manifests, want string }{
		{"no manifests", "", "Nova"},
		{"the only profile", profile("Ada"), "Ada"},
		{"no active profile", profile("Ada") + profile("Bea"), "Nova"},
		{"the named profile", profile("Ada") + profile("Bea") + household, "Bea"},
	} {
		t.Run(test.name, func(t *testing.T) {
			own, file := "", filepath.Join(t.TempDir(), "voice.yaml")
			if test.manifests != "" {
				own = filepath.Dir(write(t, file, test.manifests))
			}
			dir, err := suppressingNoise(own, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			set, problems := manifest.Load(dir)
			if len(problems) > 0 {
				t.Fatal(problems)
			}
			compiled := config.Compile(config.Read(&resourcesv1.WatchResponse{Objects: set.Objects()}), nil, config.Learned{})
			if got := compiled.Settings.GetProfile(); !got.GetSuppressNoise() || got.GetAssistantName() != test.want {
				t.Errorf("got %v, want %s with noise suppressed", got, test.want)
			}
			if after, _ := os.ReadFile(file); string(after) != test.manifests {
				t.Errorf("the owner's manifests became %q", after)
			}
		})
	}
}

func TestSuppressingNoiseStillNamesABadManifest(t *testing.T) {
	own := filepath.Dir(write(t, filepath.Join(t.TempDir(), "typo.yaml"), "apiVersion: nova.home.arpa/v1\nkind: Zoen\nmetadata: {name: den}\n"))
	if _, err := run(t, Options{ConfigDir: own, SuppressNoise: true}, `{"text":"hello"}`); err == nil || !strings.Contains(err.Error(), "typo.yaml") {
		t.Errorf("got %v, want the bad manifest named", err)
	}
}
