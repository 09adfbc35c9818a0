package v1

import "testing"

func TestAnEmptyReferenceMeansTheCustomaryOrOnlyObject(t *testing.T) {
	for _, c := range []struct {
		named      string
		candidates []string
		want       string
	}{
		{"missing", []string{"voice"}, "missing"},
		{"", []string{"other", "voice"}, "voice"},
		{"", []string{"other"}, "other"},
		{"", []string{"one", "other"}, ""},
		{"", nil, ""},
	} {
		if got := Choose(c.named, DefaultTTSEngine, c.candidates); got != c.want {
			t.Errorf("%q among %v: got %q, want %q", c.named, c.candidates, got, c.want)
		}
	}
}

func TestExcludeWinsOverInclude(t *testing.T) {
	rules := Import{Include: []string{"light.*", "*_battery"}, Exclude: []string{"*.shed_*"}}
	for entity, want := range map[string]bool{
		"light.desk": true, "sensor.door_battery": true, "light.shed_door": false, "switch.kettle": false,
	} {
		if got := rules.Admits(entity); got != want {
			t.Errorf("%s: got %t, want %t", entity, got, want)
		}
	}
	if !(Import{}).Admits("switch.kettle") {
		t.Error("no rules left an entity out")
	}
}
