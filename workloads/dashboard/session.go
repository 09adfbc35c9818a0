package dashboard

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/problem"
)

const sessionTimeout = 10 * time.Second

var errStranger = status.Error(codes.Unauthenticated, "sign in first, or send a token from `nova token create` as Authorization: Bearer TOKEN")

var errDemoted = problem.RightsChanged.Errorf("your rights have changed; connect again")

// visitor is whoever is behind a request that passed requireSession.
type visitor struct {
	token   string
	bearer  bool
	session *identityv1.Session
}

type visitorKey struct{}

func visitorOf(ctx context.Context) visitor {
	found, _ := ctx.Value(visitorKey{}).(visitor)
	return found
}

// requireSession asks home each time, so a revoked session is refused at once.
func (s *server) requireSession(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		who := visitor{token: cookieValue(r, sessionCookie)}
		// Any other scheme is for a proxy in front.
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			who = visitor{token: strings.ToValidUTF8(strings.TrimSpace(token), "?"), bearer: true}
		}
		if who.token == "" {
			writeError(w, errStranger)
			return
		}
		ctx, err := s.admit(r.Context(), who, r.Method)
		if err != nil {
			writeError(w, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}

// admit signs a visitor in for one request, which ends with ctx. A caller who is known is held to their
// limits first, so that a refusal costs home nothing.
func (s *server) admit(ctx context.Context, who visitor, method string) (context.Context, error) {
	allowance, known := s.limits.Get(who.token)
	if known {
		if err := allowance.take(ctx, method); err != nil {
			return ctx, err
		}
	}
	asking, cancel := context.WithTimeout(ctx, sessionTimeout)
	defer cancel()
	found, err := s.identity.GetSession(asking, &identityv1.GetSessionRequest{SessionToken: who.token, Bearer: who.bearer})
	if err != nil {
		return ctx, err
	}
	if who.session = found.GetSession(); !known && who.session.GetPanel() == "" {
		err = s.limits.of(who).take(ctx, method)
	}
	return context.WithValue(ctx, visitorKey{}, who), err
}

// watchSession blocks until the visitor's session ends, loses a right or can no longer be vouched for.
func (s *server) watchSession(ctx context.Context) error {
	return s.followSession(ctx, func(*identityv1.Session) error { return nil })
}

// followSession is watchSession, and passes on the session and each change to it.
func (s *server) followSession(ctx context.Context, receive func(*identityv1.Session) error) error {
	who := visitorOf(ctx)
	stream, err := s.identity.WatchSession(ctx, &identityv1.WatchSessionRequest{SessionToken: who.token, Bearer: who.bearer})
	if err != nil {
		return err
	}
	for {
		update, err := stream.Recv()
		if err != nil {
			return err
		}
		if err := receive(update.GetSession()); err != nil {
			return err
		}
		for _, right := range unlent(who.session).GetRights() {
			if !slices.Contains(update.GetSession().GetRights(), right) {
				return errDemoted
			}
		}
	}
}

// session also renews the cookie, which a browser would otherwise drop in the end.
func (s *server) session(w http.ResponseWriter, r *http.Request) {
	who := visitorOf(r.Context())
	if !who.bearer {
		setCookie(w, r, sessionCookie, who.token, cookieSeconds)
	}
	writeJSON(w, http.StatusOK, who.session)
}
