package task

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is the service with a library's tools. The test plays the model.
type rig struct {
	*Service
	t        *testing.T
	db       *sql.DB
	compiled latest.Value[*config.Compiled]
	halt     func()

	lock       sync.Mutex
	sent, told []string
}

func inRig(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, db: must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))), halt: func() {}}
		defer r.db.Close()
		r.declare(func(*config.Spec) {})
		r.restart(time.Time{})
		defer func() { r.halt() }()
		test(r)
	})
}

func (r *rig) declare(amend func(*config.Spec)) {
	spec := &config.Spec{ToolServers: []v1.ToolServer{{ObjectMeta: metav1.ObjectMeta{Name: "library"}, Spec: v1.ToolServerSpec{Tools: []v1.DeclaredTool{
		{Name: "find", Risk: v1.RiskOrdinary}, {Name: "slow", Risk: v1.RiskOrdinary}, {Name: "shut", Risk: v1.RiskOrdinary}, {Name: "reserve", Risk: v1.RiskSensitive},
	}}}}}
	spec.Household.Spec.Outside = &v1.OutsideSettings{Tasks: &v1.TaskSettings{Askers: v1.AskersEveryone}}
	amend(spec)
	r.compiled.Set(&config.Compiled{Spec: spec, Location: time.UTC})
	synctest.Wait()
}

func (r *rig) restart(restored time.Time) {
	r.halt()
	ctx, cancel := context.WithCancel(r.t.Context())
	service := must(New(ctx, r.db, Deps{
		Compiled: &r.compiled, Tools: library{r}, Restored: restored,
		Send: func(_ context.Context, m message.Message) (message.Receipt, error) {
			r.note(&r.told, fmt.Sprint(m.To.People, m.To.Owners, " ", m.Text))
			return message.Receipt{}, nil
		},
		Announce: func(_ context.Context, a *announcementv1.AnnounceRequest) (*announcementv1.AnnounceResponse, error) {
			r.note(&r.told, a.GetZone()+": "+a.GetText())
			return &announcementv1.AnnounceResponse{}, nil
		},
	}))
	var running sync.WaitGroup
	running.Go(func() { _ = service.Run(ctx) })
	r.Service, r.halt = service, func() {
		cancel()
		running.Wait()
	}
	synctest.Wait()
}

func (r *rig) note(list *[]string, line string) {
	r.lock.Lock()
	defer r.lock.Unlock()
	*list = append(*list, line)
}

type library struct{ *rig }

func (library) ListTools(context.Context, *outsidev1.ListToolsRequest, ...grpc.CallOption) (*outsidev1.ListToolsResponse, error) {
	return &outsidev1.ListToolsResponse{Tools: []*outsidev1.Tool{{Name: "find"}, {Name: "slow"}, {Name: "shut"}, {Name: "reserve"}, {Name: "burn"}}}, nil
}

