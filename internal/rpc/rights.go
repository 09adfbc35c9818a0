package rpc

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/problem"
)

// Owner is the person who set the household up, and who holds the CLI's certificate.
const Owner = "owner"

const visitorKey = "nova-visitor-bin"

// ForVisitor marks outgoing calls as made for someone signed in. Only the dashboard is believed,
// and the command line where it gives up rights to act as a token of the owner's.
func ForVisitor(ctx context.Context, visitor *accessv1.Visitor) context.Context {
	encoded, _ := proto.Marshal(visitor) // Should it fail, the call is a stranger's.
	outgoing, _ := metadata.FromOutgoingContext(ctx)
	outgoing = metadata.Join(outgoing)
	outgoing.Set(visitorKey, string(encoded))
	return metadata.NewOutgoingContext(ctx, outgoing)
}

// Visitor is whoever is signed in behind an incoming call, or nil when nobody is.
func Visitor(ctx context.Context) *accessv1.Visitor {
	caller, told := Caller(ctx).Role, metadata.ValueFromIncomingContext(ctx, visitorKey)
	visitor := &accessv1.Visitor{}
	readable := len(told) == 1 && proto.Unmarshal([]byte(told[0]), visitor) == nil
	switch {
	case caller == pki.CLI && visitor.GetToken() != "":
		return &accessv1.Visitor{Person: Owner, Token: visitor.GetToken(), Rights: visitor.GetRights()}
	case caller == pki.CLI:
		return &accessv1.Visitor{Person: Owner, Rights: accessv1.Role_ROLE_OWNER.Rights()}
	case caller != pki.Dashboard || !readable || visitor.GetPerson() == "" && visitor.GetPanel() == "":
		return nil
	}
	return visitor
}

// Person names the visitor behind an incoming call for the record: "sam", "panel hall",
// "sam at panel hall" or "sam with token Phone". It is empty when nobody is signed in.
func Person(ctx context.Context) string {
	visitor := Visitor(ctx)
	switch person, panel := visitor.GetPerson(), visitor.GetPanel(); {
	case visitor.GetToken() != "":
		return person + " with token " + visitor.GetToken()
	case panel == "":
		return person
	case person == "":
		return "panel " + panel
	default:
		return person + " at panel " + panel
	}
}

// InChat names someone who wrote to a Channel, for the record.
func InChat(person, channel string) string { return person + " in chat " + channel }

// PersonIn is the name of the person in what Person or InChat returned, and empty for a wall panel by itself.
// A voice is not signed in, and does not count.
func PersonIn(principal string) string {
	_, principal = CutVoice(principal)
	name, rest, _ := strings.Cut(principal, " ")
	if rest != "" && !strings.HasPrefix(rest, "at panel ") && !strings.HasPrefix(rest, "with token ") && !strings.HasPrefix(rest, "in chat ") {
		return ""
	}
	return name
}

// May reports whether the visitor behind an incoming call has a right.
func May(ctx context.Context, right accessv1.Right) bool {
	return slices.Contains(Visitor(ctx).GetRights(), right)
}

// Require is May, with an error that says who could.
func Require(ctx context.Context, right accessv1.Right) error { return RequireOf(Visitor(ctx), right) }

// RequireOf is Require, for a visitor who is known already.
func RequireOf(visitor *accessv1.Visitor, right accessv1.Right) error {
	switch {
	case slices.Contains(visitor.GetRights(), right):
		return nil
	case visitor.GetToken() != "":
		return problem.RightMissing.Errorf("this token lacks the right %q; use one that has it", right.Word())
	case right == accessv1.Right_RIGHT_ADMINISTER:
		return problem.RightMissing.Errorf("only an owner may do this, signed in on their own device")
	case visitor.GetPanel() != "":
		return problem.RightMissing.Errorf("on a wall panel this needs an adult's PIN")
	default:
		return problem.RightMissing.Errorf("only an adult may do this")
	}
}

// admitVisitor holds a call from the dashboard to the method's needs and admits options.
func admitVisitor(visitor *accessv1.Visitor, method string) error {
	var needs accessv1.Right
	var admits accessv1.Audience
	name := protoreflect.FullName(strings.ReplaceAll(strings.TrimPrefix(method, "/"), "/", "."))
	if found, err := protoregistry.GlobalFiles.FindDescriptorByName(name); err == nil {
		needs = proto.GetExtension(found.Options(), accessv1.E_Needs).(accessv1.Right)
		admits = proto.GetExtension(found.Options(), accessv1.E_Admits).(accessv1.Audience)
	}
	open := needs == accessv1.Right_RIGHT_UNSPECIFIED
	switch {
	case open && admits == accessv1.Audience_AUDIENCE_UNSPECIFIED:
		return status.Errorf(codes.PermissionDenied, "%s names no right, so the dashboard may not call it", method)
	case open && admits == accessv1.Audience_AUDIENCE_STRANGERS:
		return nil
	case visitor == nil:
		return status.Error(codes.Unauthenticated, "sign in first")
	case admits == accessv1.Audience_AUDIENCE_PEOPLE && (visitor.GetPanel() != "" || visitor.GetToken() != ""):
		return status.Error(codes.PermissionDenied, "neither a wall panel nor a token may do this; sign in on your own device")
	case open:
		return nil
	default:
		return RequireOf(visitor, needs)
	}
}
