package rpc_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

func issue(t *testing.T, authority *pki.Authority, dir, household string, role pki.Role, at time.Time) *pki.Credentials {
	t.Helper()
	bundle, err := authority.Issue(pki.Identity{Household: household, Role: role}, at)
	if err == nil {
		err = pki.WriteBundle(dir, bundle)
	}
	if err != nil {
		t.Fatal(err)
	}
	credentials, err := pki.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return credentials
}

// serve admits turn and the dashboard to Check, and reports the person behind each call.
func serve(t *testing.T, own *pki.Credentials, person *string) string {
	server := rpc.NewServer(own, rpc.Callers{grpc_health_v1.Health_Check_FullMethodName: {pki.Turn, pki.Dashboard}},
		grpc.ChainUnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			*person = rpc.Person(ctx)
			return next(ctx, request)
		}))
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	return listen(t, server)
}

func call(t *testing.T, address string, own *pki.Credentials, server pki.Role) (check, list codes.Code) {
	conn, err := rpc.Dial(address, own, server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	client, ctx := grpc_health_v1.NewHealthClient(conn), rpc.ForVisitor(t.Context(), &accessv1.Visitor{Person: rpc.Owner, Rights: accessv1.Role_ROLE_OWNER.Rights()})
	_, listErr := client.List(ctx, &grpc_health_v1.HealthListRequest{})
	_, checkErr := client.Check(ctx, &grpc_health_v1.HealthCheckRequest{})
	return status.Code(checkErr), status.Code(listErr)
}

func TestOnlyNamedCallersOfTheHouseholdAreAdmitted(t *testing.T) {
	now := time.Now()
	ours, _ := pki.NewAuthority(now)
	theirs, _ := pki.NewAuthority(now)
	var person string
	address := serve(t, issue(t, ours, t.TempDir(), "one", pki.Home, now), &person)
	for name, test := range map[string]struct {
		caller *pki.Credentials
		server pki.Role
		want   codes.Code
		person string
	}{
		"turn, which cannot name a person":   {issue(t, ours, t.TempDir(), "one", pki.Turn, now), pki.Home, codes.OK, ""},
		"the dashboard, with no right named": {issue(t, ours, t.TempDir(), "one", pki.Dashboard, now), pki.Home, codes.PermissionDenied, ""},
		"a role that is not listed":          {issue(t, ours, t.TempDir(), "one", pki.Satellite, now), pki.Home, codes.PermissionDenied, ""},
		"another household":                  {issue(t, ours, t.TempDir(), "two", pki.Turn, now), pki.Home, codes.Unavailable, ""},
		"another authority":                  {issue(t, theirs, t.TempDir(), "one", pki.Turn, now), pki.Home, codes.Unavailable, ""},
		"an expired certificate":             {issue(t, ours, t.TempDir(), "one", pki.Turn, now.Add(-2*pki.Lifetime)), pki.Home, codes.Unavailable, ""},
		"a caller that wanted an engine":     {issue(t, ours, t.TempDir(), "one", pki.Turn, now), pki.Engine, codes.Unavailable, ""},
	} {
		person = ""
		if check, list := call(t, address, test.caller, test.server); check != test.want || list == codes.OK || person != test.person {
			t.Errorf("%s: got %v as %q, and %v for an unlisted method; want %v as %q", name, check, person, list, test.want, test.person)
		}
	}
}

func TestARenewedCertificateIsUsedWithoutARestart(t *testing.T) {
	now, dir := time.Now(), t.TempDir()
	authority, _ := pki.NewAuthority(now)
	address := serve(t, issue(t, authority, dir, "one", pki.Home, now.Add(-2*pki.Lifetime)), new(string))
	caller := issue(t, authority, t.TempDir(), "one", pki.Turn, now)
	before, _ := call(t, address, caller, pki.Home)
	issue(t, authority, dir, "one", pki.Home, now)
	if after, _ := call(t, address, caller, pki.Home); before != codes.Unavailable || after != codes.OK {
		t.Errorf("got %v while expired and %v once renewed", before, after)
	}
}

func TestAPortInUseNamesTheFlag(t *testing.T) {
	first, err := rpc.Listen("127.0.0.1:0", "--listen")
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	if _, err := rpc.Listen(first.Addr().String(), "--listen"); err == nil || !strings.Contains(err.Error(), "choose another address with --listen") {
		t.Errorf("got %v, want the remedy", err)
	}
}
