package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

const (
	cookieName = "nova_session"
	// cookieSeconds is the longest that browsers allow. Home decides when a session ends.
	cookieSeconds  = 400 * 24 * 60 * 60
	sessionTimeout = 10 * time.Second
)

var errStranger = status.Error(codes.Unauthenticated, "sign in first: run `nova login-link` and open the link")

var errDemoted = status.Error(codes.Aborted, "your rights have changed; connect again")

// visitor is whoever is behind a request that passed requireSession.
type visitor struct {
	token   string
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
		cookie, err := r.Cookie(cookieName)
		if err != nil {
			writeError(w, errStranger)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), sessionTimeout)
		found, err := s.identity.GetSession(ctx, &identityv1.GetSessionRequest{SessionToken: cookie.Value})
		cancel()
		if err != nil {
			writeError(w, err)
			return
		}
		who := visitor{token: cookie.Value, session: found.GetSession()}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitorKey{}, who)))
	})
}

// watchSession blocks until the visitor's session ends, loses a right or can no longer be vouched for.
func (s *server) watchSession(ctx context.Context) error {
	return s.followSession(ctx, func(*identityv1.Session) error { return nil })
}

// followSession is watchSession, and passes on the session and each change to it.
func (s *server) followSession(ctx context.Context, receive func(*identityv1.Session) error) error {
	who := visitorOf(ctx)
	stream, err := s.identity.WatchSession(ctx, &identityv1.WatchSessionRequest{SessionToken: who.token})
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

func (s *server) login(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Token string `json:"token"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Token == "" {
		writeError(w, status.Error(codes.InvalidArgument, `send {"token": "…"}, with what follows #login= in the link`))
		return
	}
	started, err := s.identity.Login(r.Context(), &identityv1.LoginRequest{LinkToken: request.Token})
	if err != nil {
		writeError(w, err)
		return
	}
	setCookie(w, r, started.GetSessionToken(), cookieSeconds)
	writeJSON(w, http.StatusOK, started.GetSession())
}

func (s *server) session(w http.ResponseWriter, r *http.Request) {
	who := visitorOf(r.Context())
	setCookie(w, r, who.token, cookieSeconds)
	writeJSON(w, http.StatusOK, who.session)
}

func (s *server) logout(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Everywhere bool `json:"everywhere"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&request)
	switch ctx := r.Context(); {
	case err != nil && !errors.Is(err, io.EOF):
		err = status.Error(codes.InvalidArgument, `send no body, or {"everywhere": true}`)
	case request.Everywhere:
		_, err = s.identity.RevokeAll(ctx, &identityv1.RevokeAllRequest{})
	default:
		_, err = s.identity.Logout(ctx, &identityv1.LogoutRequest{})
	}
	if err != nil {
		writeError(w, err)
		return
	}
	setCookie(w, r, "", -1)
	w.WriteHeader(http.StatusNoContent)
}

func setCookie(w http.ResponseWriter, r *http.Request, token string, seconds int) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure follows the scheme, since loopback has no TLS.
		Name:     cookieName,
		Value:    token,
		Path:     "/",
		MaxAge:   seconds,
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
		// A client that lies in this header only locks itself out.
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
