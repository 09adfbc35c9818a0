package turn

import (
	"context"
	"errors"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
)

// forgetfulHome ends each stream a minute after its first report.
type forgetfulHome struct {
	presencev1.UnimplementedPresenceServiceServer
	reports chan *presencev1.ReportRequest
}

func (h forgetfulHome) Report(stream presencev1.PresenceService_ReportServer) error {
	report, err := stream.Recv()
	if err != nil {
		return err
	}
	h.reports <- report
	select {
	case <-time.After(time.Minute):
	case <-stream.Context().Done():
	}
	return errors.New("home is restarting")
}

func TestAQuietHouseIsReportedAgainAfterHomeRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		home, listener, server := forgetfulHome{reports: make(chan *presencev1.ReportRequest, 10)}, bufconn.Listen(1<<16), grpc.NewServer()
		presencev1.RegisterPresenceServiceServer(server, home)
		go func() { _ = server.Serve(listener) }()
		defer server.Stop()
		conn, err := grpc.NewClient("passthrough:///home", grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		New(Options{Home: conn}).reportPresence(ctx)
		if got := len(home.reports); got != 2 {
			t.Errorf("got %d reports, want one on each of two streams", got)
		}
	})
}
