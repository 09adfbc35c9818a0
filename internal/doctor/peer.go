package doctor

import (
	"context"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	peerv1 "nova.home.arpa/nova/api/proto/nova/peer/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/version"
)

const (
	greetTimeout    = 10 * time.Second
	operatorTimeout = 15 * time.Second

	finishUpgrade = "Finish the upgrade: on one host, restart nova up; in a cluster, kubectl get pods shows which are not replaced yet."
)

// Examiner serves one workload's checks.
type Examiner struct {
	doctorv1.UnimplementedExaminationServiceServer
	Checks func(context.Context) []*Check
}

// Register adds the service to a server.
func (e Examiner) Register(server *grpc.Server) { doctorv1.RegisterExaminationServiceServer(server, e) }

// Examine implements ExaminationService.
func (e Examiner) Examine(ctx context.Context, _ *doctorv1.ExamineRequest) (*doctorv1.ExamineResponse, error) {
	return &doctorv1.ExamineResponse{Checks: e.Checks(ctx)}, nil
}

// Peer is a workload that is asked for its checks.
type Peer struct {
	Role pki.Role
	Conn grpc.ClientConnInterface
	// Mend says how to bring it back.
	Mend string

	// Trouble is set once it has failed to answer.
	Trouble *Check
	Release string
	// Ahead is how far its clock is surely ahead of this one.
	Ahead time.Duration
}

// Greet learns its release and its time.
func (p *Peer) Greet(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, greetTimeout)
	defer cancel()
	asked := time.Now()
	greeting, err := peerv1.NewPeerServiceClient(p.Conn).Greet(ctx, &peerv1.GreetRequest{})
	switch {
	case err != nil:
		p.fail(err)
	case greeting.GetProtocol() != rpc.Protocol:
		p.Trouble = Workloads.Of(string(p.Role)).Failed("It speaks protocol %d (Nova %s), and its caller speaks protocol %d (Nova %s).",
			greeting.GetProtocol(), greeting.GetRelease(), rpc.Protocol, version.Version).Remedy(finishUpgrade)
	default:
		p.Release, p.Ahead = greeting.GetRelease(), Ahead(greeting.GetNow().AsTime(), asked, time.Now())
	}
}

// Examine runs its checks, unless it is in trouble already.
func (p *Peer) Examine(ctx context.Context, timeout time.Duration) []*Check {
	if p.Trouble != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	found, err := doctorv1.NewExaminationServiceClient(p.Conn).Examine(ctx, &doctorv1.ExamineRequest{})
	if err != nil {
		p.fail(err)
	}
	return found.GetChecks()
}

func (p *Peer) fail(err error) {
	cause := status.Convert(err).Message()
	if status.Code(err) == codes.DeadlineExceeded {
		cause = "it took too long"
	}
	// gRPC wraps a failure to connect as: connection error: desc = "transport: Error while dialing: CAUSE".
	if _, inner, wrapped := strings.Cut(cause, `desc = "transport: `); wrapped {
		cause = strings.TrimPrefix(strings.TrimSuffix(inner, `"`), "Error while dialing: ")
	}
	p.Trouble = Workloads.Of(string(p.Role)).Failed("It does not answer (%s).", cause).Remedy("%s", p.Mend)
}

// AskOperator runs the checks of whatever keeps the manifests: the operator, or nova up itself.
func AskOperator(ctx context.Context, conn grpc.ClientConnInterface) (*Peer, []*Check) {
	operator := &Peer{Role: pki.Operator, Conn: conn, Mend: "See kubectl get pods in the namespace of Nova's release, and the operator's log."}
	operator.Greet(ctx)
	checks := operator.Examine(ctx, operatorTimeout)
	if operator.Trouble != nil {
		checks = Complete([]*Check{operator.Trouble}, "It needs the operator.", Certificates, Driver, RuntimeClass, Ingress)
	}
	return operator, checks
}

// Differences compares an operator that has answered with this workload, which is home.
func (p *Peer) Differences() (checks []*Check) {
	if p.Trouble == nil && p.Release != version.Version {
		checks = append(checks, Workloads.Of(string(p.Role)).Failed("It is Nova %s, and home is %s.", p.Release, version.Version).Remedy(finishUpgrade))
	}
	if p.Ahead.Abs() > noticeableSkew {
		checks = append(checks, CompareClock("the "+string(p.Role), p.Ahead))
	}
	return checks
}
