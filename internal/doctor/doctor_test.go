package doctor_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	peerv1 "nova.home.arpa/nova/api/proto/nova/peer/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	passed    = doctorv1.Verdict_VERDICT_PASSED
	warning   = doctorv1.Verdict_VERDICT_WARNING
	failed    = doctorv1.Verdict_VERDICT_FAILED
	unchecked = doctorv1.Verdict_VERDICT_UNCHECKED
)

func want(t *testing.T, got *doctor.Check, verdict doctorv1.Verdict, seen string) {
	t.Helper()
	if got.GetVerdict() != verdict || !strings.Contains(got.GetSeen(), seen) || (got.GetRemedy() != "") != (verdict == failed || verdict == warning) {
		t.Errorf("got %v, want %v with %q", got, verdict, seen)
	}
}

// workload answers a greeting as it is told to, and has no checks.
type workload struct {
	grpc.ClientConnInterface
	release  string
	protocol uint32
	ahead    time.Duration
}

func (w workload) Invoke(_ context.Context, _ string, _, response any, _ ...grpc.CallOption) error {
	if w.release == "" {
		return status.Error(codes.Unavailable, `connection error: desc = "transport: Error while dialing: connection refused"`)
	}
	if greeting, greeted := response.(*peerv1.GreetResponse); greeted {
		greeting.Release, greeting.Protocol, greeting.Now = w.release, w.protocol, timestamppb.New(time.Now().Add(w.ahead))
	}
	return nil
}

func TestHalfAReleaseFails(t *testing.T) {
	same := workload{release: "dev", protocol: rpc.Protocol}
	for name, test := range map[string]struct {
		turn    workload
		remote  bool
		verdict doctorv1.Verdict
		seen    string
	}{
		"the same":         {same, false, passed, "Nova dev"},
		"away":             {workload{}, false, failed, "It does not answer (connection refused)."},
		"another release":  {workload{release: "9.0.0", protocol: rpc.Protocol}, false, failed, "Nova 9.0.0, and the doctor is dev"},
		"seen from afar":   {workload{release: "9.0.0", protocol: rpc.Protocol}, true, warning, "Nova 9.0.0"},
		"another protocol": {workload{release: "9.0.0", protocol: 99}, true, failed, "protocol 99 (Nova 9.0.0), and its caller speaks protocol"},
	} {
		t.Run(name, func(t *testing.T) {
			diagnosis := doctor.Diagnose(t.Context(), doctor.Reach{Home: same, Turn: test.turn, Remote: test.remote})
			want(t, diagnosis.GetChecks()[1], test.verdict, test.seen)
			if diagnosis.GetPassed() != (test.verdict != failed) || len(diagnosis.GetChecks()) != len(doctor.IDs)+1 {
				t.Errorf("got %v", diagnosis)
			}
		})
	}
}

func TestAnOperatorOfAnotherReleaseAndTimeIsFound(t *testing.T) {
	operator, _ := doctor.AskOperator(t.Context(), workload{release: "9.0.0", protocol: rpc.Protocol, ahead: -time.Hour})
	found := operator.Differences()
	want(t, found[0], failed, "Nova 9.0.0, and home is dev")
	want(t, found[1], failed, "behind")
}

func TestASlowAnswerIsNoWrongClock(t *testing.T) {
	asked := time.Now()
	answered := asked.Add(time.Minute)
	want(t, doctor.CompareClock("", doctor.Ahead(asked.Add(time.Second), asked, answered)), passed, "within")
	want(t, doctor.CompareClock("", doctor.Ahead(answered.Add(20*time.Second), asked, answered)), warning, "20s ahead of")
	want(t, doctor.CompareClock("", doctor.Ahead(asked.Add(-time.Hour), asked, answered)), failed, "1h0m0s behind")
}

func TestCertificates(t *testing.T) {
	now := time.Now()
	ours, _ := pki.NewAuthority(now.Add(-2 * pki.Lifetime))
	theirs, _ := pki.NewAuthority(now)
	check := func(age time.Duration, spoil func(*pki.Bundle)) *doctor.Check {
		bundle, _ := ours.Issue(pki.Identity{Role: pki.Home}, now.Add(-age))
		spoil(&bundle)
		return doctor.CheckCertificates(map[string]pki.Bundle{"home": bundle}, now, "Restart.")[0]
	}
	whole := func(*pki.Bundle) {}
	want(t, check(pki.Lifetime*2/3, whole), passed, "valid")
	want(t, check(pki.Lifetime*9/10, whole), warning, "should have been renewed")
	want(t, check(pki.Lifetime+time.Hour, whole), failed, "expired")
	want(t, check(-pki.Lifetime, whole), failed, "not valid until")
	want(t, check(0, func(b *pki.Bundle) { b.Key = nil }), failed, "cannot be read")
	want(t, check(0, func(b *pki.Bundle) { b.Authority = theirs.Bundle().Cert }), failed, "does not vouch")
}

func TestThePageIsToldFromWhateverElseAnswers(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/nova/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<title>Nova</title>") })
	routes.HandleFunc("/other/", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<title>Welcome</title>") })
	routes.Handle("/guarded/", http.RedirectHandler("/sign-in", http.StatusFound))
	plain, selfSigned := httptest.NewServer(routes), httptest.NewTLSServer(routes)
	defer plain.Close()
	defer selfSigned.Close()
	check := func(page doctor.Page) *doctor.Check {
		page.Mend = "Look."
		return page.Check(t.Context(), doctor.Ingress.Whole())
	}
	want(t, check(doctor.Page{URL: plain.URL + "/nova"}), passed, "opens")
	want(t, check(doctor.Page{URL: plain.URL + "/other"}), failed, "not with Nova's page")
	want(t, check(doctor.Page{URL: plain.URL + "/guarded"}), unchecked, "302")
	want(t, check(doctor.Page{URL: "https://nova.invalid/nova", Via: selfSigned.Listener.Addr().String()}), warning, "not trusted")
	want(t, check(doctor.Page{URL: selfSigned.URL}), failed, "404")
}

func TestAMessageIsPartedIntoCauseAndRemedy(t *testing.T) {
	for message, parts := range map[string][2]string{
		"it is silent (a; b); check it (twice)": {"It is silent (a; b).", "Check it (twice)."},
		"it is silent (a; b)":                   {"It is silent (a; b).", "Look."},
		"100% \xff; did you mean it?":           {"100% ?.", "Did you mean it?"},
	} {
		if got := doctor.Engines.Whole().Explained(message, "look"); got.GetSeen() != parts[0] || got.GetRemedy() != parts[1] {
			t.Errorf("%q gave %v", message, got)
		}
	}
}
