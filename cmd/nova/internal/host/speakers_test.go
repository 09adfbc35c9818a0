package host_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	auditv1 "nova.home.arpa/nova/api/proto/nova/audit/v1"
	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/duck"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// The voices, which are as unlike as can be.
const (
	robinsVoice byte = iota
	samsVoice
	kitsVoice
	strangersVoice
)

// kitchen is turn's own dialogue against the real home, with only the sound and its model stood in for.
type kitchen struct {
	*household
	recogniser *speakers.Recogniser
	machine    *machine.Machine
	owner      *visitor
}

func inKitchen(t *testing.T) *kitchen {
	home := simhouse.Demo()
	for person, title := range map[string]string{"robin": "Harpsichord lesson", "sam": "Fencing"} {
		home.Entities = append(home.Entities, simhouse.Entity{EntityID: "calendar.diary_" + person[:1], State: "off", Attributes: simhouse.Attributes{
			"friendly_name": "Diary", "planned": []any{map[string]any{"summary": title, "in_days": 1, "days": 2}},
		}})
	}
	h := startAbove(t, home, host.Options{},
		[3]string{"Person", "robin", "{role: adult}"}, [3]string{"Person", "sam", "{role: adult}"},
		[3]string{"Person", "kit", "{role: child, limits: {zones: [bedroom]}, grants: [{name: Garage, capability: power, devices: [light.garage]}]}"},
		[3]string{"Calendar", "first", "{entity: calendar.diary_r, person: robin}"}, [3]string{"Calendar", "second", "{entity: calendar.diary_s, person: sam}"},
		[3]string{"Device", "door", "{entity: lock.front_door, spoken: true}"},
		[3]string{"Routine", "bright", "{steps: [{set: {device: light.garage, capability: power, value: true}}]}"})
	conn := must(rpc.Dial(h.Addresses.Home, must(pki.Open(host.TLSDir(h.data, pki.Turn))), pki.Home))
	settings, view := &latest.Value[*householdv1.Settings]{}, &latest.Value[*house.House]{}
	settings.Set(&householdv1.Settings{TimeZone: "UTC", Engines: []*householdv1.Engine{{Role: "speaker", Active: true}}})
	now := must(housev1.NewHouseServiceClient(conn).GetHouse(h.ctx, &housev1.GetHouseRequest{}))
	view.Set(house.New(now.GetZones(), now.GetDevices(), now.GetLink()))
	k := &kitchen{household: h, owner: h.person("owner"), recogniser: &speakers.Recogniser{Embed: embed, Home: speakerv1.NewRecognitionServiceClient(conn), Settings: settings}}
	k.machine = &machine.Machine{
		Dialogue: dialogue.New(dialogue.Deps{Home: conn, Speakers: k.recogniser}), Media: &duck.Ducker{},
		House: view, Settings: settings, Home: householdv1.NewHouseholdServiceClient(conn),
	}
	ctx, cancel := context.WithCancel(h.ctx)
	var following sync.WaitGroup
	following.Go(func() { k.recogniser.Follow(ctx, func() {}) })
	t.Cleanup(func() {
		cancel()
		following.Wait()
		conn.Close()
	})
	k.awaitRoster(func(roster *speakerv1.Roster) bool { return len(roster.GetNames()) > 0 })
	return k
}

func embed(_ context.Context, pcm []byte) (*enginev1.EmbedResponse, error) {
	vector := make([]float32, strangersVoice+1)
	vector[pcm[0]] = 1
	return &enginev1.EmbedResponse{Vector: vector, Model: "m", SpeechMs: uint32(audio.Duration(pcm, audio.Rate).Milliseconds()), Threshold: 0.8, Margin: 0.05}, nil
}

func (k *kitchen) awaitRoster(wanted func(*speakerv1.Roster) bool) {
	for roster := range k.recogniser.Roster.All(k.ctx) {
		if wanted(roster) {
			return
		}
	}
}

// hears takes 300 ms for each word.
func (k *kitchen) hears(voice byte, text, want string) string {
	k.t.Helper()
	frames := slices.Repeat([][]byte{bytes.Repeat([]byte{voice}, audio.FrameBytes)}, 15*len(strings.Fields(text)))
	heard := k.recogniser.Hear(speakers.Clip{Frames: frames, Source: "shelf"})
	heard.Await(k.ctx, time.Minute)
	reply := k.machine.Run(k.ctx, machine.Request{Teaches: true, Utterance: dialogue.Utterance{Text: text, Zone: "kitchen", Channel: housev1.Channel_CHANNEL_VOICE, Voice: heard}}).GetReply()
	if k.recogniser.Wait(); !strings.Contains(reply, want) {
		k.t.Errorf("%q in voice %d gave %q, want %q", text, voice, reply, want)
	}
	return reply
}

