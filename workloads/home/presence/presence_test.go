package presence_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/durationpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/presence"
)

// home is the service over real mutual TLS, in memory.
type home struct {
	*presence.Service
	t         *testing.T
	household *pkitest.Household
	listener  *bufconn.Listener
	stop      func()
}

func satellite(name, zone string) v1.Satellite {
	return v1.Satellite{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1.SatelliteSpec{Zone: zone}}
}

func start(t *testing.T, satellites ...v1.Satellite) *home {
	h := &home{t: t, household: pkitest.New(t), listener: bufconn.Listen(1 << 16)}
	h.Service = &presence.Service{House: &latest.Value[*house.House]{}, Compiled: &latest.Value[*config.Compiled]{}}
	h.House.Set(house.New([]*housev1.Zone{
		{Id: "down", Name: "Downstairs"}, {Id: "kitchen", Parent: "down"}, {Id: "hall", Parent: "down"}, {Id: "study"},
	}, nil, nil))
	h.declare(satellites...)
	server := rpc.NewServer(h.household.Credentials(pki.Home, ""), presence.Callers)
	h.Register(server)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = rpc.Serve(ctx, server, h.listener) })
	running.Go(func() { _ = h.Run(ctx) })
	h.stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(h.stop)
	return h
}

func (h *home) declare(satellites ...v1.Satellite) {
	h.Compiled.Set(&config.Compiled{Spec: &config.Spec{Satellites: satellites}})
}

func (h *home) as(role pki.Role, name string) presencev1.PresenceServiceClient {
	conn, err := rpc.Dial("home:7443", h.household.Credentials(role, name), pki.Home,
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return h.listener.DialContext(ctx) }))
	must(h.t, err)
	h.t.Cleanup(func() { conn.Close() })
	return presencev1.NewPresenceServiceClient(conn)
}

// turn opens a stream. Each source is "SATELLITE ZONE STATE MICROPHONE".
func (h *home) turn() (report func(sources ...string), leave func()) {
	ctx, leave := context.WithCancel(h.t.Context())
	stream, err := h.as(pki.Turn, "").Report(ctx)
	must(h.t, err)
	return func(sources ...string) {
		request := &presencev1.ReportRequest{}
		for _, source := range sources {
			words := strings.Fields(source)
			request.Sources = append(request.Sources, &presencev1.Source{
				Satellite: words[0], Zone: words[1], State: presencev1.State(presencev1.State_value["STATE_"+words[2]]),
				Microphone: presencev1.Microphone(presencev1.Microphone_value["MICROPHONE_"+words[3]]),
			})
		}
		must(h.t, stream.Send(request))
	}, leave
}

func (h *home) addMood(mood, zone string, length time.Duration) {
	_, err := h.AddMood(h.t.Context(), &presencev1.AddMoodRequest{Mood: mood, Zone: zone, Duration: durationpb.New(length)})
	must(h.t, err)
}

// want checks what a new watcher is sent first.
func (h *home) want(want ...string) {
	h.t.Helper()
	synctest.Wait()
	stream, err := h.as(pki.CLI, "").Watch(h.t.Context(), &presencev1.WatchRequest{})
	must(h.t, err)
	first, err := stream.Recv()
	must(h.t, err)
	var got []string
	for _, p := range first.GetZones() {
		line := fmt.Sprintf("%s: %s %s %s %s", p.GetZone(), p.GetState(), p.GetMicrophone(), p.GetMood(), p.GetReason())
		got = append(got, strings.Join(strings.Fields(strings.NewReplacer("STATE_", "", "MICROPHONE_UNSPECIFIED", "", "MICROPHONE_", "").Replace(line)), " "))
	}
	if !slices.Equal(got, want) {
		h.t.Fatalf("got %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAZoneShowsTheLiveliestInIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t, satellite("a", "kitchen"), satellite("b", "hall"), satellite("c", "study"))
		report, _ := h.turn()
		report("a kitchen MUTED CLOSED", "b hall IDLE LIVE")
		h.want(": IDLE LIVE", "down: IDLE LIVE", "hall: IDLE LIVE", "kitchen: MUTED CLOSED", "study: ERROR UNCONFIRMED c is not connected")
		report("a kitchen THINKING CLOSED", "b hall NEEDS_YOU UNCONFIRMED", "c study LISTENING LIVE")
		h.want(": LISTENING LIVE", "down: THINKING UNCONFIRMED", "hall: NEEDS_YOU UNCONFIRMED", "kitchen: THINKING CLOSED", "study: LISTENING LIVE")
	})
}

