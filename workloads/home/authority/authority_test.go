package authority_test

import (
	"encoding/json"
	"testing"
	"time"

	"pgregory.net/rapid"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/authority"
)

func TestWhatIsNotKnownDenies(t *testing.T) {
	grant := v1.Grant{Name: "Key", Capability: "locked", Zones: []string{"hall"}, Uses: new(int32(1))}
	holder := authority.Asker{At: time.Now(), Assurance: housev1.Assurance_ASSURANCE_CONFIRMED, Grants: []v1.Grant{grant}, Used: map[string]int{}}
	unlock := authority.Act{Device: "door", Capability: "locked", Sensitive: true, Places: [][]string{{"hall"}}}
	if got := authority.Decide(holder, unlock); got.Answer != authority.Allowed {
		t.Fatalf("with all known it is %v, want allowed", got)
	}
	for name, spoil := range map[string]func(*authority.Asker, *authority.Act){
		"uses that cannot be read": func(a *authority.Asker, _ *authority.Act) { a.Used = nil },
		"no assurance":             func(a *authority.Asker, _ *authority.Act) { a.Assurance = 0 },
		"a stay that is over":      func(a *authority.Asker, _ *authority.Act) { a.Until = a.At },
		"a device in no zone":      func(_ *authority.Asker, a *authority.Act) { a.Places = [][]string{nil} },
		"unknown members":          func(_ *authority.Asker, a *authority.Act) { a.Places = nil },
		"another capability":       func(_ *authority.Asker, a *authority.Act) { a.Capability = "unlatch" },
	} {
		asker, act := holder, unlock
		spoil(&asker, &act)
		if got := authority.Decide(asker, act); got.Answer != authority.Held || got.Grant != "" {
			t.Errorf("with %s it is %v, want it held for an adult", name, got)
		}
	}
}

func drawGrounds(t *rapid.T) (authority.Asker, authority.Act) {
	london, err := time.LoadLocation("Europe/London")
	if err != nil {
		t.Fatal(err)
	}
	flag := func(label string) bool { return rapid.Bool().Draw(t, label) }
	zones := rapid.SliceOfN(rapid.SampledFrom([]string{"hall", "den"}), 0, 2)
	hours := rapid.SliceOfN(rapid.SampledFrom([]v1.Hours{{From: "07:00", Until: "20:00"}, {From: "22:00", Until: "1:30", Days: []v1.RoutineDay{"saturday"}}}), 0, 2)
	asker := authority.Asker{
		// The clocks go forward on the second of these days.
		At:        time.Date(2027, 3, 27, 0, 0, 0, 0, london).Add(time.Duration(rapid.IntRange(0, 96).Draw(t, "half hours")) * 30 * time.Minute),
		Assurance: housev1.Assurance(rapid.Int32Range(0, 5).Draw(t, "assurance")), Spoke: flag("spoke"),
		Limits:      &v1.PersonLimits{Zones: zones.Draw(t, "rooms"), Hours: hours.Draw(t, "hours")},
		Grants:      []v1.Grant{{Name: "Key", Capability: "power", Zones: zones.Draw(t, "targets"), Hours: hours.Draw(t, "schedule"), Uses: new(int32(1))}},
		VoiceLimits: rapid.SampledFrom([]*v1.PersonLimits{nil, {Zones: zones.Draw(t, "voice's rooms"), Hours: hours.Draw(t, "voice's hours")}}).Draw(t, "voice"),
		Used:        rapid.SampledFrom([]map[string]int{{}, nil, {"Key": 1}}).Draw(t, "used"),
	}
	return asker, authority.Act{
		Device: "thing", Capability: "power", Places: rapid.SliceOfN(zones, 0, 2).Draw(t, "places"),
		Unexposed: flag("unexposed"), Sensitive: flag("sensitive"), SwitchesOff: flag("off"),
		WrongWay: rapid.SampledFrom([]string{"", "no"}).Draw(t, "wrong way"), ApprovedBy: rapid.SampledFrom([]string{"", "sam"}).Draw(t, "approver"),
	}
}

func TestANameNeverWidensWhatWordsMayDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		asker, act := drawGrounds(t)
		asker.Assurance = housev1.Assurance_ASSURANCE_HEARD
		named, unknown := authority.Decide(asker, act), authority.Decide(authority.Asker{At: asker.At, Assurance: asker.Assurance}, act)
		if named.Answer == authority.Allowed && (unknown.Answer != authority.Allowed || act.WrongWay != "") {
			t.Fatalf("with a name it is %v, and without one %v", named, unknown)
		}
	})
}

func TestAVoiceOnlyNarrowsAndNoGrantLiftsItsLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		asker, act := drawGrounds(t)
		unheard := asker
		unheard.VoiceLimits = nil
		// Someone signed in with these limits, and no grant, shows what they rule out.
		plain := authority.Act{Places: act.Places, SwitchesOff: act.SwitchesOff}
		ruledOut := authority.Decide(authority.Asker{At: asker.At, Limits: asker.VoiceLimits}, plain).Answer == authority.Refused
		if got, without := authority.Decide(asker, act), authority.Decide(unheard, act); ruledOut && got.Answer != authority.Refused || !ruledOut && got != without {
			t.Fatalf("with the voice it is %v, and without it %v", got, without)
		}
	})
}

func TestADecisionFallsTheSameFromItsStoredFacts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		asker, act := drawGrounds(t)
		stored, err := json.Marshal(authority.Grounds{Asker: asker, Cases: []*authority.Case{{Act: act}}})
		var read authority.Grounds
		if err != nil || json.Unmarshal(stored, &read) != nil {
			t.Fatalf("%s does not read back: %v", stored, err)
		}
		if got, want := authority.Decide(read.Asker, read.Cases[0].Act), authority.Decide(asker, act); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
