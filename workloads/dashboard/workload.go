package dashboard

import (
	"cmp"
	"context"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/rpc"
)

var (
	errHomeAway = status.Error(codes.Unavailable,
		"Nova's home service is not answering, so nothing can be read or changed; if this lasts, run `nova status`")
	errTurnAway = status.Error(codes.Unavailable,
		"Nova's turn service is not answering, so talking and typing are off; the controls still work")
	errCameraAway = status.Error(codes.Unavailable,
		"Nova's camera service is not answering, so there is no picture; if this lasts, run `nova status`")
)

// workload is a connection that tells the other end who is signed in and nothing else, and that
// says plainly when the other end is away.
type workload struct {
	conn grpc.ClientConnInterface
	away error
}

func (w workload) Invoke(ctx context.Context, method string, request, response any, options ...grpc.CallOption) error {
	if w.conn == nil {
		return w.away
	}
	var trailer metadata.MD
	err := w.conn.Invoke(outgoing(ctx, visitorOf(ctx).session), method, request, response, append(options, grpc.Trailer(&trailer))...)
	if len(trailer) > 0 {
		// The workload itself answered, and its words are better than ours.
		return err
	}
	return w.explain(err)
}

func (w workload) NewStream(ctx context.Context, stream *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	if w.conn == nil {
		return nil, w.away
	}
	opened, err := w.conn.NewStream(outgoing(ctx, unlent(visitorOf(ctx).session)), stream, method, options...)
	if err != nil {
		return nil, w.explain(err)
	}
	return workloadStream{opened, w}, nil
}

func (w workload) explain(err error) error {
	if code := status.Code(err); code == codes.Unavailable || code == codes.DeadlineExceeded {
		return w.away
	}
	return err
}

type workloadStream struct {
	grpc.ClientStream
	workload workload
}

func (s workloadStream) RecvMsg(message any) error {
	err := s.ClientStream.RecvMsg(message)
	if err == nil || len(s.Trailer()) > 0 {
		return err
	}
	return s.workload.explain(err)
}

// outgoing drops the metadata that grpc-gateway copies from a client's headers.
func outgoing(ctx context.Context, session *identityv1.Session) context.Context {
	ctx = metadata.NewOutgoingContext(ctx, metadata.MD{})
	if session == nil {
		return ctx
	}
	return rpc.ForVisitor(ctx, describe(session))
}

func describe(session *identityv1.Session) *accessv1.Visitor {
	visitor := &accessv1.Visitor{
		Person: cmp.Or(session.GetPerson(), session.GetLentBy().GetPerson()), Panel: session.GetPanel(),
		SessionId: session.GetId(), Rights: session.GetRights(),
	}
	if session.GetWay() == identityv1.Way_WAY_TOKEN {
		visitor.Token = session.GetLabel()
	}
	return visitor
}

// unlent is a session without what a PIN has lent it, which a stream would outlast.
func unlent(session *identityv1.Session) *identityv1.Session {
	if session.GetLentBy() == nil {
		return session
	}
	return &identityv1.Session{Id: session.GetId(), Panel: session.GetPanel(), Rights: accessv1.OrdinaryRights()}
}
