package theme_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/theme"
)

func TestTheBuiltInThemeIsWholeAndLegible(t *testing.T) {
	tokens := theme.Tokens(v1.ThemeSpec{})
	light, dark := slices.Sorted(maps.Keys(tokens.GetLight())), slices.Sorted(maps.Keys(tokens.GetDark()))
	if len(light) == 0 || !slices.Equal(light, dark) || tokens.GetRadius() == 0 {
		t.Errorf("got %v, want the same tokens by day and by night", tokens)
	}
	if fault := theme.Illegible(tokens); fault != "" {
		t.Error(fault)
	}
}

func TestContrastIsJudgedAtTheKnownThreshold(t *testing.T) {
	// On white, #767676 is the lightest grey that passes.
	for grey, want := range map[v1.Colour]string{"#767676": "", "#777777": "in spec.dark, on-accent on accent has a contrast of 4.4"} {
		got := theme.Illegible(theme.Tokens(v1.ThemeSpec{Dark: map[string]v1.Colour{"accent": "#FFFFFF", "on-accent": grey}}))
		if !strings.HasPrefix(got, want) || (want == "") != (got == "") {
			t.Errorf("%s gave %q, want %q", grey, got, want)
		}
	}
}
