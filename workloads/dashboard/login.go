package dashboard

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

const (
	sessionCookie = "nova_session"
	// browserCookie outlasts signing out. It signs nobody in, and only spares this browser the
	// lock-outs that others cause.
	browserCookie = "nova_browser"
	// cookieSeconds is the longest that browsers allow. Home decides when a session ends.
	cookieSeconds = 400 * 24 * 60 * 60
)

var (
	errLoginForm = status.Error(codes.InvalidArgument,
		`send {"token": "…"} with what follows #login= in a link, or {"name": "…", "password": "…"}, or {"tailscale": true}`)
	errNotByTailscale = status.Error(codes.Unauthenticated, "Tailscale has not said who this is; sign in another way")
)

// loginOptions tells the page whether Tailscale knows who is there, and the address to put in links.
func (s *server) loginOptions(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, &structpb.Struct{Fields: map[string]*structpb.Value{
		"tailscaleLogin": structpb.NewStringValue(tailscaleLogin(r.Context())),
		"publicUrl":      structpb.NewStringValue(s.publicURL),
	}})
}

func (s *server) login(w http.ResponseWriter, r *http.Request) {
	var form struct {
		Token     string `json:"token"`
		Name      string `json:"name"`
		Password  string `json:"password"`
		Tailscale bool   `json:"tailscale"`
	}
	request := &identityv1.LoginRequest{
		BrowserToken: cookieValue(r, browserCookie), ReplacesSessionToken: cookieValue(r, sessionCookie), Label: describeBrowser(r.UserAgent()),
	}
	var refusal error
	switch err := json.NewDecoder(r.Body).Decode(&form); {
	case err == nil && form.Token != "":
		request.LinkToken = form.Token
	case err == nil && form.Name != "":
		request.Name, request.Password = form.Name, form.Password
	case err == nil && form.Tailscale:
		if request.TailscaleLogin = tailscaleLogin(r.Context()); request.GetTailscaleLogin() == "" {
			refusal = errNotByTailscale
		}
	default:
		refusal = errLoginForm
	}
	if refusal != nil {
		writeError(w, refusal)
		return
	}
	started, err := s.identity.Login(r.Context(), request)
	if err != nil {
		writeError(w, err)
		return
	}
	setCookie(w, r, sessionCookie, started.GetSessionToken(), cookieSeconds)
	if token := started.GetBrowserToken(); token != "" {
		setCookie(w, r, browserCookie, token, cookieSeconds)
	}
	writeJSON(w, http.StatusOK, started.GetSession())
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
	setCookie(w, r, sessionCookie, "", -1)
	w.WriteHeader(http.StatusNoContent)
}

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil || len(cookie.Value) > 256 {
		return ""
	}
	return cookie.Value
}

// setCookie names no path, so a browser takes that of the request as it sent it: PAGE/api/v1. That
// holds under any proxy's prefix, and keeps the cookie from apps on other paths of the host. Only
// routes directly under /api/v1 may call it.
func setCookie(w http.ResponseWriter, r *http.Request, name, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure follows the scheme, since loopback has no TLS.
		Name:     name,
		Value:    value,
		MaxAge:   seconds,
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
		// A client that lies in this header only locks itself out.
		Secure: r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https",
	})
}

// describeBrowser is enough for someone to pick their own out of a list. Browsers name their
// rivals too, so the order matters.
func describeBrowser(agent string) string {
	first := func(fallback string, pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if strings.Contains(agent, pairs[i]) {
				return pairs[i+1]
			}
		}
		return fallback
	}
	return first("A browser", "Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari") +
		first("", "iPhone", " on an iPhone", "iPad", " on an iPad", "Android", " on Android", "Windows", " on Windows", "Mac OS", " on a Mac", "Linux", " on Linux")
}
