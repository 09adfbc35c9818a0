package activity_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	activityv1 "nova.home.arpa/nova/api/proto/nova/activity/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/activity"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

var on, off = house.On(true), house.On(false)

type rig struct {
	*testing.T
	*activity.Service
	house   latest.Value[*house.House]
	journal *journal.Journal
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t}
		device := func(id, kind, class string, capabilities ...*housev1.Capability) *housev1.Device {
			return &housev1.Device{Id: id, Name: id, Kind: kind, Class: class, Shown: true, Available: true, Capabilities: capabilities}
		}
		toggle := func(name string) *housev1.Capability {
			return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_TOGGLE, Value: off}
		}
		sensed := func() *housev1.Capability {
			return &housev1.Capability{Name: house.Reading, Shape: housev1.Shape_SHAPE_READING, Value: off}
		}
		scene := device("Film", "scene", "", &housev1.Capability{Name: house.Activate, Shape: housev1.Shape_SHAPE_COMMAND})
		scene.Members = []string{"Lamp"}
		r.house.Set(house.New([]*housev1.Zone{{Id: "hall", Name: "Hall"}}, []*housev1.Device{
			device("Lamp", "light", "", toggle(house.Power), &housev1.Capability{Name: house.Brightness, Shape: housev1.Shape_SHAPE_RANGE, Unit: "%", Value: house.Number(0)}),
			device("Blind", "cover", "", toggle(house.Open)), device("Window", "binary_sensor", "window", sensed()), device("Motion", "binary_sensor", "motion", sensed()), scene,
		}, &housev1.Link{Up: true}))
		spec := &config.Spec{People: []v1.Person{{Spec: v1.PersonSpec{DisplayName: "Robin"}}}}
		spec.People[0].Name, spec.Household.Name = "rb", v1.HouseholdName
		var compiled latest.Value[*config.Compiled]
		compiled.Set(config.Compile(spec, nil, config.Learned{}))
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
		r.must(err)
		t.Cleanup(func() { db.Close() })
		r.journal, err = journal.Open(t.Context(), db)
		r.must(err)
		r.Service, err = activity.New(t.Context(), db, activity.Deps{House: &r.house, Compiled: &compiled, Journal: r.journal})
		r.must(err)
		go func() { _ = r.Service.Run(t.Context()) }()
		synctest.Wait()
		test(r)
	})
}

// see changes a device after a wait. Its values are those of its capabilities, in order.
func (r *rig) see(wait time.Duration, id string, cause housev1.Cause, values ...*housev1.Value) {
	time.Sleep(wait)
	now := r.house.Now()
	device := proto.CloneOf(now.Device(id))
	device.Cause, device.Moving = cause, len(values) == 0
	for i, value := range values {
		device.Capabilities[i].Value = value
	}
	r.house.Set(now.Updated([]*housev1.Device{device}, now.Link()))
	synctest.Wait()
}

func (r *rig) ask(request *housev1.ExecuteRequest, id, capability string, value *housev1.Value) {
	time.Sleep(time.Second)
	outcome := &housev1.Outcome{Device: id, Capability: capability, Wanted: value, Verdict: housev1.Verdict_VERDICT_VERIFIED}
	request.RequestId = time.Now().String()
	r.Expect(outcome)
	r.must(r.journal.Write(r.Context(), journal.Entry{
		Request: request, Settled: true, Response: &housev1.ExecuteResponse{AuthorizedAt: timestamppb.Now(), Outcomes: []*housev1.Outcome{outcome}},
	}))
}

