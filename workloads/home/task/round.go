package task

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	maxRounds = 5
	// maxArguments is as much as an adult can be asked to read before a tap.
	maxArguments = 10_000
)

// think decides a task's next step: to hand it to the agent, to call a tool, or to end.
func (s *Service) think(ctx context.Context, r *record) error {
	compiled := s.deps.Compiled.Now()
	settings := settingsOf(compiled)
	if settings == nil {
		return nil
	}
	if err := s.update(ctx, r.GetId(), func(r *record) { r.State = taskv1.State_STATE_RUNNING }); err != nil {
		return err
	}
	tools := s.offered(ctx, compiled)
	if agent := settings.Agent; agent != nil && len(r.GetCalls()) == 0 && ctx.Err() == nil {
		if at := slices.IndexFunc(tools, func(t tool) bool { return t.server == agent.ToolServer && t.GetName() == agent.Tool }); at >= 0 {
			return s.update(ctx, r.GetId(), func(r *record) {
				r.Worker = tools[at].id()
				r.propose(compiled, tools[at].id(), map[string]any{agent.Argument: r.GetRequest()})
			})
		}
	}
	if len(r.GetCalls()) >= maxRounds {
		tools = nil
	}
	prompt := promptFor(r.Task, tools, compiled.Location)
	prompt.Engine = settings.Engine
	completion := s.prompts.complete(ctx, prompt)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return s.update(ctx, r.GetId(), func(r *record) { r.follow(compiled, completion) })
}

// follow takes from a model's reply no more than the task may do.
func (r *record) follow(compiled *config.Compiled, completion *taskv1.CompletePromptRequest) {
	var reply struct {
		Answer, Call string
		Arguments    map[string]any
	}
	decoder := json.NewDecoder(strings.NewReader(completion.GetText()))
	decoder.UseNumber()
	r.Worker = completion.GetEngine()
	switch err := decoder.Decode(&reply); {
	case completion.GetProblem() != "":
		r.end(taskv1.State_STATE_FAILED, "It could not be worked on: "+completion.GetProblem()+".")
	case err != nil || reply.Call == "" && strings.TrimSpace(reply.Answer) == "":
		r.end(taskv1.State_STATE_FAILED, "The language model's reply made no sense.")
	case reply.Call == "":
		r.end(taskv1.State_STATE_DONE, strings.TrimSpace(reply.Answer))
	case len(r.GetCalls()) >= maxRounds:
		r.end(taskv1.State_STATE_FAILED, "It had no answer after five rounds.")
	default:
		r.propose(compiled, reply.Call, reply.Arguments)
	}
}

// propose spends a round on a call, whether or not that may be sent.
func (r *record) propose(compiled *config.Compiled, id string, arguments map[string]any) {
	call := &taskv1.Call{Id: rand.Text(), Arguments: "{}", State: taskv1.CallState_CALL_STATE_ALLOWED, CreatedAt: timestamppb.Now()}
	call.ToolServer, call.Tool, _ = strings.Cut(id, "/")
	if len(arguments) > 0 {
		// Written afresh, it has no key twice, so what an adult reads is what the server reads.
		call.Arguments = encode(arguments)
	}
	repeats := slices.ContainsFunc(r.GetCalls(), func(c *taskv1.Call) bool {
		return c.GetState() != taskv1.CallState_CALL_STATE_NOT_SENT && c.GetToolServer() == call.GetToolServer() && c.GetTool() == call.GetTool() && c.GetArguments() == call.GetArguments()
	})
	r.Calls = append(r.Calls, call)
	switch {
	case repeats:
		r.settle(taskv1.CallState_CALL_STATE_NOT_SENT, "this call was made before, and none is made twice")
	case len(call.GetArguments()) > maxArguments:
		r.settle(taskv1.CallState_CALL_STATE_NOT_SENT, "its arguments are too long")
	default:
		r.authorise(compiled)
	}
}

// authorise holds the last call to the manifests, and returns its server if it may leave now.
func (r *record) authorise(compiled *config.Compiled) *outsidev1.ToolServer {
	call := r.last()
	server, risk := declared(compiled, call.GetToolServer(), call.GetTool())
	switch {
	case server == nil:
		r.settle(taskv1.CallState_CALL_STATE_NOT_SENT, "the household has declared no such tool")
	case risk != v1.RiskOrdinary && call.GetApprovedBy() == "":
		call.State, r.State, r.untold = taskv1.CallState_CALL_STATE_WAITING, taskv1.State_STATE_WAITING, true
	default:
		return server
	}
	return nil
}

// send stores that the call has left before it leaves.
func (s *Service) send(ctx context.Context, r *record) error {
	var server *outsidev1.ToolServer
	err := s.update(ctx, r.GetId(), func(r *record) {
		if server = r.authorise(s.deps.Compiled.Now()); server != nil {
			r.last().State = taskv1.CallState_CALL_STATE_SENT
		}
	})
	if err != nil || server == nil {
		return err
	}
	response, err := (*outsidev1.CallToolResponse)(nil), errNoOutside
	if s.deps.Tools != nil {
		response, err = s.deps.Tools.CallTool(ctx, &outsidev1.CallToolRequest{Server: server, Name: r.last().GetTool(), Arguments: r.last().GetArguments()})
	}
	if errors.Is(ctx.Err(), context.Canceled) && err != nil {
		return ctx.Err()
	}
	return s.update(ctx, r.GetId(), func(r *record) {
		switch {
		case status.Code(err) == codes.FailedPrecondition:
			r.settle(taskv1.CallState_CALL_STATE_NOT_SENT, clause(err))
		case err != nil:
			r.settle(taskv1.CallState_CALL_STATE_UNKNOWN, clause(err))
		case response.GetFailed():
			r.settle(taskv1.CallState_CALL_STATE_FAILED, response.GetText())
		default:
			r.settle(taskv1.CallState_CALL_STATE_ANSWERED, response.GetText())
		}
	})
}

// settle records what came of the last call. An agent's call is the whole task, unless it never left.
func (r *record) settle(state taskv1.CallState, result string) {
	call := r.last()
	call.State, call.Result = state, result
	switch {
	case r.GetWorker() != call.GetToolServer()+"/"+call.GetTool() || state == taskv1.CallState_CALL_STATE_NOT_SENT:
	case state == taskv1.CallState_CALL_STATE_ANSWERED:
		r.end(taskv1.State_STATE_DONE, cmp.Or(result, "The agent finished, and said nothing."))
	default:
		r.end(taskv1.State_STATE_FAILED, "The agent did not finish: "+strings.TrimSuffix(result, ".")+".")
	}
}
