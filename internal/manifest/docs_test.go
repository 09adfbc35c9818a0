package manifest_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsExamplesMakeAValidHousehold(t *testing.T) {
	page, err := os.ReadFile("../../docs/manifests.md")
	if err != nil {
		t.Fatal(err)
	}
	var examples []string
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1) {
		examples = append(examples, string(block[1]))
	}
	set := mustRead(t, documents(examples...))
	if problems, notes := set.Unresolved(nil); len(problems)+len(notes) > 0 {
		t.Errorf("got\n%s\n%s", describe(problems), describe(notes))
	}
	for _, kind := range []string{"Household", "Zone", "Device", "Satellite", "VoiceProfile", "TTSEngine", "InferenceEngine", "Panel", "Theme"} {
		if !strings.Contains(asJSON(set), `"kind":"`+kind+`"`) {
			t.Errorf("the manual has no example of a %s", kind)
		}
	}
}
