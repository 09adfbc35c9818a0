package paircode_test

import (
	"testing"

	"nova.home.arpa/nova/internal/paircode"
)

func TestACodeReadsTheSameHoweverItIsTyped(t *testing.T) {
	for _, typed := range []string{"01AB-CD1F-GH0K-MNPZ", "o1ab cdlf ghok mnpz\n", "OIAB–CD1F–GH0K–MNPZ", "01ABCD1FGH0KMNPZ"} {
		if got, err := paircode.Parse(typed); got != "01ABCD1FGH0KMNPZ" {
			t.Errorf("%q: got %q and %v", typed, string(got), err)
		}
	}
	for _, typed := range []string{"", "01AB-CD1F-GH0K", "01AB-CD1F-GH0K-MNPZ-2", "01AB-CD!F-GH0K-MNPZ"} {
		if _, err := paircode.Parse(typed); err == nil {
			t.Errorf("%q was taken for a code", typed)
		}
	}
	code := paircode.New()
	if got, err := paircode.Parse(code.String()); got != code || code == paircode.New() {
		t.Errorf("%s read back as %q and %v, or came twice", code, string(got), err)
	}
}
