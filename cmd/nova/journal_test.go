package main

import (
	"regexp"
	"strings"
	"testing"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

func TestTheJournalIsVerifiedAndReplayed(t *testing.T) {
	o := owner{t, t.TempDir()}
	startDemo(t, host.Options{DataDir: o.data, NoSpeech: true, NoLanguageModel: true, Listen: "127.0.0.1:0"})
	o.succeeds("no such requests", "", "journal", "replay")
	o.succeeds("Garage Light", "", "say", "turn on the garage light")
	head := regexp.MustCompile(`\d+:[0-9a-f]{64}`).FindString(o.succeeds("match the chain: 1", "", "journal", "verify"))
	o.fails("not all that was asked", "", "say", "unlock the front door")
	o.succeeds("match the chain: 2", "", "journal", "verify", "--head", " "+strings.ToUpper(head))
	o.fails("does not verify", "", "journal", "verify", "--head", "1:"+strings.Repeat("0", 64))
	o.fails("as it was printed", "", "journal", "verify", "--head", "yesterday")

	o.succeeds("Ruling: allowed, as it is ordinary", "", "journal", "replay")
	door := o.succeeds("Ruling: held, as it needs a tap", "", "journal", "replay", "--device", "lock.front-door")
	if strings.Contains(door, "Garage") || strings.Contains(door, "At the time") {
		t.Errorf("got %s, want the door alone, decided as it was", door)
	}
}
