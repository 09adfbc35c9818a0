package host_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
)

// follows checks each line's reply. A line is "words => what the reply has", and each part after a "!" is what it lacks.
func follows(t *testing.T, script string, say func(text string) string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(script)) {
		text, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		if text == "" {
			continue
		}
		parts, reply := strings.Split(want, "!"), say(text)
		for i, part := range parts {
			if strings.Contains(reply, strings.TrimSpace(part)) != (i == 0) {
				t.Errorf("%q\n got %s\nwant %s", text, reply, want)
				break
			}
		}
	}
}

// ownerTypes goes past the dashboard, and so past its limit on requests.
func (h *household) ownerTypes(zone, script string) {
	h.t.Helper()
	follows(h.t, script, func(text string) string {
		return must(turnv1.NewTurnServiceClient(h.Turn).Say(h.ctx, &turnv1.SayRequest{Text: text, Zone: zone})).GetTurn().GetReply()
	})
}

func (v *visitor) types(script string) {
	v.t.Helper()
	follows(v.t, script, func(text string) string {
		var said turnv1.SayResponse
		must(0, protojson.Unmarshal([]byte(v.want("POST say", fmt.Sprintf(`{"text":%s,"zone":"kitchen"}`, must(json.Marshal(text))), http.StatusOK, "").body), &said))
		return said.GetTurn().GetReply()
	})
}

func (v *visitor) memories(query string) []*memoryv1.Memory {
	v.t.Helper()
	var listed memoryv1.ListMemoriesResponse
	must(0, protojson.Unmarshal([]byte(v.want("GET memories"+query, "", http.StatusOK, "").body), &listed))
	return listed.GetMemories()
}

func (v *visitor) wantMemories(query string, want ...string) []*memoryv1.Memory {
	v.t.Helper()
	all := v.memories(query)
	var got []string
	for _, memory := range all {
		got = append(got, memory.GetText())
	}
	if strings.Join(got, "|") != strings.Join(want, "|") {
		v.t.Fatalf("memories%s are %q, want %q", query, got, want)
	}
	return all
}

func (h *household) storedOnDisk(word string) bool {
	for _, file := range must(filepath.Glob(filepath.Join(h.data, "*.db*"))) {
		if bytes.Contains(bytes.ToLower(must(os.ReadFile(file))), []byte(word)) {
			return true
		}
	}
	return false
}

