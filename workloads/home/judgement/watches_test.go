package judgement

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const garageSaid, garageSent = "say: Garage has been left open. Close it", "to owners: Garage has been left open."

func (r *rig) leaveOpen(id string, length time.Duration) {
	r.set(id, true)
	r.pass(length)
	r.set(id, false)
	r.skip(resumeWithin)
}

func TestAGarageLeftOpenIsAFactAndIsToldOnce(t *testing.T) {
	r := newRig(t, "")
	r.set(garage, true)
	r.pass(14 * time.Minute)
	r.want()
	r.pass(2 * time.Minute)
	r.want(garageSaid, garageSent)
	grounds := r.last(garage).GetGrounds()
	if !grounds.GetFact() || grounds.GetGrade() != "F" || grounds.GetCredibility() != 2 {
		t.Errorf("its grounds are %v", grounds)
	}
	clear(r.ids)
	r.restart()
	r.link(false)
	r.pass(time.Hour)
	r.link(true)
	r.pass(time.Hour)
	r.want()
	equal(t, "the number of alerts", len(r.matters.records), 1)
	r.set(garage, false)
	equal(t, "the number on the screens", len(r.screens().GetAlerts()), 0)
}

func TestAGarageWithSomeoneInItIsNotLeftOpen(t *testing.T) {
	r := newRig(t, "")
	r.add(motion, "binary_sensor", "motion", "hall", house.On(true))
	r.set(garage, true)
	r.pass(time.Hour)
	r.want()
	equal(t, "the outcomes that the two sensors earned", len(r.source(garage).Outcomes)+len(r.source(motion).Outcomes), 2)
	r.set(motion, false)
	r.pass(6 * time.Minute)
	r.want(garageSaid, garageSent)
}

func TestDoorsBetweenRoomsAndHabitsRaiseNothing(t *testing.T) {
	r := newRig(t, `"quietFrom": "00:00", "quietUntil": "00:00", "weeklyAllowance": 1000`)
	r.add("study", "binary_sensor", "door", "den", house.On(true))
	for range 5 {
		r.leaveOpen(garage, 40*time.Minute)
	}
	r.did = nil
	r.leaveOpen(garage, time.Hour)
	r.want()
	r.leaveOpen(garage, 2*time.Hour)
	r.want(garageSaid, garageSent)
}

func TestQuietDefersAndNeverDrops(t *testing.T) {
	for hold, hush := range map[judgementv1.Hold]func(*rig){
		judgementv1.Hold_HOLD_QUIET_HOURS: func(r *rig) { r.declare(`"quietFrom": "11:00", "quietUntil": "13:30"`) },
		judgementv1.Hold_HOLD_QUIET_MODE: func(r *rig) {
			must(r.SetQuiet(t.Context(), &judgementv1.SetQuietRequest{Duration: durationpb.New(90 * time.Minute)}))
		},
		judgementv1.Hold_HOLD_ASLEEP: func(r *rig) {
			r.add("bed", "binary_sensor", "", "", house.On(true))
			r.declare(`"sleepSigns": ["bed"]`)
		},
	} {
		r := newRig(t, "")
		r.add("gate", "binary_sensor", "gate", "", house.On(true))
		hush(r)
		r.set(garage, true)
		r.pass(30 * time.Minute)
		r.set("gate", false)
		r.restart()
		r.set(leak, true)
		r.want("say: Water", "to owners urgently: Water")
		equal(t, "the hold", r.last(garage).GetHold(), hold)
		if hold == judgementv1.Hold_HOLD_ASLEEP {
			r.set("bed", false)
		}
		r.pass(62 * time.Minute)
		r.want(garageSaid, garageSent)
		equal(t, "the summary's last item", r.summary().GetItems()[2].GetText(), "Gate was left open.")
	}
}

func TestADarkStillHouseIsAsleepNearTheQuietHours(t *testing.T) {
	r := newRig(t, "")
	r.add(motion, "binary_sensor", "motion", "den", house.On(true))
	r.pass(time.Second)
	r.set(motion, false)
	r.skip(19 * time.Hour)
	r.set(garage, true)
	r.pass(time.Hour)
	r.want()
	r.set(motion, true)
	r.want(garageSaid, garageSent)
}

func TestTheAllowanceRunsOutAndALeakOverdrawsIt(t *testing.T) {
	r := newRig(t, `"weeklyAllowance": 5, "watches": [{"name": "leftOpen", "afterMinutes": 2}]`)
	for _, want := range [][]string{{garageSaid, garageSent}, {"say: Garage has been left open."}, {}} {
		r.leaveOpen(garage, 8*time.Minute)
		r.want(want...)
	}
	r.set(leak, true)
	r.want("say: Water", "to owners urgently: Water")
	r.markLast(garage, right)
	equal(t, "the mistake", r.reviewed()[0].GetMistake(), miss)
	r.set(leak, false)
	r.skip(week)
	r.leaveOpen(garage, 8*time.Minute)
	r.want(garageSaid, garageSent)
}

