package judgement

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/house"
)

const shutOff = `"watches": [{"name": "waterLeak", "routine": "shut-off", "purpose": "The floor is oak."}, {"name": "lowBattery", "paused": true}]`

func (r *rig) ruleOf(id string) *judgementv1.Rule {
	rules := r.ruled().GetRules()
	return rules[slices.IndexFunc(rules, func(rule *judgementv1.Rule) bool { return rule.GetId() == id })]
}

func TestAPermissionLapsesWithNoticeAndARestrictionNever(t *testing.T) {
	const permitted, restricted = "permission/waterLeak/shut-off", "off/lowBattery"
	r := newRig(t, shutOff)
	if !r.ruleOf(permitted).GetStated() || r.ruleOf(restricted).GetStated() || r.ruleOf(restricted).GetPurpose() == "" {
		t.Fatalf("the rules are %v", r.ruled())
	}
	r.skip(90*day - time.Minute)
	r.want()
	r.restart()
	r.skip(time.Minute)
	r.want("to owners: A permission lapses on 18 April: Run the routine shut-off")
	r.skip(13 * day)
	r.leaveOpen(leak, time.Minute)
	r.want("run routine.shut-off", "say: Water", "to owners urgently: Water")
	r.skip(day)
	r.want("to owners: A permission has lapsed")

	r.set(leak, true)
	r.want("say: Water", "to owners urgently: Water")
	for kind, want := range map[judgementv1.OfferKind]string{
		judgementv1.OfferKind_OFFER_KIND_RUN_ROUTINE: "run routine.shut-off", judgementv1.OfferKind_OFFER_KIND_TELL_EVERYONE: "to everyone urgently: Water",
	} {
		tap := &judgementv1.ApproveOfferRequest{Id: r.last(leak).GetId(), Kind: kind}
		must(r.ApproveOffer(t.Context(), tap))
		r.want(want)
		if _, err := r.ApproveOffer(t.Context(), tap); err == nil {
			t.Errorf("%v was good twice", kind)
		}
	}
	r.set(leak, false)

	r.skip(76 * day)
	r.want()
	if rule := r.ruleOf(restricted); !rule.GetDue() || rule.GetLapsed() || !strings.HasPrefix(r.last(restricted).GetText(), "A rule is half a year old") {
		t.Errorf("after 180 days the restriction is %v", rule)
	}
	must(r.RenewRule(t.Context(), &judgementv1.RenewRuleRequest{Id: permitted}))
	r.set(leak, true)
	r.want("run routine.shut-off", "say: Water", "to owners urgently: Water")
}

func TestAnActionThatIsUndoneIsReviewedAndCanBeWithdrawn(t *testing.T) {
	r := newRig(t, shutOff)
	r.add(valve, "valve", "", "", house.On(true))
	r.set(leak, true)
	r.pass(time.Minute)
	r.set(valve, false)
	equal(t, "the number of reviews", len(r.reviewed()), 0)
	r.set(valve, true)
	r.set(leak, false)
	if reviews := r.reviewed(); len(reviews) != 1 || reviews[0].GetMistake() != revertedAction {
		t.Fatalf("the reviews are %v", reviews)
	}
	r.skip(week)
	must(r.DecideProposal(t.Context(), &judgementv1.DecideProposalRequest{Id: r.ruled().GetProposals()[0].GetId(), Accept: true}))
	r.did = nil
	r.set(leak, true)
	r.want("say: Water", "to owners urgently: Water")
}

func TestAMistakeHasOneReview(t *testing.T) {
	r := newRig(t, "")
	r.leaveOpen(garage, 20*time.Minute)
	for range 2 {
		r.markLast(garage, wrong)
		must(r.ReportMiss(t.Context(), &judgementv1.ReportMissRequest{Watch: "waterLeak", Device: leak}))
		r.restart()
	}
	equal(t, "the number of reviews", len(r.reviewed()), 2)
	equal(t, "the garage's outcomes", len(r.source(garage).Outcomes), 1)
	for _, review := range r.reviewed() {
		if slices.Contains([]string{review.GetExpected(), review.GetHappened(), review.GetWhy(), review.GetKeep()}, "") {
			t.Errorf("%v lacks a part", review)
		}
	}
	r.markLast(garage, right)
	equal(t, "the number of reviews", len(r.reviewed()), 1)
	equal(t, "the garage's outcome", r.source(garage).Outcomes[0].Right, true)
}