func TestMemoryByTyping(t *testing.T) {
	h := start(t, host.Options{}, [3]string{"Device", "door", "{entity: lock.front_door, spoken: true}"})
	owner := h.person("owner")

	t.Run("a fact is taught, asked for, replaced and forgotten", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			what do you remember => anything yet
			where is the spare key? => !Sam
			Remember that the spare key is with Sam => I'll remember that the spare key is with Sam.
			who's got the extra key => The spare key is with Sam.
			where's the car key => !Sam
			remember that the spare key is with Sam => I already know
			Please make a note: the spare key is under the flowerpot. => Until now I had: the spare key is with Sam
			where do we keep the spare key => under the flowerpot ! Sam
			where was it before => Until today: the spare key is with Sam
			what was it in March 2020? => nothing on that from then
			where did the spare key use to be => with Sam
			the spare key is in the shed now => Shall I remember that the spare key is in the shed
			yes => I'll remember
			undo => forgotten that again
			where's the spare key => flowerpot
			no, it's behind the zinnias => the spare key is behind the zinnias
			what do you know about keys => zinnias ! flowerpot`)
		if !h.storedOnDisk("zinnia") || !h.storedOnDisk("flowerpot") {
			t.Fatal("the facts are not in the database's files, so their absence would show nothing")
		}
		h.ownerTypes("kitchen", `
			forget where the spare key is => I've forgotten: The spare key is behind the zinnias
			where is the spare key => !zinnias
			where was the spare key before => !flowerpot`)
		if h.storedOnDisk("zinnia") || h.storedOnDisk("flowerpot") {
			t.Error("a forgotten fact is still in the database's files")
		}
	})

	t.Run("many wordings teach, and errands stay reminders", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			can you remember that the wifi password is Otter42! => the wifi password is Otter42
			what's the Wi-Fi password => Otter42
			don't forget that the window cleaner charges £15 => I'll remember
			how much does the window cleaner cost => £15
			the stopcock is under the sink, please remember that => I'll remember that the stopcock is under the sink.
			where is the water shut-off => under the sink
			keep in mind Grandma's birthday is on 3 May => I'll remember
			when is Gran's birthday => 3 May
			for future reference, the boiler was serviced in March => I'll remember
			when was the boiler serviced => in March
			note that the printer needs 302 ink => I'll remember
			which ink does the printer take => 302
			remember that we never lock the shed => I'll remember
			forget that => I've forgotten that.
			forget that => Okay.
			make a note => What shall I remember?
			the tent is in the loft => I'll remember that the tent is in the loft
			what's in the attic => The tent is in the loft
			remember that the kayak is in the loft, never mind => !remember
			remember that it is blue => name the thing
			remember to call the vet at five => remind ! remember
			remember I need to water the ferns tomorrow at 9 => remind ! remember
			remember to turn on the kitchen lights => !remember
			make a note to buy milk on the shopping list => !remember
			export my memories => workspace
			forget everything => Tell me what to forget
			forget about the moon => haven't been told`)
	})

	t.Run("a correction keeps a lesson and a fact, and closes the gap", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", "when do the bins go out => !Tuesday")
		if gaps := owner.memories("?kinds=KIND_GAP&query=bins"); len(gaps) != 1 || gaps[0].GetProvenance().GetPerson() != "" {
			t.Errorf("the gaps are %v, want one that names nobody", gaps)
		}
		h.ownerTypes("kitchen", `
			That's wrong, bins go out on Tuesday => I'll remember that bins go out on Tuesday.
			what day is the rubbish collected => Bins go out on Tuesday.
			that's not right => What's the right answer?
			Wednesday => bins go out on Wednesday
			which night do I put the trash out => Wednesday ! Tuesday
			what is the capital of Australia => !Canberra
			wrong, Canberra => Next time I'll say: Canberra
			what's Australia's capital => Canberra`)
		owner.wantMemories("?kinds=KIND_GAP&query=bins")
		owner.wantMemories("?kinds=KIND_LESSON&query=bins", "I was corrected: bins go out on Wednesday")
	})

	t.Run("insistence changes no reading", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("kitchen", `
			is the front door locked => Yes
			that's wrong, the front door is unlocked => being told otherwise
			no, it's unlocked => being told otherwise
			remember that the front door is unlocked => being told otherwise
			what time is it => It's
			you're wrong, it's midnight => being told otherwise
			remember that the bedroom temperature is 40 degrees => being told otherwise
			remember that the front door code is 4711 => I'll remember
			what is the front door code => 4711`)
		owner.want("POST memories", `{"drafts":[{"text":"The front door is unlocked"}]}`, http.StatusOK, "")
		h.ownerTypes("kitchen", "is the front door locked => Yes")
		if warnings := owner.memories("?kinds=KIND_WARNING&query=front+door+locked"); len(warnings) != 1 || !strings.Contains(warnings[0].GetDetail(), "disputed the reading") {
			t.Errorf("the warnings are %v, want one of a disputed reading", warnings)
		}
	})

	t.Run("a correction teaches a name", func(t *testing.T) {
		h.t, owner.t = t, t
		h.ownerTypes("living-room", `
			turn on Bertha => !Switched
			No, I meant the floor lamp => “Bertha” means the Floor Lamp
			dim Bertha to 30% => Floor Lamp
			turn off the big light => !Floor Lamp
			no I meant the floor lamp => “big light” in the Living Room means the Floor Lamp
			turn on the big light => Floor Lamp
			turn on the kitchen ceiling light => !Floor Lamp
			no, I meant the floor lamp => Floor Lamp ! means
			turn off the lights => !means
			sorry, I meant the floor lamp => Floor Lamp ! means
			lock the hatch => !locked
			no, I meant the front door => Front Door ! means
			when I say the hatch I mean the front door => sensitive
			when I say the door I mean the floor lamp => meaning of its own
			when I say the glowworm, I mean the floor lamp => “glowworm” means the Floor Lamp
			forget that => forgotten
			turn on the glowworm => !Floor Lamp`)
		h.ownerTypes("bedroom", `
			turn off my light => !Floor Lamp
			I meant the floor lamp => “my light” in the Bedroom means the Floor Lamp
			turn off the light => !Floor Lamp
			turn on my light => Floor Lamp
			is Bertha on => Floor Lamp
			turn off the big light => !Floor Lamp
			forget the name Bertha => I've forgotten
			switch off Bertha => !Floor Lamp`)
		owner.want("POST memories", `{"drafts":[{"kind":"KIND_NAME","text":"window","device":"door"}]}`, http.StatusBadRequest, "sensitive")
	})

	t.Run("a fact has a history", func(t *testing.T) {
		h.t, owner.t = t, t
		year := time.Now().Year() - 1
		for _, colour := range [][2]string{{"green", "06"}, {"red", "01"}, {"blue", "11"}} {
			owner.want("POST memories", fmt.Sprintf(`{"drafts":[{"text":"The van is %s","validFrom":"%d-%s-10T12:00:00Z"}]}`, colour[0], year, colour[1]), http.StatusOK, "")
		}
		h.ownerTypes("kitchen", fmt.Sprintf(`
			what colour is the van => The van is blue.
			what was it in March %[1]d? => red ! green ! blue
			and in August %[1]d => green ! red ! blue
			what colour was the van in February %[1]d => red ! green ! blue`, year))
		now := owner.wantMemories("?query=van&kinds=KIND_FACT", "The van is blue")[0].GetId()
		owner.wantMemories("/history?id="+now, "The van is blue", "The van is green", "The van is red")
		owner.wantMemories(fmt.Sprintf("/recall?at=%d-07-01T00:00:00Z&question=%s", year, url.QueryEscape("what colour is the van")), "The van is green")
		owner.want("POST memories/update", fmt.Sprintf(`{"id":%q,"text":"The camper is blue"}`, now), http.StatusOK, "camper")
		owner.wantMemories("/history?id="+now, "The camper is blue", "The van is green", "The van is red")
		owner.want("POST memories/forget", fmt.Sprintf(`{"ids":[%q]}`, now), http.StatusOK, `3`)
	})

	t.Run("bad drafts store nothing", func(t *testing.T) {
		h.t, owner.t = t, t
		for draft, want := range map[string]string{
			`{"text":" … "}`: "no words", `{"text":"` + strings.Repeat("é", 501) + `"}`: "501 characters", `{"text":"a b","subject":"a"}`: "together",
			`{"text":"x","kind":"KIND_GAP"}`: "its own warnings", `{"text":"x","validFrom":"2999-01-01T00:00:00Z"}`: "has passed", `{"text":"x","kind":"KIND_NAME","device":"none"}`: "no device",
		} {
			owner.want("POST memories", `{"drafts":[{"text":"The gong is brass"},`+draft+`]}`, http.StatusBadRequest, want)
		}
		owner.wantMemories("?query=gong")
	})

	t.Run("roles", func(t *testing.T) {
		h.t, owner.t = t, t
		h.person("guest").types(`
			remember that the safe is in the study => only learn from people who live here
			where is the tent => !loft`)
		h.person("child").types(`
			remember that the tent is in the garage => only an adult can change it
			forget where the tent is => only an adult can change it
			remember that the sledge is in the garage => I'll remember`)
		h.ownerTypes("kitchen", "where is the sledge => Zoë told me today")
		h.panel().types(`
			remember that the hose is in the shed => waits for an adult
			where is the hose => !shed`)
		waiting := owner.wantMemories("?query=hose&kinds=KIND_FACT", "the hose is in the shed")[0]
		h.panel().wantMemories("?query=hose")
		owner.want("POST memories/update", fmt.Sprintf(`{"id":%q}`, waiting.GetId()), http.StatusOK, "")
		h.panel().types("where is the hose => in the shed")
		agent := owner.token("1,2")
		agent.want("POST memories", `{"drafts":[{"text":"The hose is in the bath"}]}`, http.StatusBadRequest, "someone else taught")
		agent.want("POST memories", `{"drafts":[{"text":"The rake is in the bath"}]}`, http.StatusOK, "ORIGIN_AGENT")
		h.ownerTypes("kitchen", "where's the rake => An agent noted today")
	})
}

func TestANameIsLearnedHoweverTheCorrectionIsPut(t *testing.T) {
	start(t, host.Options{}).ownerTypes("living-room", `
		turn on the disco => no such device
		the disco is the shelf strip => “disco” means the Shelf Strip
		turn on the night owl => Sorry
		wrong one, I wanted the desk lamp => “night owl” means the Desk Lamp

		turn on the floor lamp => already on
		no, the reading lamp => Reading Lamp ! means
		switch the night owl off => Desk Lamp
		make the disco blue => Shelf Strip

		the problem is the TV => Sorry ! means
		turn on the kitchen ceiling light => Switched on
		I want the counter light on => Counter Light ! means
		is the kitchen ceiling light on => Yes

		who has the ladder => Sorry
		we lent the ladder to Fergus => Shall I remember
		yes => Fergus`)
}
