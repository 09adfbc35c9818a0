package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	ticketParameter = "nova-ticket"
	ticketLifetime  = time.Minute
	maxTickets      = 256
	maxPathBytes    = 4096
)

var errNoCookie = status.Error(codes.PermissionDenied,
	"the browser came back without this app's cookie; allow cookies, and have the proxy pass on Nova's Set-Cookie header")

// ticket carries a sign-in from Nova's origin to an app's, where Nova's own cookie never goes.
type ticket struct {
	token, session, app, state, returnTo string
	until                                time.Time
}

// OpenApp sends the ticket to the app's own address and no other, where its proxy intercepts it.
func (s *Service) OpenApp(ctx context.Context, request *identityv1.OpenAppRequest) (*identityv1.OpenAppResponse, error) {
	h := s.household()
	app, appErr := h.guardedApp(request.GetApp())
	who, personErr := h.require(rpc.Visitor(ctx).GetPerson())
	if err := cmp.Or(appErr, personErr); err != nil {
		return nil, err
	}
	if !who.mayOpen(app) {
		return nil, notFor(who, app)
	}
	if len(request.GetState()) != len(stateOf("")) {
		return nil, status.Errorf(codes.InvalidArgument, "this address is cut short; open %s again", appName(app))
	}
	issued := ticket{
		token: rand.Text(), session: rpc.Visitor(ctx).GetSessionId(), app: app.Name, state: request.GetState(),
		returnTo: within(app, request.GetPath()), until: time.Now().Add(ticketLifetime),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tickets = append(s.tickets[max(0, len(s.tickets)+1-maxTickets):], issued)
	return &identityv1.OpenAppResponse{Url: entrance(app).String() + "?" + ticketParameter + "=" + issued.token}, nil
}

// entrance ends in a slash, so that a proxy does not redirect before it asks.
func entrance(app v1.App) *url.URL {
	parsed, err := url.Parse(strings.TrimSuffix(app.Spec.URL, "/") + "/")
	if err != nil {
		return &url.URL{} // The schema admits no such address.
	}
	return parsed
}

// within is the address of a path in the app, or the app's own for a path outside it.
func within(app v1.App, wanted string) string {
	address := entrance(app)
	parsed, err := url.ParseRequestURI(wanted)
	if err == nil && len(wanted) <= maxPathBytes && strings.HasPrefix(path.Clean(parsed.Path)+"/", address.Path) && !parsed.Query().Has(ticketParameter) {
		address.Path, address.RawPath, address.RawQuery = parsed.Path, parsed.RawPath, parsed.RawQuery
	}
	return address.String()
}

func stateOf(cookie string) string { return hex.EncodeToString(digest(cookie)[:16]) }

// CheckPass says who holds a pass. It sends a browser that has none to Nova's page, with a random
// cookie by which to know it again, and gives it a pass when it comes back with a ticket.
func (s *Service) CheckPass(ctx context.Context, request *identityv1.CheckPassRequest) (*identityv1.CheckPassResponse, error) {
	h := s.household()
	app, err := h.guardedApp(request.GetApp())
	if err == nil {
		err = checkApart(app, request.GetPageUrl())
	}
	if err != nil {
		return nil, err
	}
	cookie, response := request.GetCookie(), &identityv1.CheckPassResponse{AppUrl: app.Spec.URL}
	if asked, err := url.ParseRequestURI(request.GetPath()); err == nil && asked.Query().Has(ticketParameter) {
		if cookie == "" {
			return nil, errNoCookie
		}
		response.Redirect, response.Cookie, err = s.redeem(ctx, app, asked.Query().Get(ticketParameter), cookie)
		return response, err
	}
	who, err := s.passHolder(ctx, h, app, cookie)
	switch {
	case errors.Is(err, errSignedOut):
		response.Cookie = cmp.Or(cookie, rand.Text())
		response.Redirect = fmt.Sprintf("%s/#/apps/%s/%s/%s",
			strings.TrimSuffix(request.GetPageUrl(), "/"), app.Name, stateOf(response.GetCookie()), url.PathEscape(request.GetPath()))
	case err != nil:
		return nil, err
	case !who.mayOpen(app):
		return nil, notFor(who, app)
	default:
		response.Person, response.DisplayName, response.Role = who.name, who.displayName, who.accessRole()
	}
	return response, nil
}

func (s *Service) passHolder(ctx context.Context, h household, app v1.App, pass string) (person, error) {
	used, err := s.use(ctx, `id = (SELECT session FROM identity_passes WHERE digest = ? AND app = ?)`, digest(pass), app.Name)
	if err != nil {
		return person{}, err
	}
	return h.holder(used)
}

// redeem answers a ticket that is spent, stale or another browser's by starting again.
func (s *Service) redeem(ctx context.Context, app v1.App, token, cookie string) (redirect, newCookie string, err error) {
	var spent ticket
	s.mu.Lock()
	if i := slices.IndexFunc(s.tickets, func(t ticket) bool { return t.token == token }); i >= 0 {
		spent, s.tickets[i].until = s.tickets[i], time.Time{}
	}
	s.mu.Unlock()
	if spent.app != app.Name || spent.state != stateOf(cookie) || time.Now().After(spent.until) {
		return entrance(app).String(), cookie, nil
	}
	pass := rand.Text()
	if _, err := s.db.ExecContext(ctx, `INSERT OR REPLACE INTO identity_passes (digest, session, app) SELECT ?, id, ? FROM identity_sessions WHERE id = ?`,
		digest(pass), app.Name, spent.session); err != nil {
		return "", "", fmt.Errorf("store a pass for %s: %w", app.Name, err)
	}
	return spent.returnTo, pass, nil
}

// checkApart refuses an app that a browser would not keep apart from Nova.
func checkApart(app v1.App, pageURL string) error {
	page, err := url.Parse(pageURL)
	switch address := entrance(app); {
	case err != nil || page.Host == "":
		return status.Error(codes.FailedPrecondition, "Nova does not know where to send browsers to sign in; start it with --public-url")
	case !strings.EqualFold(address.Hostname(), page.Hostname()):
		return nil
	case address.Scheme != page.Scheme || address.Port() != page.Port():
		return status.Errorf(codes.FailedPrecondition,
			"App %s is on another port of Nova's host name, where browsers would send it Nova's cookie; give it a host name of its own", app.Name)
	case !app.Spec.TrustOnSameHost:
		return status.Errorf(codes.FailedPrecondition,
			"App %s is under Nova's host name, where its scripts could control the house; give it a host name of its own, or set spec.trustOnSameHost", app.Name)
	default:
		return nil
	}
}