func TestASuspectIsOnlyAskedAboutUntilItIsCleared(t *testing.T) {
	r := newRig(t, "")
	for range 3 {
		r.leaveOpen(leak, time.Minute)
		r.markLast(leak, wrong)
	}
	r.want("say: Water detected", "to owners urgently: Water detected")
	r.skip(day)
	r.leaveOpen(leak, time.Minute)
	r.want()
	r.leaveOpen(leak, 6*time.Minute)
	r.want("say: Leak has gone off, though it is not trusted.", "to owners urgently: Leak has gone off")
	r.leaveOpen(leak, 6*time.Minute)
	r.want()

	// Another sensor is heard, though it is no second witness beside a suspect.
	r.add("damp", "sensor", "humidity", "den", house.Number(50))
	r.pass(time.Minute)
	r.put("damp", house.Number(70))
	r.leaveOpen(leak, time.Minute)
	r.want("say: Leak has gone off", "to owners urgently: Leak has gone off")

	if _, err := r.ClearSource(t.Context(), &judgementv1.ClearSourceRequest{Id: leak, Cause: "It was corroded", Evidence: " "}); err == nil {
		t.Fatal("it was cleared with no evidence")
	}
	r.restart()
	must(r.ClearSource(t.Context(), &judgementv1.ClearSourceRequest{Id: leak, Cause: "It was corroded", Evidence: "It is a new one"}))
	r.put("damp", house.Number(90))
	r.set(leak, true)
	r.want("say: Water detected", "to owners urgently: Water detected")
	equal(t, "the credibility", r.last(leak).GetGrounds().GetCredibility(), 1)
}

func TestAWindowMattersOnlyWhileHeating(t *testing.T) {
	r := newRig(t, "")
	r.add(window, "binary_sensor", "window", "den", house.On(true))
	r.add(boiler, "climate", "", "hall", nil, &housev1.Capability{Name: house.Mode, Value: house.Text("heat")}).Capabilities[0].Name = house.Activity
	r.put(boiler, house.Text("idle"))
	r.pass(time.Hour)
	r.want()
	r.put(boiler, house.Text("heating"))
	r.pass(6 * time.Minute)
	r.put(boiler, house.Text("idle"))
	r.pass(18 * time.Minute)
	r.want("say: Window is open, and the heating is on.")
}

func TestSilence(t *testing.T) {
	r := newRig(t, `"quietFrom": "00:00", "quietUntil": "00:00"`)
	for i := range watch.Crowd {
		r.add(fmt.Sprint("room", i), "sensor", "temperature", "", house.Number(20))
	}
	r.pass(time.Second)
	r.put(smoke, nil)
	r.pass(62 * time.Minute)
	r.want("say: Smoke has stopped answering.", "to owners: Smoke has stopped")
	for i := range watch.Crowd {
		r.put(fmt.Sprint("room", i), nil)
	}
	r.pass(7 * time.Hour)
	r.want("say: Room0 and 4 other devices have stopped answering.")
	if r.source(smoke).Suspicion.Fault != ledger.Silent || r.source("room0").Suspicion != nil {
		t.Error("want the one that went silent alone suspect, and none of the crowd")
	}
	equal(t, "the first blind spot", r.summary().GetBlindSpots()[0], "Smoke cannot be reached.")
}

func TestOnlyTheBatteryOfALockOrAnAlarmInterrupts(t *testing.T) {
	r := newRig(t, "")
	for id, kind := range map[string]string{"door": "lock", "remote": "event", "robot": "vacuum"} {
		r.add(id, kind, "", "", nil).Product = id
		r.add(id+"-battery", "sensor", "battery", "", house.Number(9)).Product = id
	}
	r.pass(62 * time.Minute)
	r.want("say: Battery low: door.")
	equal(t, "the remote's rung", r.last("remote-battery").GetRung(), budget.Journal)
	equal(t, "the number of alerts", len(r.matters.records), 2)
}

func TestUnusualPowerIsToldOnlyWhenTheMeterBearsItOut(t *testing.T) {
	for name, c := range map[string]struct {
		plug, meter float64
		want        []string
		verdict     judgementv1.Corroboration
	}{
		"borne out": {1500, 1800, []string{"say: Plug has read about", "to owners: Plug"}, judgementv1.Corroboration_CORROBORATION_CORROBORATED},
		"too small": {150, 400, []string{"to owners: Plug has read about 150 watts for two hours, far above its usual. Is that meant?"}, judgementv1.Corroboration_CORROBORATION_SINGLE_SOURCE},
		"contested": {1500, 300, []string{"to owners: Plug"}, judgementv1.Corroboration_CORROBORATION_CONTESTED},
		"stopped":   {0, 300, []string{"to owners: Plug has read next to nothing"}, judgementv1.Corroboration_CORROBORATION_SINGLE_SOURCE},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			r.add(plug, "sensor", "power", "", house.Number(c.plug))
			r.add(meter, "sensor", "power", "", house.Number(c.meter))
			r.watcher.Draws[plug], r.watcher.Draws[meter] = &watch.Draw{}, &watch.Draw{}
			for range 8 {
				r.watcher.Draws[plug].Days = append(r.watcher.Draws[plug].Days, watch.Day{Peak: 60, Floor: 30})
				r.watcher.Draws[meter].Days = append(r.watcher.Draws[meter].Days, watch.Day{Peak: 2500, Floor: 200})
			}
			r.pass(110 * time.Minute)
			r.want()
			r.pass(30 * time.Minute)
			r.want(c.want...)
			equal(t, "the verdict", r.last(plug).GetGrounds().GetCorroboration(), c.verdict)
		})
	}
}

