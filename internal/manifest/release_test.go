package manifest

import (
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

func TestRulesHoldAfterTheyAreReleased(t *testing.T) {
	for range 2 {
		_, problems := Admit(&resourcesv1.Object{Kind: "Household", Name: "home",
			Json: []byte(`{"apiVersion":"nova.home.arpa/v1","kind":"Household","metadata":{"name":"home"},"spec":{"timeZone":"attic"}}`)})
		if len(problems) != 1 || !strings.Contains(Describe(problems[0]), "IANA") {
			t.Errorf("got %v, want the rule about time zones", problems)
		}
		ReleaseRules()
		if rulesByKind["Household"]().cel != nil {
			t.Error("the compiled rules are still held")
		}
	}
}
