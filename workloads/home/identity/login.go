package identity

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

const (
	// browserLifetime is as long as a browser keeps a cookie.
	browserLifetime = 400 * 24 * time.Hour
	// maxBrowsers bounds the sessions of one person or panel. The least used make way.
	maxBrowsers = 32
)

var errWrongPassword = status.Error(codes.Unauthenticated, "that name and password do not match")

var errLinkSpent = status.Error(codes.Unauthenticated,
	"this link has been used or has expired; ask an owner for a new one, or run `nova login-link`")

// Login starts a session. A link is spent in the same transaction, so a failure leaves it usable.
func (s *Service) Login(ctx context.Context, request *identityv1.LoginRequest) (*identityv1.LoginResponse, error) {
	h := s.household()
	started, err := s.identify(ctx, h, request)
	if err != nil {
		return nil, err
	}
	response := &identityv1.LoginResponse{SessionToken: rand.Text()}
	err = s.transact(ctx, func(tx *sql.Tx) (err error) {
		if started.way == identityv1.Way_WAY_LINK {
			if err := spendLink(ctx, tx, h, request.GetLinkToken(), &started); err != nil {
				return err
			}
		}
		if err := started.insert(ctx, tx, response.GetSessionToken()); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM identity_sessions WHERE digest = ? OR id IN (SELECT id FROM identity_sessions
			WHERE person = ? AND panel = ? AND way != ? ORDER BY used_at DESC, rowid DESC LIMIT -1 OFFSET ?)`,
			digest(request.GetReplacesSessionToken()), started.person, started.panel, identityv1.Way_WAY_TOKEN, maxBrowsers); err != nil || started.panel != "" {
			return err
		}
		response.BrowserToken, err = rememberBrowser(ctx, tx, started.person, request.GetBrowserToken())
		return err
	})
	if _, refused := status.FromError(err); !refused {
		err = fmt.Errorf("start a session: %w", err)
	}
	if err != nil {
		return nil, err
	}
	s.changed.Set(struct{}{})
	response.Session, err = s.describe(ctx, h, started)
	return response, err
}

// identify checks any proof but a link.
func (s *Service) identify(ctx context.Context, h household, request *identityv1.LoginRequest) (session, error) {
	started := newSession(identityv1.Way_WAY_LINK, request.GetLabel())
	if login := request.GetTailscaleLogin(); login != "" {
		who, known := h.byTailscaleLogin(login)
		if !known {
			return started, status.Errorf(codes.Unauthenticated, "Tailscale knows you as %s; an owner can give that to one Person as their tailscaleLogin", login)
		}
		started.way, started.person, started.login = identityv1.Way_WAY_TAILSCALE, who.name, login
	} else if request.GetName() != "" {
		name, err := s.checkPassword(ctx, h, request)
		started.way, started.person = identityv1.Way_WAY_PASSWORD, name
		return started, err
	}
	return started, nil
}

// checkPassword treats a name that is nobody's just as it does a wrong password.
func (s *Service) checkPassword(ctx context.Context, h household, request *identityv1.LoginRequest) (string, error) {
	if !h.configured {
		return "", errNotConfigured
	}
	typed := fold(request.GetName())
	who, known := h.person(typed)
	if !known {
		who, known = h.only(func(p person) bool { return fold(p.displayName) == typed })
	}
	if !known {
		// It may be a password in the wrong field, so little of it is kept.
		who.name = nobody + hex.EncodeToString(digest(typed)[:3])
	}
	against := counter{person: who.name, kind: password}
	if err := s.db.QueryRowContext(ctx, `SELECT coalesce((SELECT hex(digest) FROM identity_browsers WHERE digest = ? AND person = ?), '')`,
		digest(request.GetBrowserToken()), who.name).Scan(&against.browser); err != nil {
		return "", fmt.Errorf("recognise a browser: %w", err)
	}
	return who.name, s.guess(ctx, against, request.GetPassword(), errWrongPassword)
}

func fold(name string) string { return strings.ToLower(norm.NFKC.String(strings.TrimSpace(name))) }

func spendLink(ctx context.Context, tx *sql.Tx, h household, token string, into *session) error {
	err := tx.QueryRowContext(ctx, `DELETE FROM identity_links WHERE digest = ? AND expires_at > ? RETURNING person, panel`,
		digest(token), time.Now().Unix()).Scan(&into.person, &into.panel)
	if errors.Is(err, sql.ErrNoRows) {
		return errLinkSpent
	}
	if _, known := h.person(into.person); err != nil || known || into.panel != "" {
		return err
	}
	if !h.configured {
		return errNotConfigured
	}
	return errLinkSpent
}

// rememberBrowser returns a token that takes the place of the browser's earlier one.
func rememberBrowser(ctx context.Context, tx *sql.Tx, person, earlier string) (string, error) {
	token, now := rand.Text(), time.Now()
	return token, execAll(ctx, tx, []string{
		`DELETE FROM identity_browsers WHERE digest = :earlier OR digest IN
			(SELECT digest FROM identity_browsers WHERE person = :person ORDER BY expires_at DESC LIMIT -1 OFFSET :most)`,
		`INSERT INTO identity_browsers (digest, person, expires_at) VALUES (:digest, :person, :expiry)`,
		`INSERT OR IGNORE INTO identity_first_sign_ins (person, at) VALUES (:person, :now)`,
	}, sql.Named("earlier", digest(earlier)), sql.Named("digest", digest(token)), sql.Named("person", person),
		sql.Named("most", maxBrowsers), sql.Named("expiry", now.Add(browserLifetime).Unix()), sql.Named("now", now.Unix()))
}

// GetSignIns says whether the household has signed in yet.
func (s *Service) GetSignIns(ctx context.Context, _ *identityv1.GetSignInsRequest) (*identityv1.GetSignInsResponse, error) {
	response := &identityv1.GetSignInsResponse{}
	err := s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM identity_first_sign_ins),
		(SELECT count(*) FROM identity_sessions WHERE expires_at > ? AND panel = '' AND way != ?)`,
		time.Now().Unix(), identityv1.Way_WAY_TOKEN).Scan(&response.Ever, &response.Active)
	if err != nil {
		return nil, fmt.Errorf("count sessions: %w", err)
	}
	return response, nil
}