func TestACopyIsSuspectAndOnceClearedCountsWithItsOriginal(t *testing.T) {
	r := newRig(t, "")
	r.add("copy", "sensor", "temperature", "den", house.Number(12))
	r.add("original", "sensor", "temperature", "den", house.Number(20))
	step := 0
	both := func() {
		step++
		r.put("original", house.Number(20+float64(step*7%11)/10))
		r.now = r.now.Add(time.Millisecond)
		r.put("copy", house.Number(20+float64(step*7%11)/10))
	}
	r.pass(time.Second)
	r.pass(time.Hour, both)
	if !r.source("copy").Copies("original") || r.source("original").Suspicion != nil {
		t.Fatalf("the suspicions are %+v and %+v", r.source("copy").Suspicion, r.source("original").Suspicion)
	}
	must(r.ClearSource(t.Context(), &judgementv1.ClearSourceRequest{Id: "copy", Cause: "It is a template", Evidence: "I wrote it"}))
	r.pass(3*time.Hour, both)
	if r.source("copy").Suspicion != nil || len(r.source("original").Outcomes) > 0 || len(r.turnovers.records) != 1 {
		t.Error("want the copy trusted, and no witness to its original at the turnover")
	}
}

func TestAMonitorsNewsIsForItsPeopleAlone(t *testing.T) {
	r := newRig(t, "")
	r.skip(11 * time.Hour)
	for range 2 {
		if err := r.Monitored(t.Context(), MonitorReport{Name: "tickets", Called: "Tickets", Worked: true, News: "On sale", Key: "1", People: []string{"sam"}}); err != nil {
			t.Fatal(err)
		}
	}
	r.skip(time.Hour)
	r.want()
	r.restart()
	r.skip(14 * time.Hour)
	r.want("to sam: Tickets On sale")
	if len(r.screens().GetAlerts())+len(r.summary().GetItems())+len(must(r.ListAlerts(t.Context(), &judgementv1.ListAlertsRequest{})).GetAlerts()) > 0 {
		t.Error("someone else is shown it")
	}
	equal(t, "the number purged", must(r.Purge(t.Context(), "sam", nil)), 1)
	r.restart()
	equal(t, "the number left", len(r.matters.records), 0)
}

func TestALeakThatComesBackAndLastsIsToldAgain(t *testing.T) {
	r := newRig(t, "")
	r.set(leak, true)
	r.markLast(leak, wrong)
	r.set(leak, false)
	r.want("say: Water", "to owners urgently: Water")
	r.set(leak, true)
	r.pass(6 * time.Minute)
	r.want("say: Water", "to owners urgently: Water")
}

func TestALeakIsAskedAboutAtOnceAfterAFlatBattery(t *testing.T) {
	r := newRig(t, "")
	r.put(leak, nil)
	r.pass(7 * time.Hour)
	r.did = nil
	r.set(leak, true)
	r.want("say: Leak has gone off", "to owners urgently: Leak has gone off")
}

func TestADropoutDoesNotCloseADoor(t *testing.T) {
	r := newRig(t, "")
	r.set(garage, true)
	for range 3 {
		r.pass(time.Hour)
		r.put(garage, nil)
		r.pass(time.Minute)
		r.putOn(garage)
	}
	r.want(garageSaid, garageSent)
}

func TestABusyOrSuspectMonitorSilencesNoOther(t *testing.T) {
	r := newRig(t, `"weeklyAllowance": 2`)
	r.sources.put(monitorPrefix+"clinic", &ledger.Source{Suspicion: &ledger.Suspicion{Fault: ledger.Silent}})
	for i, name := range []string{"news", "news", "clinic"} {
		if err := r.Monitored(t.Context(), MonitorReport{Name: name, Called: name, Worked: true, News: "New", Key: fmt.Sprint(i)}); err != nil {
			t.Fatal(err)
		}
		r.pass(time.Second)
	}
	r.want("to owners: news", "to owners: clinic")
	if shown := fmt.Sprint(r.summary(), must(r.ListSources(t.Context(), &judgementv1.ListSourcesRequest{}))); strings.Contains(shown, "clinic") {
		t.Errorf("anyone is shown %s", shown)
	}
}