// want reads every page, two entries at a time, and compares them oldest first.
func (r *rig) want(device string, want ...string) {
	r.Helper()
	time.Sleep(2 * time.Second)
	var got []string
	for request := (&activityv1.ListActivityRequest{Device: device, PageSize: 2}); ; {
		page, err := r.ListActivity(r.Context(), request)
		r.must(err)
		for _, entry := range page.GetEntries() {
			line := []string{entry.GetBy() + ":"}
			for _, change := range entry.GetChanges() {
				line = append(line, change.GetDeviceName(), change.GetWhat())
			}
			got = append(got, strings.TrimSpace(strings.Join(line, " ")+" "+entry.GetTurn().GetHeard()))
		}
		if request.PageToken = page.GetNextPageToken(); request.GetPageToken() == "" {
			break
		}
	}
	if slices.Reverse(got); !slices.Equal(got, want) {
		r.Errorf("got  %q\nwant %q", got, want)
	}
}

const user, automation, nobody = housev1.Cause_CAUSE_USER, housev1.Cause_CAUSE_AUTOMATION, housev1.Cause_CAUSE_UNSPECIFIED

func touch(principal string) *housev1.ExecuteRequest {
	return &housev1.ExecuteRequest{Principal: principal, Channel: housev1.Channel_CHANNEL_PANEL}
}

func TestOutsideChangesAreToldWithTheirCause(t *testing.T) {
	inRig(t, func(r *rig) {
		r.see(0, "Lamp", automation, on, house.Number(80))
		r.see(0, "Motion", nobody, on)
		r.see(0, "Window", nobody, on)
		r.see(0, "Lamp", user, on, house.Number(40))
		r.want("", "An automation in Home Assistant: Lamp On", "Outside Nova: Window Open", "Through Home Assistant: Lamp Brightness 40%")
		r.want("Window", "Outside Nova: Window Open")
	})
}

func TestNovasOwnChangesAreToldOnce(t *testing.T) {
	inRig(t, func(r *rig) {
		r.ask(touch("rb at panel hall"), "Lamp", house.Brightness, house.Number(40))
		r.see(6*time.Second, "Lamp", user, on, house.Number(40))
		r.ask(touch("panel hall"), "Blind", house.Open, on)
		r.see(time.Second, "Blind", user)
		r.see(40*time.Second, "Blind", nobody, on)
		r.ask(touch("sam with token Phone"), "Film", house.Activate, nil)
		r.see(time.Second, "Lamp", user, off)
		r.want("", "Robin at Hall panel, by touch: Lamp Brightness 40%", "Hall panel, by touch: Blind Open", "Sam, with the token Phone: Film Activate")
	})
}

func TestAHandOnTheSwitchJustAfterNovaIsNotNovas(t *testing.T) {
	inRig(t, func(r *rig) {
		r.ask(touch("rb"), "Lamp", house.Power, on)
		r.see(0, "Lamp", user, on)
		r.see(time.Second, "Lamp", nobody, off)
		r.see(time.Second, "Lamp", nobody, on)
		r.want("Lamp", "Robin, by touch: Lamp On", "Outside Nova: Lamp Off", "Outside Nova: Lamp On")
	})
}

func TestATurnComesWithItsWordsUntilTheyExpire(t *testing.T) {
	inRig(t, func(r *rig) {
		say := func(id, words string, outcomes ...*housev1.Outcome) {
			time.Sleep(time.Second)
			r.must(r.journal.WriteTurn(r.Context(), &turnv1.Turn{Heard: words, Trace: &turnv1.Trace{
				Id: id, StartedAt: timestamppb.Now(), Channel: housev1.Channel_CHANNEL_VOICE, Zone: "hall", Outcomes: outcomes,
			}}))
		}
		say("a", "what time is it")
		r.ask(touch(house.DuckingPrincipal), "Lamp", house.Brightness, house.Number(1))
		say("b", "lamp on", &housev1.Outcome{})
		r.ask(&housev1.ExecuteRequest{TurnId: "b", Channel: housev1.Channel_CHANNEL_VOICE, Zone: "hall"}, "Lamp", house.Power, on)
		r.want("", "Someone, by voice in Hall: what time is it", "Someone, by voice in Hall: Lamp On lamp on")
		time.Sleep(25 * time.Hour)
		r.want("", "Someone, by voice in Hall:", "Someone, by voice in Hall: Lamp On")
	})
}