func TestTheWeekProposesFiveChangesAtMostAndMakesNone(t *testing.T) {
	r := newRig(t, `"weeklyAllowance": 1000`)
	doors := []string{garage, smoke, leak}
	for i := range 6 {
		doors = append(doors, r.add(fmt.Sprint("gate", i), "binary_sensor", "gate", "", house.On(false)).GetId())
	}
	for range 2 {
		for _, door := range doors {
			r.putOn(door)
		}
		r.pass(20 * time.Minute)
		for _, door := range doors {
			r.set(door, false)
			r.markLast(door, wrong)
		}
		r.skip(time.Hour)
	}
	r.skip(5 * day)
	equal(t, "the number of proposals before the week is out", len(r.ruled().GetProposals()), 0)
	r.skip(2 * day)
	proposals := r.ruled().GetProposals()
	equal(t, "the number of proposals", len(proposals), 5)
	equal(t, "the first", proposals[0].GetText(), "Wait twice as long with Garage, for doors left open.")
	r.did = nil
	r.leaveOpen(garage, 20*time.Minute)
	r.want(garageSaid, garageSent)

	for i, proposal := range proposals {
		must(r.DecideProposal(t.Context(), &judgementv1.DecideProposalRequest{Id: proposal.GetId(), Accept: i == 0}))
	}
	r.leaveOpen(garage, 20*time.Minute)
	r.want()
	r.skip(week)
	equal(t, "the number of proposals a week on, when those decided do not return and no alarm is quietened", len(r.ruled().GetProposals()), 2)
	must(r.RemoveRule(t.Context(), &judgementv1.RemoveRuleRequest{Id: proposals[0].GetId()}))
	r.leaveOpen(garage, 20*time.Minute)
	r.want(garageSaid, garageSent)
}

func TestTheMorningScoresYesterdayAndTheDayHasThreeTurnovers(t *testing.T) {
	r := newRig(t, `"summaryZone": "hall"`)
	r.add(weather, "weather", "", "", house.Text("sunny")).Capabilities[0].Name = house.Condition
	for i := range 7 {
		r.add(fmt.Sprint("remote", i), "sensor", "battery", "", house.Number(5))
	}
	r.pass(62 * time.Minute)
	r.chance = 0.9
	r.skip(17 * time.Hour)
	r.set(garage, true)
	r.pass(62 * time.Minute)
	r.want(garageSaid, garageSent, "say: Good morning. Eight things need a look. Garage has been left open. Battery low: Remote0.")
	summary := r.summary()
	if lead := summary.GetItems()[0].GetGrounds(); len(summary.GetItems()) != 6 || summary.GetMore() != 2 || len(summary.GetBrief()) != 3 ||
		lead.GetLikelihood() != 0.68 || lead.GetWouldChange() == "" || !strings.HasPrefix(summary.GetDissent(), "No second sensor") {
		t.Errorf("the summary is %v", summary)
	}
	equal(t, "the screens' line", r.screens().GetMorning(), summary.GetBottomLine())

	r.set(garage, false)
	r.pass(day)
	var scored []string
	for _, p := range r.summary().GetPredictions() {
		scored = append(scored, fmt.Sprintf("%s %v %.2f", p.GetText(), p.GetHappened(), p.GetBrier()))
	}
	for _, want := range []string{"Rain or snow before midnight. false 0.81", "Still so the next morning: Garage has been left open. false 0.25", "Still so the next morning: Battery low: Remote0. true 0.25"} {
		if !slices.Contains(scored, want) {
			t.Errorf("the predictions are %q, want %q among them", scored, want)
		}
	}
	if reviews := r.reviewed(); len(reviews) != 1 || reviews[0].GetMistake() != wrongPrediction || len(r.source(weather).Forecasts) != 1 {
		t.Errorf("the reviews are %v, want one of the forecast", reviews)
	}
	var hours []int
	turnovers := must(r.ListTurnovers(t.Context(), &judgementv1.ListTurnoversRequest{PageSize: 4})).GetTurnovers()
	for _, turnover := range turnovers {
		hours = append(hours, turnover.GetAt().AsTime().Hour())
	}
	if last := turnovers[0]; !slices.Equal(hours, []int{7, 23, 15, 7}) || len(last.GetOpen()) != 7 || len(last.GetExpected()) == 0 || len(last.GetSurprises()) == 0 || len(last.GetStanding()) == 0 {
		t.Errorf("the turnovers were at %v, and the last is %v", hours, last)
	}
}

func TestAForecastIsNoSensorSoRainIsOnlyAskedAbout(t *testing.T) {
	r := newRig(t, "")
	r.chance = 0.9
	r.add(weather, "weather", "", "", nil)
	r.add(window, "binary_sensor", "window", "den", house.On(true))
	r.pass(20 * time.Minute)
	r.want()
	r.declare(`"watches": [{"name": "rainOnOpenWindow", "ceiling": "escalate"}]`)
	r.pass(20 * time.Minute)
	r.want("to owners: Rain is forecast. Should Window be open?")
}