func (l library) CallTool(ctx context.Context, call *outsidev1.CallToolRequest, _ ...grpc.CallOption) (*outsidev1.CallToolResponse, error) {
	if call.GetName() == "shut" {
		return nil, status.Error(codes.FailedPrecondition, "it is shut")
	}
	if l.note(&l.sent, call.GetName()+call.GetArguments()); call.GetName() == "slow" {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return &outsidev1.CallToolResponse{Text: "on shelf 4"}, nil
}

func (r *rig) start(request string, priority taskv1.Priority) string {
	defer synctest.Wait()
	return must(r.StartTask(r.t.Context(), &taskv1.StartTaskRequest{Request: request, Priority: priority})).GetTask().GetId()
}

// reply completes the prompt that waits, which must have those words.
func (r *rig) reply(toWords, text string) *taskv1.Prompt {
	r.t.Helper()
	prompt := r.prompts.wanted.Now().prompt
	if prompt == nil || !strings.Contains(prompt.GetUser(), toWords) {
		r.t.Fatalf("the prompt is %v, want one with %q", prompt, toWords)
	}
	must(r.prompts.CompletePrompt(r.t.Context(), &taskv1.CompletePromptRequest{Id: prompt.GetId(), Text: text, Engine: "language"}))
	synctest.Wait()
	return prompt
}

func (r *rig) want(id string, state taskv1.State, result string, sent ...string) *taskv1.Task {
	r.t.Helper()
	synctest.Wait()
	task := must(r.find(r.t.Context(), `id = ?`, id))[0].Task
	if task.GetState() != state || !strings.Contains(task.GetResult(), result) || !slices.Equal(r.sent, sent) {
		r.t.Fatalf("got %v after sending %q, want %v with %q after %q", task, r.sent, state, result, sent)
	}
	return task
}

const (
	findIt    = `{"call":"library/find","arguments":{"title":"Emma"}}`
	reserveIt = `{"call":"library/reserve","arguments":{"copy":1,"copy":12345678901234567890}}`
	slowly    = `{"call":"library/slow"}`
)

func TestATaskHasFiveRoundsOfDeclaredToolsAndRepeatsNoCall(t *testing.T) {
	inRig(t, func(r *rig) {
		id := r.start("find Emma", 0)
		if prompt := r.reply("find Emma", findIt); strings.Contains(prompt.GetUser()+prompt.GetSchema(), "burn") {
			r.t.Errorf("an undeclared tool was offered: %v", prompt)
		}
		r.reply("on shelf 4", findIt)
		r.reply("none is made twice", `{"call":"library/burn"}`)
		r.reply("no such tool", `{"call":"library/shut"}`)
		r.reply("it is shut", `{"call":"library/find"}`)
		if prompt := r.reply("No tool can be called", slowly); strings.Contains(prompt.GetSchema(), "call") {
			r.t.Errorf("the last schema is %s", prompt.GetSchema())
		}
		r.want(id, taskv1.State_STATE_FAILED, "five rounds", `find{"title":"Emma"}`, "find{}")
	})
}

func TestASensitiveCallWaitsForItsOwnTapThroughARestart(t *testing.T) {
	inRig(t, func(r *rig) {
		id := r.start("reserve Emma", 0)
		r.reply("Emma", reserveIt)
		r.restart(time.Time{})
		call := r.want(id, taskv1.State_STATE_WAITING, "").GetCalls()[0]
		if len(r.told) != 1 || !strings.HasPrefix(r.told[0], "[] true It wants to use reserve") {
			r.t.Errorf("told %q, want the owners, once", r.told)
		}
		// The approver's name comes from a sign-in, which the specs have.
		if err := r.answer(r.t.Context(), call.GetId(), func(t *record) { t.allow("sam") }); err != nil {
			r.t.Fatal(err)
		}
		sent := `reserve{"copy":12345678901234567890}`
		r.want(id, taskv1.State_STATE_RUNNING, "", sent)
		r.reply("on shelf 4", `{"call":"library/reserve","arguments":{"copy":2}}`)
		if _, err := r.ApproveCall(r.t.Context(), &taskv1.ApproveCallRequest{Id: call.GetId()}); status.Code(err) != codes.NotFound {
			r.t.Errorf("the first tap, again, gave %v", err)
		}
		time.Sleep(tapWindow + reviewEvery)
		r.want(id, taskv1.State_STATE_FAILED, "Nobody approved", sent)

		if count := must(r.Purge(r.t.Context(), "sam", nil)); count != 1 || strings.Contains(r.want(id, taskv1.State_STATE_FAILED, "", sent).String(), "sam") {
			r.t.Errorf("the purge counted %d, or left the name", count)
		}
	})
}

func TestACallThatWasOutAtARestartIsNeverSentAgain(t *testing.T) {
	inRig(t, func(r *rig) {
		id := r.start("take your time", 0)
		r.reply("time", slowly)
		r.restart(time.Time{})
		r.reply("Nobody knows whether it arrived", slowly)
		r.reply("none is made twice", `{"answer":"All done."}`)
		r.want(id, taskv1.State_STATE_DONE, "may or may not have happened", "slow{}")

		id = r.start("find Emma", 0)
		time.Sleep(time.Second)
		r.restart(time.Now())
		r.want(id, taskv1.State_STATE_CANCELLED, "backup", "slow{}")
	})
}

func TestTheHighestPriorityHasTheNextRoundAndCancellingStopsWork(t *testing.T) {
	inRig(t, func(r *rig) {
		first := r.start("first", 0)
		r.start("low", taskv1.Priority_PRIORITY_LOW)
		second := r.start("second", 0)
		r.start("high", taskv1.Priority_PRIORITY_HIGH)
		r.start("third", 0)
		if _, err := r.StartTask(r.t.Context(), &taskv1.StartTaskRequest{Request: "sixth"}); status.Code(err) != codes.ResourceExhausted {
			r.t.Errorf("a sixth gave %v", err)
		}
		r.reply(`"first"`, slowly)
		r.reply(`"high"`, `{"answer":"Yes."}`)
		for _, id := range []string{first, second} {
			must(r.CancelTask(r.t.Context(), &taskv1.CancelTaskRequest{Id: id}))
			r.want(id, taskv1.State_STATE_CANCELLED, "cancelled", "slow{}")
		}
		r.reply(`"third"`, `nonsense`)
		r.reply(`"low"`, `{"answer":"Yes."}`)
		if len(r.working) > 0 {
			r.t.Errorf("work goes on for %v", r.working)
		}
	})
}

func TestAnAgentTakesTheWholeTaskUnlessItCannotBeReached(t *testing.T) {
	inRig(t, func(r *rig) {
		for _, tool := range []string{"find", "shut"} {
			r.declare(func(spec *config.Spec) {
				spec.Household.Spec.Outside.Tasks.Agent = &v1.TaskAgent{ToolServer: "library", Tool: tool, Argument: "prompt"}
			})
			id, result := r.start("Emma", 0), "on shelf 4"
			if tool == "shut" {
				result = "From the model."
				r.reply("Emma", `{"answer":"From the model."}`)
			}
			r.want(id, taskv1.State_STATE_DONE, result, `find{"prompt":"Emma"}`)
		}
	})
}

func TestTheResultGoesToItsAskerAndTheRoomHearsNoneOfIt(t *testing.T) {
	inRig(t, func(r *rig) {
		id := r.start("secret", 0)
		must(r.db.Exec(`UPDATE tasks SET person = 'owner', zone = 'den'`))
		r.reply("secret", `{"answer":"A bicycle."}`)
		r.restart(time.Time{})
		if want := []string{"[owner] false A bicycle.", "den: Owner, your task is done. Ask me for its result."}; !slices.Equal(r.told, want) {
			r.t.Errorf("told %q, want %q", r.told, want)
		}
		if _, err := r.GetTask(r.t.Context(), &taskv1.GetTaskRequest{Id: id}); status.Code(err) != codes.NotFound {
			r.t.Errorf("someone else got %v", err)
		}
		if must(r.Purge(r.t.Context(), "owner", nil)); len(must(r.find(r.t.Context(), `TRUE`))) > 0 {
			r.t.Error("the purge left it")
		}
	})
}

func TestTurningTasksOffEndsThem(t *testing.T) {
	inRig(t, func(r *rig) {
		id := r.start("find Emma", 0)
		r.declare(func(spec *config.Spec) { spec.Household.Spec.Outside = nil })
		r.want(id, taskv1.State_STATE_FAILED, "off until the owner")
		if _, err := r.StartTask(r.t.Context(), &taskv1.StartTaskRequest{Request: "more"}); status.Code(err) != codes.FailedPrecondition {
			r.t.Errorf("starting gave %v", err)
		}
	})
}
