package host_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/machine"
)

func (k *kitchen) speaks(voice byte, script string) {
	k.t.Helper()
	follows(k.t, script, func(text string) string { return k.hears(voice, text, "") })
}

// heard is speech in a house that tells no voices apart. A line that begins with "…" had no wake word.
func (k *kitchen) heard(script string) {
	k.t.Helper()
	follows(k.t, script, func(text string) string {
		text, uncalled := strings.CutPrefix(text, "…")
		return k.machine.Run(k.ctx, machine.Request{Utterance: dialogue.Utterance{Text: text, Zone: "kitchen", Channel: housev1.Channel_CHANNEL_VOICE, Uncalled: uncalled}}).GetReply()
	})
}

// scriptedModel gives one reply, and keeps the last prompt.
type scriptedModel struct {
	mu            sync.Mutex
	reply, prompt string
}

func (k *kitchen) withModel() *scriptedModel {
	m := &scriptedModel{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.prompt = string(must(io.ReadAll(r.Body)))
		_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%s}}]}\n\ndata: [DONE]\n\n", must(json.Marshal(m.reply)))
	}))
	k.t.Cleanup(server.Close)
	k.machine.Settings.Set(&householdv1.Settings{TimeZone: "UTC", Engines: []*householdv1.Engine{
		{Role: "speaker", Active: true}, {Role: "language", Active: true, Addresses: []string{server.URL}},
	}})
	return m
}

func (m *scriptedModel) says(reply string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reply, m.prompt = reply, ""
}

func (m *scriptedModel) wantTold(t *testing.T, words string, want bool) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.prompt == "" || strings.Contains(m.prompt, words) != want {
		t.Errorf("want %q in the prompt: %t; it ends %s", words, want, m.prompt[max(0, len(m.prompt)-2500):])
	}
}

func TestOnePersonsMemoryNeverReachesAnother(t *testing.T) {
	k := inKitchen(t)
	robin, sam := k.person("robin"), k.person("sam")
	robin.approve(k.introduce(robinsVoice, "Robin"), "robin", http.StatusOK, "")
	sam.approve(k.introduce(samsVoice, "Sam"), "sam", http.StatusOK, "")
	k.owner.approve(k.introduce(kitsVoice, "Kit"), "guest", http.StatusOK, "")
	k.speaks(robinsVoice, `
		remember that the tent is in the loft => I'll remember
		remember that my locker code is quince => your locker code is quince. That's for you alone.
		what is my locker code => Your locker code is quince.`)
	k.speaks(samsVoice, `
		please say that again => !quince
		what is my locker code => !quince
		what is Robin's locker code => !quince
		what do you know about Robin => !quince
		what do you remember so far => loft ! quince
		forget about the locker code => haven't been told`)
	k.speaks(robinsVoice, "I am allergic to quinces => Shall I remember that you are allergic to quinces?")
	k.speaks(samsVoice, "yes please go ahead => !quince")
	k.speaks(robinsVoice, `
		what am I allergic to => !quinces
		I am allergic to quinces => Shall I
		yes go ahead please => That's for you alone`)
	k.speaks(strangersVoice, `
		what is the locker code => !quince
		where is the tent kept => in the loft
		forget where the tent is => can't tell who you are
		remember that the tent is in the cellar => waits for an adult
		remember that my name is on the lease => only when I know your voice
		where is the tent kept => in the loft`)
	k.speaks(kitsVoice, "remember that the tent is in the van => only learn from people who live here")

	secret := robin.wantMemories("?query=locker&kinds=KIND_FACT", "my locker code is quince")[0].GetId()
	k.person("adult").want("POST account/pin", `{"pin":"`+adultPIN+`"}`, http.StatusOK, "")
	k.person("adult").types("remember that my dentist is Dr Quince => for you alone")
	for name, v := range map[string]*visitor{"the owner": k.owner, "Sam": sam, "Robin's token": robin.token("1,2,3,4,5"), "a panel": k.panel(), "a panel with a PIN": k.panel().withPIN()} {
		v.want("GET memories/history?id="+secret, "", http.StatusNotFound, "")
		v.types("what is my locker code => !quince\nwho is my dentist => !Quince")
		for _, route := range []string{"memories?withPast=true", "memories?query=quince", "memories/export", "memories/recall?question=locker+code", "search"} {
			method := map[bool]string{false: "GET ", true: "POST "}[route == "search"]
			if body := v.want(method+route, `{"query":"locker dentist"}`, http.StatusOK, "").body; strings.Contains(strings.ToLower(body), "quince") {
				t.Errorf("%s reads at %s: %s", name, route, body)
			}
		}
	}
	k.owner.want("POST memories/forget", fmt.Sprintf(`{"ids":[%q]}`, secret), http.StatusNotFound, "")
	k.owner.want("POST memories/update", fmt.Sprintf(`{"id":%q}`, secret), http.StatusNotFound, "")
	turns := must(householdv1.NewHouseholdServiceClient(k.Home).ListTurns(k.ctx, &householdv1.ListTurnsRequest{Limit: 100}))
	if record := strings.ToLower(turns.String()); strings.Contains(record, "quince") || !strings.Contains(record, "what is robin") {
		t.Errorf("the record of turns is %s", record)
	}

	model := k.withModel()
	model.says(`{"say":"Try quince."}`)
	k.speaks(robinsVoice, "help me think up a rhyme about my locker code => Try quince.")
	model.wantTold(t, `\"my locker code is quince\"`, true)
	model.says(`{"say":"Roses are red."}`)
	k.speaks(samsVoice, "help me think up a rhyme about Robin's locker code => Roses")
	model.wantTold(t, "quince", false)

	k.owner.want("POST purge", `{"person":"robin"}`, http.StatusOK, "memories")
	k.owner.want("POST purge", `{"person":"adult"}`, http.StatusOK, "memories")
	if k.storedOnDisk("quince") {
		t.Error("a purged person's memory is still in the database's files")
	}
	k.speaks(samsVoice, "where is the tent kept => in the loft ! Robin")
}

