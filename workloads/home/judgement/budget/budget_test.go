package budget

import (
	"testing"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
)

// everyCase has each combination of what a decision depends on.
func everyCase(visit func(Case)) {
	for stakes := Slight; stakes <= Life; stakes++ {
		for ceiling := Journal; ceiling <= Act; ceiling++ {
			for _, confidence := range []float64{0.15, 0.5, 0.97} {
				for left := -1; left <= 9; left++ {
					for bits := range 1 << 5 {
						is := func(bit int) bool { return bits>>bit&1 == 1 }
						c := Case{Stakes: stakes, Ceiling: ceiling, Confidence: confidence, Left: left, Established: is(0), MayAct: is(1), Waking: is(2), Degraded: is(3)}
						if is(4) {
							c.Quiet = judgementv1.Hold_HOLD_QUIET_HOURS
						}
						visit(c)
					}
				}
			}
		}
	}
}

func TestWhatHoldsOfEveryDecision(t *testing.T) {
	reached := map[Rung]bool{}
	everyCase(func(c Case) {
		d := Decide(c)
		reached[d.Rung] = true
		calm := c
		calm.Quiet, calm.Degraded = 0, false
		life, sure := c.Stakes == Life, c.Established && c.Confidence >= 0.5
		for rule, broken := range map[string]bool{
			"life safety is told at once":            life && (d.Rung < Escalate || d.Hold != 0),
			"an action takes a permission":           d.Rung == Act && !c.MayAct,
			"consent alone starts no action":         life && d.Rung == Act && c.Degraded && !c.Established,
			"what is not established is only asked":  !life && !c.Established && d.Rung > Ask,
			"stakes alone never select ask":          !life && sure && c.Ceiling != Ask && d.Rung == Ask,
			"a doubted mention is only noted":        c.Stakes == Low && c.Confidence < 0.5 && d.Rung != Journal,
			"the ceiling holds":                      !life && d.Rung > c.Ceiling,
			"only what is grave overdraws":           c.Stakes < High && Cost(d.Rung) > max(c.Left, 0),
			"what is grave is never only noted":      c.Stakes == High && c.Ceiling > Journal && d.Rung == Journal,
			"being degraded holds all else":          !life && c.Degraded && d.Rung > Journal && d.Hold != judgementv1.Hold_HOLD_DEGRADED,
			"quiet defers what does not wake":        !life && c.Quiet != 0 && !c.Waking && d.Rung > Journal && d.Hold == 0,
			"quiet does not defer what wakes":        c.Waking && !c.Degraded && d.Hold != 0,
			"quiet and being degraded never drop it": !life && d.Rung != Decide(calm).Rung,
			"there is a reason":                      d.Reason == "",
		} {
			if broken {
				t.Fatalf("%+v gave %+v, but %s", c, d, rule)
			}
		}
	})
	if len(reached) != 6 {
		t.Errorf("only %v were reached", reached)
	}
}

func TestAShortAllowanceStepsDown(t *testing.T) {
	for left, want := range map[int]Rung{8: Act, 7: Recommend, 3: Recommend, 2: Mention, 1: Journal} {
		if got := Decide(Case{Stakes: Medium, Confidence: 0.9, Established: true, Ceiling: Act, MayAct: true, Left: left}).Rung; got != want {
			t.Errorf("with %d left it is %v, want %v", left, got, want)
		}
	}
}

func TestOneKeyAsksAndTwoAlert(t *testing.T) {
	one, two := Keys{Approval: true}, Keys{Approval: true, Sensors: true}
	if (Keys{}).Open(Ask) || !one.Open(Ask) || one.Open(Mention) || one.Open(Act) || !two.Open(Act) {
		t.Error("the keys are miscounted")
	}
}
