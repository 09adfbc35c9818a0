package judgement

import (
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
)

const siren, phones = "siren: Smoke detected: Hall.", "to everyone urgently: Smoke detected: Hall."

func TestALoneUngradedSmokeAlarmGetsThroughAnything(t *testing.T) {
	for name, trouble := range map[string]func(*rig){
		"nothing":   func(*rig) {},
		"the night": func(r *rig) { r.skip(14 * time.Hour) },
		"the quiet mode": func(r *rig) {
			must(r.SetQuiet(r.t.Context(), &judgementv1.SetQuietRequest{Duration: durationpb.New(day)}))
		},
		"being degraded":    func(r *rig) { r.degraded = func() []string { return []string{"slow"} } },
		"a lost database":   func(r *rig) { r.db.Close() },
		"a failing look":    func(r *rig) { r.degraded = func() []string { panic("broken") } },
		"being suspect":     func(r *rig) { r.source(smoke).Suspect(ledger.Spikes, "flapped", r.now) },
		"a spent allowance": func(r *rig) { r.declare(`"weeklyAllowance": 1`) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "")
			trouble(r)
			r.set(smoke, true)
			r.want(siren, phones)
			if shown := r.screens().GetAlerts(); len(shown) != 1 || shown[0].GetText() != "Smoke detected: Hall." {
				t.Errorf("the screens show %v", shown)
			}
		})
	}
}

func TestAnAlarmSoundsWhileTheRestIsStuck(t *testing.T) {
	r := newRig(t, "")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.putOn(smoke)
	r.sentinel.look(t.Context())
	r.want(siren, phones)
	must(r.DismissAlert(t.Context(), &judgementv1.DismissAlertRequest{Id: r.screens().GetAlerts()[0].GetId()}))
	equal(t, "the number of sirens", len(r.sounding), 0)
}

func TestAHushedAlarmComesBackAndRingsNoPhoneTwice(t *testing.T) {
	r := newRig(t, "")
	r.set(smoke, true)
	r.want(siren, phones)
	r.markLast(smoke, wrong)
	r.pass(4 * time.Minute)
	r.want()
	equal(t, "hushed", r.screens().GetAlerts()[0].GetDismissed(), true)
	r.pass(2 * time.Minute)
	r.want(siren)
	r.now = r.now.Add(time.Second)
	r.restart()
	r.want(siren)
	r.set(smoke, false)
	equal(t, "the number of sirens", len(r.sounding), 0)
	r.set(smoke, true)
	r.want(siren)
	r.set(smoke, false)
	r.pass(settleFor)
	r.want("to everyone: Smoke has stopped sounding.")
	equal(t, "the alert", r.last(smoke).GetText(), "Smoke was detected: Hall.")
	equal(t, "the number of alerts", len(r.matters.records), 1)
}

func TestAnAlarmOutlastsItsSensorAndHomeAssistant(t *testing.T) {
	for _, lose := range []func(*rig){func(r *rig) { r.put(smoke, nil) }, func(r *rig) { r.link(false) }} {
		r := newRig(t, "")
		r.set(smoke, true)
		lose(r)
		r.pass(20 * time.Minute)
		equal(t, "the number of sirens", len(r.sounding), 1)
		// Someone says "stop".
		r.sounding, r.did = nil, nil
		r.pass(20 * time.Minute)
		r.want()
	}
}

func TestALeakCanBeMadeLifeSafetyAndASensorLeftOut(t *testing.T) {
	r := newRig(t, `"watches": [{"name": "waterLeak", "urgency": "lifeSafety"}, {"name": "smoke", "ignore": ["smoke"]}]`)
	r.degraded = func() []string { return []string{"slow"} }
	r.set(smoke, true)
	r.set(leak, true)
	r.want("siren: Water detected: Den.", "to everyone urgently: Water")
}

func TestTroubleHoldsAllElseAndDropsNothing(t *testing.T) {
	for name, trouble := range map[string]func(r *rig) (mend func()){
		"a stand-by model": func(r *rig) func() {
			r.degraded = func() []string { return []string{"a stand-by model is in use"} }
			return func() { r.degraded = func() []string { return nil } }
		},
		"cannot be stored": func(r *rig) func() {
			must(r.db.Exec("PRAGMA query_only = ON"))
			return func() { must(r.db.Exec("PRAGMA query_only = OFF")) }
		},
		"weighing them failed": func(r *rig) func() {
			r.degraded = func() []string { panic("broken") }
			return func() { r.degraded = func() []string { return nil } }
		},
	} {
		r := newRig(t, `"watches": [{"name": "waterLeak", "routine": "shut-off"}]`)
		mend := trouble(r)
		r.set(leak, true)
		r.pass(time.Hour)
		r.want()
		if !strings.Contains(r.Loss(), name) || r.screens().GetHold() != judgementv1.Hold_HOLD_DEGRADED {
			t.Errorf("the status says %q, want %q in it", r.Loss(), name)
		}
		mend()
		r.pass(4 * time.Minute)
		r.want("run routine.shut-off", "say: Water detected: Den. The routine shut-off has been started.", "to owners urgently: Water")
		equal(t, "the loss", r.Loss(), "")
	}
}

func TestAHushEndsWhenTheSensorIsLostOrTheSmokeComesBack(t *testing.T) {
	for _, then := range []func(*rig){func(r *rig) { r.put(smoke, nil) }, func(r *rig) { r.set(smoke, false); r.putOn(smoke) }} {
		r := newRig(t, "")
		r.set(smoke, true)
		r.sounding = nil
		r.pass(time.Minute)
		r.want(siren, phones)
		then(r)
		r.pass(time.Second)
		r.want(siren)
	}
}

func TestAnAlarmOutlastsARestartAndAnUnreadableRecord(t *testing.T) {
	r := newRig(t, "")
	r.set(smoke, true)
	r.want(siren, phones)
	must(r.db.Exec(`INSERT INTO judgement_records VALUES ('source', 'a', '{'), ('unknown', 'b', '{}')`))
	r.put(smoke, nil)
	r.restart()
	r.pass(time.Minute)
	r.want(siren)
}

func TestWhichSensorsAreHeard(t *testing.T) {
	r := newRig(t, "")
	r.add("radio", "binary_sensor", "gas", "", house.On(true)).Assumed = true
	r.add("zones", "binary_sensor", "carbon_monoxide", "", house.On(true)).Members = []string{garage}
	r.add("all", "binary_sensor", "smoke", "", house.On(true)).Members = []string{smoke}
	r.add("rain-sensor", "binary_sensor", "moisture", "", house.On(true))
	r.add("front-passenger-door", "binary_sensor", "door", "", house.On(false)).Product = "car"
	r.add("rear-left-door", "binary_sensor", "door", "", house.On(true)).Product = "car"
	r.pass(time.Second)
	r.want("siren: Gas", "siren: Carbon monoxide", "to everyone urgently: Gas", "to everyone urgently: Carbon monoxide")
	r.pass(time.Hour)
	equal(t, "the number of alerts", len(r.matters.records), 2)
}