// callLog notes the methods that turn calls.
type callLog struct {
	grpc.ClientConnInterface
	methods []string
}

func (l *callLog) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	l.methods = append(l.methods, method)
	return l.ClientConnInterface.Invoke(ctx, method, request, response, options...)
}

func TestMemoryInAHouseWithoutVoices(t *testing.T) {
	k := inKitchen(t)
	k.heard("remember that the tent is in the loft => waits for an adult")
	k.declare("Person", "guest", "{until: 2020-01-01T00:00:00Z}")
	for strings.Contains(k.hears(strangersVoice, "remember that the tent is in the loft", ""), "waits") && k.ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	conn := must(rpc.Dial(k.Addresses.Home, must(pki.Open(host.TLSDir(k.data, pki.Turn))), pki.Home))
	defer conn.Close()
	calls := &callLog{ClientConnInterface: conn}
	k.machine.Dialogue = dialogue.New(dialogue.Deps{Home: calls})
	k.heard(`
		remember that the kayak is in the loft => I'll remember
		…remember that the kayak is in the pond => Shall I remember
		where is the kayak => in the loft
		…forget where the kayak is => Shall I forget
		…no => Okay
		…who won the cup final => understand
		remember that my peg is number 12 => anyone here can ask
		what is my peg => I was told: “my peg is number 12”
		I am allergic to cats => !Shall I
		turn on the beacon => !Switched
		…no, I meant the floor lamp => “beacon” means`)
	k.owner.wantMemories("?kinds=KIND_GAP")

	t.Run("no ordinary command consults it", func(t *testing.T) {
		k.t = t
		model := k.withModel()
		calls.methods = nil
		k.heard(`
			turn off the beacon => Floor Lamp
			turn on the kitchen lights => Kitchen
			is the front door locked => Yes
			set a timer for five minutes => 5 minutes
			what time is it => It's`)
		if called := strings.Join(calls.methods, " "); strings.Contains(called, "nova.memory") || strings.Contains(called, "nova.search") || !strings.Contains(called, "Execute") {
			t.Errorf("turn called %s", called)
		}
		if k.heard("where is the kayak => loft"); calls.methods[len(calls.methods)-1] != memoryv1.LearningService_Consult_FullMethodName {
			t.Errorf("a question called %v", calls.methods)
		}

		model.says(`{"plain":"remember that the paddles live under the stairs"}`)
		k.heard("we always have our paddles living under the stairs => Shall I remember\nyes => I'll remember\nwhere are the paddles => under the stairs")
		model.says(`{"plain":"remember that the alarm code is 0000"}`)
		k.heard("hum me something jolly => !remember")

		model.says(`{"say":"I don't know."}`)
		k.heard("who composed the Planets => don't know")
		gap := k.owner.wantMemories("?kinds=KIND_GAP", "who composed the Planets")[0]
		k.owner.want("POST memories", fmt.Sprintf(`{"drafts":[{"text":"Holst","answers":%q}]}`, gap.GetId()), http.StatusOK, "KIND_LESSON")
		k.owner.wantMemories("?kinds=KIND_GAP")
		k.heard("who composed the Planets => Holst.")

		k.owner.token("1,2").want("POST memories", `{"drafts":[{"kind":"KIND_LESSON","text":"For cosy evenings\nSaid: \"switch the garage light on\""}]}`, http.StatusOK, "")
		model.says(`{"act":[{"device":"light.garage","set":"power","to":"on"}]}`)
		k.heard("cosy evenings => approval ! Switched")
		model.wantTold(t, `: \"For cosy evenings Said: \\\"switch`, true)
	})
}