// introduce returns the id of the profile that it begins.
func (k *kitchen) introduce(voice byte, name string) string {
	k.t.Helper()
	k.hears(voice, "I'm "+name, "Hello, "+name+". To learn your voice")
	k.hears(voice, "We walked along the river", "Another sentence")
	k.hears(voice, "Nothing much else happened afterwards", "One more")
	k.hears(voice, "Somebody brought a lemon cake", "once an adult approves it")
	k.awaitRoster((*speakerv1.Roster).GetEnrolled)
	var listed speakerv1.ListProfilesResponse
	must(0, protojson.Unmarshal([]byte(k.owner.want("GET speakers", "", http.StatusOK, "expiresAt").body), &listed))
	return listed.GetProfiles()[len(listed.GetProfiles())-1].GetId()
}

func (v *visitor) approve(id, person string, code int, words string) {
	v.t.Helper()
	v.want("POST speakers/approve", fmt.Sprintf(`{"id":%q,"person":%q}`, id, person), code, words)
}

func TestRobinAndSamEachHearOnlyTheirOwnCalendar(t *testing.T) {
	k := inKitchen(t)
	robin, sam := k.person("robin"), k.person("sam")
	robin.await("GET calendar/events", "Harpsichord", true)
	sam.await("GET calendar/events", "Fencing", true)
	wantCalendar := func(voice byte, text, want string) {
		t.Helper()
		if reply := k.hears(voice, text, want); strings.Contains(reply, "Harpsichord") != (want == "Harpsichord") || strings.Contains(reply, "Fencing") != (want == "Fencing") {
			t.Errorf("voice %d heard %q", voice, reply)
		}
	}
	const asked = "what is on my calendar"
	robins := k.introduce(robinsVoice, "Robin")
	k.hears(robinsVoice, "do you know who I am", "No adult has approved that yet")
	wantCalendar(robinsVoice, asked, "leaves out")
	sam.approve(robins, "robin", http.StatusForbidden, "only Robin or an owner")
	robin.approve(robins, "robin", http.StatusOK, "")
	k.owner.approve(k.introduce(samsVoice, "Sam"), "sam", http.StatusOK, "")

	wantCalendar(samsVoice, asked, "Fencing")
	wantCalendar(strangersVoice, asked, "leaves out")
	wantCalendar(robinsVoice, asked, "Harpsichord")
	wantCalendar(robinsVoice, "please say that again", "Harpsichord")
	wantCalendar(samsVoice, "please say that again", "someone's own calendar")
	k.hears(robinsVoice, "who am I", "too short")
	k.hears(robinsVoice, "We walked along the river", "You sound like Robin.")
	k.hears(samsVoice, "my name is Robin", "You sound like Sam to me")

	impostor := k.introduce(strangersVoice, "Robin")
	wantCalendar(strangersVoice, asked, "leaves out")
	robin.approve(impostor, "robin", http.StatusBadRequest, "has a voice already")
	robin.want("POST speakers/merge", fmt.Sprintf(`{"id":%q,"into":%q}`, impostor, robins), http.StatusBadRequest, "does not sound like")
	sam.want("POST speakers/delete", fmt.Sprintf(`{"id":%q}`, robins), http.StatusForbidden, "only Robin or an owner")
	sam.want("POST speakers/rename", fmt.Sprintf(`{"id":%q,"name":" "}`, impostor), http.StatusBadRequest, "give the voice a name")
	sam.want("POST speakers/delete", fmt.Sprintf(`{"id":%q}`, impostor), http.StatusOK, "")
	k.hears(strangersVoice, "do you know who I am", "I don't recognise your voice")
	wantCalendar(robinsVoice, asked, "Harpsichord")
}

