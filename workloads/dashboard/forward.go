package dashboard

import (
	"context"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/problem"
)

// forwardAuth tells an app's reverse proxy whether to let a request through. The proxy's own
// configuration names the app, so no header can choose an easier one. To send the browser
// elsewhere it answers with the redirect status, because nginx takes only a 401.
func (s *server) forwardAuth(redirect int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), sessionTimeout)
		defer cancel()
		app := strings.ToValidUTF8(r.PathValue("app"), "")
		cookieName := "nova_app_" + app
		checked, err := s.apps.CheckPass(ctx, &identityv1.CheckPassRequest{
			App: app, Cookie: cookieValue(r, cookieName), Path: strings.ToValidUTF8(r.Header.Get("X-Forwarded-Uri"), ""), PageUrl: s.publicURL,
		})
		if err != nil {
			s.refuseApp(w, status.Convert(err))
			return
		}
		header := w.Header()
		if checked.GetPerson() != "" {
			header.Set("Remote-User", checked.GetPerson())
			header.Set("Remote-Name", mime.QEncoding.Encode("utf-8", checked.GetDisplayName()))
			header.Set("Remote-Groups", checked.GetRole().Word())
			return
		}
		address, err := url.Parse(checked.GetAppUrl())
		if err != nil {
			s.refuseApp(w, status.Convert(err))
			return
		}
		http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure follows the app's scheme.
			Name: cookieName, Value: checked.GetCookie(), Path: path.Join("/", address.Path), MaxAge: cookieSeconds,
			// Lax, so that a link to the app from elsewhere opens it signed in.
			HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: address.Scheme == "https",
		})
		header.Set("Location", checked.GetRedirect())
		if redirect == http.StatusUnauthorized {
			problem.Unauthenticated.Label(header, 0)
		}
		w.WriteHeader(redirect)
	}
}

// refuseApp writes plain text, which Traefik and Caddy show to the visitor.
func (s *server) refuseApp(w http.ResponseWriter, refusal *status.Status) {
	reason := problem.PermissionDenied
	switch refusal.Code() {
	case codes.PermissionDenied:
	case codes.FailedPrecondition:
		// nginx shows its own page instead.
		s.complaints.Do(func() { slog.Warn("an app's proxy was refused", "cause", refusal.Message()) })
	default:
		reason = problem.Unavailable
	}
	reason.Label(w.Header(), 0)
	http.Error(w, refusal.Message(), reason.HTTP)
}
