package eval

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/internal/simhouse"
)

var rewrite = flag.Bool("rewrite", false, "write what happened into the conversations in testdata, for review")

// shownAttributes are those whose changes a conversation records.
var shownAttributes = []string{
	"brightness", "rgb_color", "color_temp_kelvin", "percentage", "current_position", "temperature", "preset_mode",
	"volume_level", "is_volume_muted", "media_track", "media_content_id", "source", "oscillating", "humidity", "effect",
}

// visit is a series of turns in one house.
type visit struct {
	*stage
	t    *testing.T
	home simhouse.Home
	area string
	// drifting are the entities that a planner or a routine changes in its own time.
	drifting []string
}

// newVisit starts Nova on testdata's home of that name, or else on the demo house with no travel times.
// Those called "day" and "family" have the demo's samples too.
func newVisit(t *testing.T, name string) *visit {
	t.Helper()
	home, options := simhouse.Demo(), Options{demo: name == "day" || name == "family"}
	if options.demo {
		home = simhouse.Furnished()
	}
	for i := range home.Entities {
		home.Entities[i].TravelSeconds = 0
	}
	path := filepath.Join("testdata", name+".json")
	_, err := os.Stat(path)
	if err == nil {
		if home, err = simhouse.Load(path); err != nil {
			t.Fatal(err)
		}
	}
	s, err := newStage(t.Context(), home, false, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.close(); err != nil {
			t.Error(err)
		}
	})
	v := &visit{stage: s, t: t, home: home}
	if options.demo {
		// The samples come in their own time, and must be there for startOver to clear them.
		v.awaitReminders(&reminderv1.Selector{Text: "car insurance"})
	}
	return v
}

func (v *visit) startOver() {
	v.t.Helper()
	v.area = ""
	if err := v.arrange(v.t.Context(), v.home, &Case{}); err != nil {
		v.t.Fatal(err)
	}
}

// turn returns the reply, and every change that the words brought about.
func (v *visit) turn(text string) (reply, changes string) {
	v.t.Helper()
	before := asJSON(v.house.States())
	v.witness.take()
	turn, err := v.say(v.t.Context(), &Case{Text: text, Area: v.area}, nil)
	if err == nil {
		err = v.host.Settle(v.t.Context())
	}
	if err != nil {
		v.t.Fatalf("%s: %v", text, err)
	}
	var changed []string
	after := asJSON(v.house.States())
	for _, id := range slices.Sorted(maps.Keys(after)) {
		was, is, detail := before[id], after[id], ""
		if strings.HasPrefix(id, "scene.") || strings.Contains(id, "button.") {
			// Their state is the time of their last use.
			is.State = map[bool]string{true: was.State, false: "used"}[is.State == was.State]
		}
		for _, name := range changedAttributes(was, is) {
			if slices.Contains(shownAttributes, name) && is.Attributes[name] != nil {
				detail += fmt.Sprintf(" %s=%v", name, is.Attributes[name])
			}
		}
		if (is.State != was.State || detail != "") && !slices.Contains(v.drifting, id) {
			changed = append(changed, id+" "+is.State+detail)
		}
	}
	if task := homeTasks(v.witness.take(), v.areaOf); !task.onlyAsks() {
		changed = append(changed, compact(task))
	}
	return turn.GetReply(), strings.Join(changed, ", ")
}

// sound makes a reminder in the area, and waits until it is due.
func (v *visit) sound(text string) {
	v.t.Helper()
	reminders := reminderv1.NewReminderServiceClient(v.host.Home)
	created, err := reminders.CreateReminder(v.t.Context(), &reminderv1.CreateReminderRequest{Text: text, Zone: v.zoneOf(v.area), At: timestamppb.New(time.Now().Add(time.Second))})
	if err != nil {
		v.t.Fatal(err)
	}
	v.awaitReminders(&reminderv1.Selector{Id: created.GetReminder().GetId(), Due: true})
}

func (v *visit) awaitReminders(selector *reminderv1.Selector) {
	v.t.Helper()
	for deadline := time.Now().Add(caseTimeout); ; time.Sleep(statusInterval) {
		found, err := reminderv1.NewReminderServiceClient(v.host.Home).ListReminders(v.t.Context(), &reminderv1.ListRemindersRequest{Selector: selector})
		if len(found.GetReminders()) > 0 {
			return
		}
		if err != nil || time.Now().After(deadline) {
			v.t.Fatalf("no reminder matched %v: %v", selector, err)
		}
	}
}

// fits compares a text with one in which … stands for anything.
func fits(got, want string) bool {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), "…", ".*") + "$").MatchString(got)
}

// TestConversations plays each script in testdata through the real turn and gate. A line starts with:
//
//	=  a new conversation, in the house as it was at first
//	@  the area spoken in from here on
//	!  an entity and the state that it takes by itself
//	~  the entities that change in their own time from here on, and are not compared
//	*  a reminder that sounds now
//	>  what is said
//	<  the reply
//	+  all that changed; without this line, nothing may
func TestConversations(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("testdata has no conversations")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		t.Run(name, func(t *testing.T) {
			script, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			happened := newVisit(t, name).follow(path, strings.Split(string(script), "\n"))
			if *rewrite {
				if err := os.WriteFile(path, []byte(strings.Join(happened, "\n")), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// follow plays a script, and returns it with what really happened.
func (v *visit) follow(path string, lines []string) (happened []string) {
	for i := 0; i < len(lines); i++ {
		happened = append(happened, lines[i])
		switch sign, text, _ := strings.Cut(lines[i], " "); sign {
		case "=":
			v.startOver()
		case "@":
			v.area = text
		case "!":
			id, state, _ := strings.Cut(text, " ")
			v.house.Set(id, state, nil)
			if err := v.host.Settle(v.t.Context()); err != nil {
				v.t.Fatal(err)
			}
		case "~":
			v.drifting = strings.Fields(text)
		case "*":
			v.sound(text)
		case ">":
			reply, changes := v.turn(text)
			for _, part := range [][2]string{{"< ", reply}, {"+ ", changes}} {
				got, want := part[1], ""
				if i+1 < len(lines) && strings.HasPrefix(lines[i+1], part[0]) {
					i++
					want = strings.TrimPrefix(lines[i], part[0])
				}
				if fits(got, want) {
					got = want
				} else if !*rewrite {
					v.t.Errorf("%s:%d: %s\n got %s%s\nwant %s%s", path, i+1, text, part[0], got, part[0], want)
				}
				if got != "" {
					happened = append(happened, part[0]+got)
				}
			}
		}
	}
	return happened
}

// In each row of the manual's tables, a room is followed by what is said there and what Nova answers.
func TestTheManualsExamplesGetTheirReplies(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/what-to-say.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\| ([A-Za-z ]*|↳) ?\| "(.+)" \| (.+) \|$`).FindAllStringSubmatch(string(manual), -1)
	if quoted := strings.Count(string(manual), ` | "`); len(rows) == 0 || len(rows) != quoted {
		t.Fatalf("read %d examples of %d", len(rows), quoted)
	}
	v := newVisit(t, "day")
	for _, row := range rows {
		if room := strings.TrimSpace(row[1]); room != "↳" {
			v.startOver()
			v.area = room
		}
		if reply, _ := v.turn(row[2]); !fits(reply, row[3]) {
			t.Errorf("%s\n got %s\nwant %s", row[2], reply, row[3])
		}
	}
}
