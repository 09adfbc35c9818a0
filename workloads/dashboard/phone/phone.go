// Package phone serves the routes made for iOS Shortcuts and Tasker. Every answer is words to speak.
package phone

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	routinev1 "nova.home.arpa/nova/api/proto/nova/routine/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/problem"
)

const (
	// timeout leaves Nova the last word, before Tasker's usual 30 seconds are up.
	timeout     = 25 * time.Second
	reportsKept = 256
)

// Deps are the workloads behind the routes.
type Deps struct {
	// SignIn returns a context in which the clients act for the token's holder.
	SignIn   func(ctx context.Context, token string) (context.Context, *identityv1.Session, error)
	House    housev1.HouseServiceClient
	Routines routinev1.RoutineServiceClient
	Turn     turnv1.TurnServiceClient
}

// Phones answers phones.
type Phones struct {
	deps Deps
	// reports are the answers to the last arrivals and departures, by request id.
	reports   *lru.Cache[string, answer]
	reporting sync.Mutex
}

// New returns the routes.
func New(deps Deps) *Phones {
	reports, _ := lru.New[string, answer](reportsKept) // The size is positive.
	return &Phones{deps: deps, reports: reports}
}

type answer struct {
	Speech string `json:"speech"`
	// OK is false when any of what was asked is not known to have happened.
	OK bool `json:"ok"`
}

// request is what a phone asked for, however it wrote it.
type request struct {
	fields map[string]string
	// id is alike for a retry, and differs between tokens, routes and contents.
	id string
}

type route struct {
	// fields are those that it takes. A bare body, or the rest of the path, is the first.
	fields []string
	needs  []accessv1.Right
	serve  func(*Phones, context.Context, request) (answer, error)
}

var (
	control = []accessv1.Right{accessv1.Right_RIGHT_CONTROL}
	routes  = map[string]route{
		"routine": {[]string{"name"}, control, (*Phones).runRoutine},
		"zone": {
			[]string{"zone", "power", "preset", "brightness", "temperature"},
			[]accessv1.Right{accessv1.Right_RIGHT_CONTROL, accessv1.Right_RIGHT_VIEW}, (*Phones).setZone,
		},
		"say":    {[]string{"text", "zone"}, control, (*Phones).say},
		"arrive": {[]string{"person"}, control, (*Phones).arrive},
		"leave":  {[]string{"person"}, control, (*Phones).leave},
	}
)

// refusal is an error in words for the phone's owner.
type refusal struct {
	reason problem.Reason
	speech string
}

func (r refusal) Error() string { return r.speech }

func unclear(format string, args ...any) error {
	return refusal{problem.InvalidArgument, fmt.Sprintf(format, args...)}
}

// Serve answers a request for a route such as "zone/kitchen". A browser's session is never enough.
func (p *Phones) Serve(w http.ResponseWriter, r *http.Request, path string, fromBrowser bool) {
	code, reason := http.StatusOK, ""
	said, err := p.answer(r, path, fromBrowser)
	if err != nil {
		refused := explain(err)
		code, reason, said = refused.reason.HTTP, refused.reason.Name, answer{Speech: refused.speech}
		refused.reason.Label(w.Header(), problem.Wait(err))
	}
	if code == http.StatusMethodNotAllowed {
		w.Header().Set("Allow", http.MethodPost)
	}
	if strings.HasPrefix(r.Header.Get("Accept"), "application/json") {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(struct {
			answer
			Reason string `json:"reason,omitempty"`
		}{said, reason})
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(code)
	_, _ = io.WriteString(w, said.Speech+"\n")
}

func (p *Phones) answer(r *http.Request, path string, fromBrowser bool) (answer, error) {
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	ctx, session, err := p.signIn(ctx, r, fromBrowser)
	if err != nil {
		return answer{}, err
	}
	name, subject, _ := strings.Cut(path, "/")
	name = strings.ToLower(name)
	asked, known := routes[name]
	switch {
	case !known:
		return answer{}, refusal{problem.RouteNotFound, "That address is wrong. It should end in routine, zone, say, arrive or leave."}
	case r.Method != http.MethodPost:
		return answer{}, refusal{problem.MethodNotAllowed, "Nothing was done. Set the shortcut's method to POST."}
	}
	for _, right := range asked.needs {
		if !slices.Contains(session.GetRights(), right) {
			return answer{}, refusal{problem.RightMissing, "This phone's token is not allowed to do that. It needs the rights to view and control."}
		}
	}
	fields, err := readFields(r, asked.fields, subject)
	if err != nil {
		return answer{}, err
	}
	// Maps print in the order of their keys.
	id := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", session.GetId(), name, cmp.Or(fields[requestID], rand.Text()), fields))
	return asked.serve(p, ctx, request{fields, fmt.Sprintf("phone-%x", id[:16])})
}

func (p *Phones) signIn(ctx context.Context, r *http.Request, fromBrowser bool) (context.Context, *identityv1.Session, error) {
	scheme, token, _ := strings.Cut(tidy(r.Header.Get("Authorization")), " ")
	if token = tidy(token); token == "" || !strings.EqualFold(scheme, "Bearer") {
		refused := refusal{problem.Unauthenticated, "This shortcut has no token. Give it a header called Authorization, with the word Bearer and a token from Nova."}
		if fromBrowser {
			refused.reason = problem.PermissionDenied
		}
		return ctx, nil, refused
	}
	ctx, session, err := p.deps.SignIn(ctx, token)
	if err != nil && status.Code(err) != codes.Unauthenticated && problem.Of(err) != problem.RateLimited {
		err = refusal{problem.Unavailable, "Nova is not answering, so nothing was done. Try again in a minute."}
	}
	return ctx, session, err
}

func explain(err error) refusal {
	if refused, worded := errors.AsType[refusal](err); worded {
		return refused
	}
	switch cause := status.Convert(err); cause.Code() {
	case codes.Unauthenticated:
		return refusal{problem.Unauthenticated, "This phone's token is wrong, has expired or was revoked. Make a new one in Nova, under My account."}
	case codes.InvalidArgument, codes.NotFound, codes.FailedPrecondition, codes.PermissionDenied, codes.ResourceExhausted, codes.AlreadyExists:
		return refusal{problem.Of(err), sentence(cause.Message())}
	}
	slog.Warn("a phone's request failed", "cause", err)
	return refusal{problem.Unavailable, "Part of Nova is not answering, so I can't tell whether that was done."}
}

func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(strings.ReplaceAll(clause[size:], "`", ""), ".") + "."
}

// list joins names as they are said.
func list(names []string, conjunction string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " " + conjunction + " " + names[len(names)-1]
}