func TestARecognisedVoiceNarrowsAndUnlocksNothing(t *testing.T) {
	k := inKitchen(t)
	k.person("robin").approve(k.introduce(kitsVoice, "Kit"), "kit", http.StatusOK, "")
	k.owner.approve(k.introduce(robinsVoice, "Robin"), "owner", http.StatusOK, "")
	k.hears(kitsVoice, "turn on the garage light", "outside your rooms")
	k.hears(kitsVoice, "turn on the bedroom ceiling light", "on")
	k.owner.want("GET activity", "", http.StatusOK, "Kit, by voice in Kitchen")
	for _, later := range []string{"start the bright routine", "turn on the garage light in one second"} {
		latest := func() []*housev1.Change {
			return must(housev1.NewHouseServiceClient(k.Home).ListChanges(k.ctx, &housev1.ListChangesRequest{Device: "light.garage"})).GetChanges()
		}
		before := len(latest())
		for k.hears(kitsVoice, later, ""); len(latest()) == before && k.ctx.Err() == nil; {
			time.Sleep(20 * time.Millisecond)
		}
		if got := latest()[0].GetOutcome(); got.GetReason() != "it is outside your rooms" {
			t.Errorf("%q gave %v, want a refusal", later, got)
		}
	}
	k.hears(robinsVoice, "turn on the garage light", "Switched on")
	k.hears(robinsVoice, "unlock the front door", "I need approval")
}

func TestAPurgeLeavesOnlyTheManifestsNamingAPerson(t *testing.T) {
	k := inKitchen(t)
	robin := k.person("robin")
	robin.await("GET calendar/events", "Harpsichord", true)
	robin.approve(k.introduce(robinsVoice, "Robin"), "robin", http.StatusOK, "")
	k.hears(robinsVoice, "turn on the garage light", "Switched on")
	k.hears(robinsVoice, "turn off the garage light in ten minutes", "I'll")
	k.hears(robinsVoice, "start the bright routine", "Bright")
	k.hears(robinsVoice, "tell me about marmosets", "")
	k.hears(strangersVoice, "unlock the front door", "I need approval")
	_, id, _ := strings.Cut(robin.want("GET approvals", "", http.StatusOK, "").body, `"id":`)
	robin.want("POST approvals/approve", `{"id":"`+strings.Split(id, `"`)[1]+`"}`, http.StatusOK, "VERIFIED")
	robin.want("POST account/pin", `{"pin":"`+adultPIN+`"}`, http.StatusOK, "")
	robin.want("POST mutes", `{"zone":"hall"}`, http.StatusOK, "")
	phone := robin.token(`"RIGHT_CONTROL"`)
	phone.want("POST phone/arrive", "", http.StatusOK, "")
	phone.set("light.garage", "power", false, "TAPPED", "VERDICT_VERIFIED")
	k.hears(samsVoice, "tell me about pangolins", "")
	k.owner.await("GET routines", "RUN_STATE_RUNNING", false)
	audit := auditv1.NewAuditServiceClient(k.Home)
	before := must(audit.Verify(k.ctx, &auditv1.VerifyRequest{}))
	onDisk := func(text string) bool {
		return slices.ContainsFunc(must(filepath.Glob(filepath.Join(k.data, "nova.db*"))), func(path string) bool {
			return bytes.Contains(bytes.ToLower(must(os.ReadFile(path))), []byte(text))
		})
	}
	if onDisk("lemon cake") {
		t.Error("a sentence that was said only for its sound was stored")
	}
	traces := []string{"voice of robin", "marmosets", "harpsichord", `"vector"`, "argon2id", "robin with token", "i'm robin"}
	for _, trace := range traces {
		if !onDisk(trace) {
			t.Errorf("%q was never stored, so its purge is not tested", trace)
		}
	}

	k.owner.want("POST purge", `{"person":"Robin"}`, http.StatusOK, "Their Calendars (first)")
	for _, trace := range traces {
		if onDisk(trace) {
			t.Errorf("%q is still on disk", trace)
		}
	}
	robin.want("GET house", "", http.StatusUnauthorized, "")
	k.owner.want("GET mutes", "", http.StatusOK, rpc.Purged)

	must(0, os.Remove(filepath.Join(k.manifests, "first.yaml")))
	must(0, os.Remove(filepath.Join(k.manifests, "robin.yaml")))
	// The configuration is stored some time after it is taken up.
	for onDisk("robin") {
		time.Sleep(100 * time.Millisecond)
		k.owner.want("POST purge", `{"person":"robin"}`, http.StatusOK, "")
	}
	if after := must(audit.Verify(k.ctx, &auditv1.VerifyRequest{Head: before.GetHead()})); len(after.GetFaults()) > 0 || after.GetEntries() != before.GetEntries() {
		t.Errorf("the journal was %v, and is %v", before, after)
	}
	if !onDisk("pangolins") {
		t.Error("someone else's words went too")
	}
}
