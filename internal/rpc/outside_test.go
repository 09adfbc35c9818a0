package rpc_test

import (
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

func TestACallWithOutsideTextMayOnlyReadOrGoToTheGate(t *testing.T) {
	passes := map[string]bool{
		"/nova.house.v1.HouseService/Execute": true, "/nova.timer.v1.TimerService/ListTimers": true, "/nova.memory.v1.MemoryService/Recall": true,
		"/nova.timer.v1.TimerService/StartTimer": false, "/nova.timer.v1.TimerService/DelayCommand": false, "/nova.reminder.v1.ReminderService/CreateReminder": false,
		"/nova.memory.v1.MemoryService/CreateMemories": false, "/nova.task.v1.TaskService/StartTask": false, "/nova.announcement.v1.AnnouncementService/Announce": false,
	}
	callers := rpc.Callers{}
	for method := range passes {
		callers[method] = []pki.Role{pki.Turn}
	}
	authority, _ := pki.NewAuthority(time.Now())
	server := rpc.NewServer(issue(t, authority, t.TempDir(), "one", pki.Home, time.Now()), callers,
		grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error { return stream.SendMsg(&emptypb.Empty{}) }))
	listener, err := rpc.Listen("127.0.0.1:0", "--listen")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(listener) //nolint:errcheck // It ends at Stop.
	defer server.Stop()
	conn, err := rpc.Dial(listener.Addr().String(), issue(t, authority, t.TempDir(), "one", pki.Turn, time.Now()), pki.Home)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for method, want := range passes {
		plain := conn.Invoke(t.Context(), method, &emptypb.Empty{}, &emptypb.Empty{})
		marked := conn.Invoke(rpc.WithOutsideText(t.Context()), method, &emptypb.Empty{}, &emptypb.Empty{})
		if plain != nil || want && marked != nil || !want && status.Code(marked) != codes.FailedPrecondition {
			t.Errorf("%s gave %v, and marked %v", method, plain, marked)
		}
	}
}