func TestWithoutTurnNothingIsKnownAndALateLossUndoesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t, satellite("c", "study"))
		report, leaveFirst := h.turn()
		report("c study LISTENING LIVE")
		h.want(": LISTENING LIVE", "study: LISTENING LIVE")
		report, leaveSecond := h.turn()
		report("c study IDLE LIVE")
		synctest.Wait()
		leaveFirst()
		h.want(": IDLE LIVE", "study: IDLE LIVE")
		leaveSecond()
		const lost = ": ERROR UNCONFIRMED Nova's turn service is not answering"
		h.want(lost, "study"+lost)
	})
}

func TestTheLatestMoodShowsAndAnEarlierOneComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t)
		report, _ := h.turn()
		report()
		h.addMood("sleepy", "", time.Hour)
		h.addMood("party", "Downstairs", time.Minute)
		h.want(": IDLE sleepy", "down: IDLE party", "hall: IDLE party", "kitchen: IDLE party", "study: IDLE sleepy")
		time.Sleep(time.Minute)
		h.want(": IDLE sleepy", "down: IDLE sleepy", "hall: IDLE sleepy", "kitchen: IDLE sleepy", "study: IDLE sleepy")
		h.addMood("wink", "study", time.Minute)
		_, err := h.EndMood(t.Context(), &presencev1.EndMoodRequest{})
		must(t, err)
		h.want(": IDLE", "study: IDLE wink")
	})
}

func TestAMoodHidesNoStateAndNoMicrophone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t)
		report, _ := h.turn()
		h.addMood("love", "study", time.Hour)
		for _, state := range []string{"MUTED", "ERROR", "NEEDS_YOU", "THINKING", "SPEAKING", "LISTENING"} {
			report("c study " + state + " LIVE")
			h.want(": "+state+" LIVE", "study: "+state+" LIVE")
		}
		report("c study IDLE LIVE")
		h.want(": IDLE LIVE", "study: IDLE LIVE love")
	})
}

func TestABadMoodIsRefusedWithItsCause(t *testing.T) {
	h := start(t)
	for cause, request := range map[string]*presencev1.AddMoodRequest{
		"choose one of happy, love": {Mood: "listening"},
		`no zone "attic"`:           {Mood: "happy", Zone: "attic"},
		"cannot last 0s":            {Mood: "happy", Duration: durationpb.New(0)},
		"cannot last 25h":           {Mood: "happy", Duration: durationpb.New(25 * time.Hour)},
	} {
		if _, err := h.AddMood(t.Context(), request); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a refusal with %q", err, cause)
		}
	}
}

func TestOnlyTurnCanSetTheMicrophonesMark(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := start(t)
		report, _ := h.turn()
		report("c study MUTED CLOSED")
		owner := rpc.ForVisitor(t.Context(), &accessv1.Visitor{Person: "owner", Rights: accessv1.Role_ROLE_OWNER.Rights()})
		for role, name := range map[pki.Role]string{pki.Dashboard: "", pki.CLI: "", pki.Satellite: "c", pki.Engine: "voice"} {
			stream, err := h.as(role, name).Report(owner)
			must(t, err)
			_ = stream.Send(&presencev1.ReportRequest{Sources: []*presencev1.Source{{Zone: "study", Microphone: presencev1.Microphone_MICROPHONE_LIVE}}})
			if _, err := stream.CloseAndRecv(); status.Code(err) != codes.PermissionDenied {
				t.Errorf("%s got %v, want a refusal", role, err)
			}
		}
		h.want(": MUTED CLOSED", "study: MUTED CLOSED")
	})
}
