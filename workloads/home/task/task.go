// Package task keeps background tasks, and takes each through its rounds of tool calls. A model only
// proposes a call or an answer, and a task has no way to the house.
package task

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	maxCharacters = 2000
	maxIDLength   = 200
	maxOpenEach   = 5
)

var errNoTask = status.Error(codes.NotFound, "you have no such task")

// Callers says who may use the services. Whatever hears or interprets words cannot approve.
var Callers = rpc.Callers{
	taskv1.TaskService_StartTask_FullMethodName:        {pki.Turn, pki.Dashboard, pki.CLI},
	taskv1.TaskService_ListTasks_FullMethodName:        {pki.Turn, pki.Dashboard, pki.CLI},
	taskv1.TaskService_CancelTask_FullMethodName:       {pki.Turn, pki.Dashboard, pki.CLI},
	taskv1.TaskService_GetTask_FullMethodName:          {pki.Dashboard, pki.CLI},
	taskv1.TaskService_DeleteTask_FullMethodName:       {pki.Dashboard, pki.CLI},
	taskv1.TaskService_ListWaitingCalls_FullMethodName: {pki.Dashboard},
	taskv1.TaskService_ApproveCall_FullMethodName:      {pki.Dashboard},
	taskv1.TaskService_DeclineCall_FullMethodName:      {pki.Dashboard},
	taskv1.PromptService_WatchPrompt_FullMethodName:    {pki.Turn},
	taskv1.PromptService_CompletePrompt_FullMethodName: {pki.Turn},
}

// Deps is what tasks need.
type Deps struct {
	Compiled *latest.Value[*config.Compiled]
	// Tools is nil where the outside workload does not run.
	Tools    outsidev1.ToolServiceClient
	Send     message.Send
	Announce func(context.Context, *announcementv1.AnnounceRequest) (*announcementv1.AnnounceResponse, error)
	// Restored is when home last started from a backup, or zero.
	Restored time.Time
}

// Service implements TaskService and PromptService.
type Service struct {
	taskv1.UnimplementedTaskServiceServer
	deps    Deps
	db      *sql.DB
	prompts prompts
	changed latest.Value[struct{}]
	// troubles holds each ToolServer's trouble, by name.
	troubles sync.Map

	// mu makes reading a task and storing it one step.
	mu sync.Mutex
	// working holds what stops the work on a task, by its id, and thinking names the one that has the model.
	working  map[string]context.CancelFunc
	thinking string
}

// New prepares the table, and settles what the last run left open.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "task", files); err != nil {
		return nil, err
	}
	s := &Service{deps: deps, db: db, working: map[string]context.CancelFunc{}}
	return s, s.resume(ctx)
}

// Register adds the services to a server.
func (s *Service) Register(server *grpc.Server) {
	taskv1.RegisterTaskServiceServer(server, s)
	taskv1.RegisterPromptServiceServer(server, &s.prompts)
}

// askerOf believes turn about who spoke, and nobody else.
func askerOf(ctx context.Context, claimed *taskv1.Asker) *taskv1.Asker {
	if rpc.Caller(ctx).Role == pki.Turn {
		return claimed
	}
	return &taskv1.Asker{Person: rpc.Visitor(ctx).GetPerson()}
}

// settingsOf is nil while tasks are off.
func settingsOf(compiled *config.Compiled) *v1.TaskSettings {
	if compiled == nil || compiled.Spec.Household.Spec.Outside == nil {
		return nil
	}
	return compiled.Spec.Household.Spec.Outside.Tasks
}

// bar says why someone may have no task worked on, if they may not.
func bar(compiled *config.Compiled, person string) string {
	switch settings := settingsOf(compiled); {
	case settings == nil:
		return "background tasks are off until the owner turns them on"
	case settings.Askers.Include(compiled.AskerRole(person)):
		return ""
	case person == "":
		return "a task needs Nova to know who is asking"
	default:
		return "the owner has not opened tasks to you"
	}
}

// StartTask implements TaskService.
func (s *Service) StartTask(ctx context.Context, request *taskv1.StartTaskRequest) (*taskv1.StartTaskResponse, error) {
	asker, text := askerOf(ctx, request.GetAsker()), strings.TrimSpace(request.GetRequest())
	switch barred := bar(s.deps.Compiled.Now(), asker.GetPerson()); {
	case text == "" || utf8.RuneCountInString(text) > maxCharacters:
		return nil, status.Errorf(codes.InvalidArgument, "say what the task is, in at most %d characters", maxCharacters)
	case len(request.GetRequestId()) > maxIDLength:
		return nil, status.Errorf(codes.InvalidArgument, "a request id has at most %d bytes", maxIDLength)
	case taskv1.Priority_name[int32(request.GetPriority())] == "":
		return nil, status.Error(codes.InvalidArgument, "the priority is PRIORITY_LOW, PRIORITY_NORMAL or PRIORITY_HIGH")
	case barred != "":
		return nil, status.Error(codes.FailedPrecondition, barred)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	own, err := s.find(ctx, `person = ?`, asker.GetPerson())
	if err != nil {
		return nil, err
	}
	if first := slices.IndexFunc(own, func(r *record) bool { return r.requestID != "" && r.requestID == request.GetRequestId() }); first >= 0 {
		return &taskv1.StartTaskResponse{Task: own[first].Task}, nil
	}
	if len(slices.DeleteFunc(own, func(r *record) bool { return !r.open() })) >= maxOpenEach {
		return nil, status.Errorf(codes.ResourceExhausted, "you have %d tasks under way; wait for one, or cancel it", maxOpenEach)
	}
	r := &record{person: asker.GetPerson(), zone: asker.GetZone(), requestID: request.GetRequestId(), Task: &taskv1.Task{
		Id: rand.Text(), Request: text, Priority: cmp.Or(request.GetPriority(), taskv1.Priority_PRIORITY_NORMAL),
		State: taskv1.State_STATE_QUEUED, CreatedAt: timestamppb.Now(),
	}}
	return &taskv1.StartTaskResponse{Task: r.Task}, s.save(ctx, r)
}

// ListTasks implements TaskService.
func (s *Service) ListTasks(ctx context.Context, request *taskv1.ListTasksRequest) (*taskv1.ListTasksResponse, error) {
	person := askerOf(ctx, request.GetAsker()).GetPerson()
	own, err := s.find(ctx, `person = ?`, person)
	response := &taskv1.ListTasksResponse{Unavailable: bar(s.deps.Compiled.Now(), person)}
	for _, r := range own {
		response.Tasks = append(response.Tasks, r.Task)
	}
	return response, err
}

func (s *Service) own(ctx context.Context, id string, claimed *taskv1.Asker) (*record, error) {
	found, err := s.find(ctx, `id = ? AND person = ?`, id, askerOf(ctx, claimed).GetPerson())
	if len(found) == 0 {
		return nil, cmp.Or(err, errNoTask)
	}
	return found[0], nil
}

// GetTask implements TaskService.
func (s *Service) GetTask(ctx context.Context, request *taskv1.GetTaskRequest) (*taskv1.GetTaskResponse, error) {
	r, err := s.own(ctx, request.GetId(), nil)
	if err != nil {
		return nil, err
	}
	return &taskv1.GetTaskResponse{Task: r.Task}, nil
}

// CancelTask implements TaskService.
func (s *Service) CancelTask(ctx context.Context, request *taskv1.CancelTaskRequest) (*taskv1.CancelTaskResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.own(ctx, request.GetId(), request.GetAsker())
	if err != nil {
		return nil, err
	}
	if r.open() {
		r.end(taskv1.State_STATE_CANCELLED, "It was cancelled.")
		err = s.save(ctx, r)
	}
	return &taskv1.CancelTaskResponse{Task: r.Task}, err
}

// DeleteTask implements TaskService.
func (s *Service) DeleteTask(ctx context.Context, request *taskv1.DeleteTaskRequest) (*taskv1.DeleteTaskResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.own(ctx, request.GetId(), nil); err != nil {
		return nil, err
	}
	return &taskv1.DeleteTaskResponse{}, s.remove(ctx, request.GetId())
}
