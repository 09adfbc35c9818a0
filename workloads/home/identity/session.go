package identity

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// idleLifetime counts from the last use, so a panel on the wall stays signed in.
	idleLifetime = 90 * 24 * time.Hour
	// renewInterval keeps a synced write out of all but one request a day.
	renewInterval = 24 * time.Hour
)

var (
	errSignedOut = status.Error(codes.Unauthenticated, "this browser is not signed in")
	errNoToken   = status.Error(codes.Unauthenticated, "this token is unknown, expired or revoked; make another with `nova token create`")
)

// session is a row of identity_sessions. It holds no rights: those are worked out at each use.
type session struct {
	id, person, panel, label, login string
	way                             identityv1.Way
	scope                           int64
	startedAt, usedAt, expiresAt    int64
}

func newSession(way identityv1.Way, label string) session {
	now := time.Now()
	return session{
		id: strings.ToLower(rand.Text()[:12]), way: way, label: label,
		startedAt: now.Unix(), usedAt: now.Unix(), expiresAt: now.Add(idleLifetime).Unix(),
	}
}

const sessionColumns = `id, person, panel, label, login, way, scope, started_at, used_at, expires_at`

func (r *session) fields() []any {
	return []any{&r.id, &r.person, &r.panel, &r.label, &r.login, &r.way, &r.scope, &r.startedAt, &r.usedAt, &r.expiresAt}
}

func (r *session) insert(ctx context.Context, tx *sql.Tx, token string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO identity_sessions (`+sessionColumns+`, digest) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		append(r.fields(), digest(token))...)
	return err
}

// sessions returns the unexpired sessions that meet a condition, the newest first.
func (s *Service) sessions(ctx context.Context, condition string, args ...any) ([]session, error) {
	found, err := collect(ctx, s.db, (*session).fields,
		`SELECT `+sessionColumns+` FROM identity_sessions WHERE `+condition+` AND expires_at > ? ORDER BY rowid DESC`,
		append(args, time.Now().Unix())...)
	if err != nil {
		return nil, fmt.Errorf("read sessions: %w", err)
	}
	return found, nil
}

// use finds one session and renews it.
func (s *Service) use(ctx context.Context, condition string, args ...any) (session, error) {
	found, err := s.sessions(ctx, condition, args...)
	if err != nil {
		return session{}, err
	}
	if len(found) == 0 {
		return session{}, errSignedOut
	}
	used, now := found[0], time.Now()
	if now.Sub(time.Unix(used.usedAt, 0)) >= renewInterval {
		if used.way != identityv1.Way_WAY_TOKEN {
			used.expiresAt = now.Add(idleLifetime).Unix()
		}
		// A full disk must not lock the household out.
		if _, err := s.db.ExecContext(ctx, `UPDATE identity_sessions SET used_at = ?, expires_at = ? WHERE id = ?`, now.Unix(), used.expiresAt, used.id); err != nil {
			slog.WarnContext(ctx, "a session was not renewed", "error", err)
		}
	}
	return used, nil
}

// holder is the person whose session it is, while the manifests still let them have it.
func (h household) holder(of session) (person, error) {
	who, known := h.person(of.person)
	if of.way == identityv1.Way_WAY_TAILSCALE {
		who, known = h.byTailscaleLogin(of.login)
	}
	switch {
	case !known && !h.configured:
		return who, errNotConfigured
	case !known || who.name != of.person || of.way == identityv1.Way_WAY_TOKEN && who.role == v1.RoleGuest:
		return who, errSignedOut
	default:
		return who, nil
	}
}

// scoped leaves out the rights that a token was not given.
func (r *session) scoped(rights []accessv1.Right) []accessv1.Right {
	return slices.DeleteFunc(rights, func(right accessv1.Right) bool {
		return r.way == identityv1.Way_WAY_TOKEN && r.scope&(1<<right) == 0
	})
}

func (s *Service) describe(ctx context.Context, h household, of session) (*identityv1.Session, error) {
	described := &identityv1.Session{
		Id: of.id, Person: of.person, Panel: of.panel, Way: of.way, Label: of.label, StartedAt: timestamppb.New(time.Unix(of.startedAt, 0)),
		HasTasks: h.hasTasks,
	}
	if of.panel != "" {
		described.DisplayName = h.panelName(of.panel)
		return described, s.describeLoan(ctx, h, described)
	}
	who, err := h.holder(of)
	if err != nil {
		return nil, err
	}
	described.DisplayName, described.Role, described.Rights = who.displayName, who.accessRole(), of.scoped(who.accessRole().Rights())
	described.HasApps = slices.ContainsFunc(h.apps, who.mayOpen)
	hash, err := s.secret(ctx, who.name, password)
	described.HasPassword = hash != ""
	return described, err
}

// present describes the session that a secret belongs to, and says when time alone may change that.
func (s *Service) present(ctx context.Context, token string, bearer bool) (*identityv1.Session, time.Time, error) {
	h := s.household()
	var described *identityv1.Session
	used, err := s.use(ctx, `digest = ? AND (way = ?) = ?`, digest(token), identityv1.Way_WAY_TOKEN, bearer)
	if err == nil {
		described, err = s.describe(ctx, h, used)
	}
	if bearer && status.Code(err) == codes.Unauthenticated {
		err = errNoToken
	}
	moments := []time.Time{time.Now().Add(renewInterval), time.Unix(used.expiresAt, 0)}
	if until := described.GetLentUntil(); until != nil {
		moments = append(moments, until.AsTime())
	}
	for _, p := range h.people {
		if !p.until.IsZero() {
			moments = append(moments, p.until)
		}
	}
	return described, slices.MinFunc(moments, time.Time.Compare), err
}

// GetSession says whose session this is.
func (s *Service) GetSession(ctx context.Context, request *identityv1.GetSessionRequest) (*identityv1.GetSessionResponse, error) {
	found, _, err := s.present(ctx, request.GetSessionToken(), request.GetBearer())
	if err != nil {
		return nil, err
	}
	return &identityv1.GetSessionResponse{Session: found}, nil
}

// WatchSession sends the session and its changes, keeps it alive, and fails when it ends.
func (s *Service) WatchSession(request *identityv1.WatchSessionRequest, stream grpc.ServerStreamingServer[identityv1.WatchSessionResponse]) error {
	ctx := stream.Context()
	var sent *identityv1.Session
	for {
		_, changed := s.changed.Get()
		_, reconfigured := s.compiled.Get()
		found, next, err := s.present(ctx, request.GetSessionToken(), request.GetBearer())
		if err == nil && !proto.Equal(found, sent) {
			sent, err = found, stream.Send(&identityv1.WatchSessionResponse{Session: found})
		}
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-reconfigured:
		case <-time.After(time.Until(next)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Logout ends the calling session.
func (s *Service) Logout(ctx context.Context, _ *identityv1.LogoutRequest) (*identityv1.LogoutResponse, error) {
	visitor := rpc.Visitor(ctx)
	if visitor.GetPanel() != "" && rpc.May(ctx, accessv1.Right_RIGHT_CONFIGURE) {
		return &identityv1.LogoutResponse{}, s.unpair(ctx, visitor.GetSessionId(), visitor.GetPanel())
	}
	return &identityv1.LogoutResponse{}, s.end(ctx, visitor.GetSessionId())
}

func (s *Service) end(ctx context.Context, id string) error {
	defer s.changed.Set(struct{}{})
	if _, err := s.db.ExecContext(ctx, `DELETE FROM identity_sessions WHERE id = ?`, id); err != nil {
		return fmt.Errorf("end a session: %w", err)
	}
	return nil
}

// RevokeAll ends every session, token and link of a person.
func (s *Service) RevokeAll(ctx context.Context, request *identityv1.RevokeAllRequest) (*identityv1.RevokeAllResponse, error) {
	who, err := s.subject(ctx, request.GetPerson())
	if err != nil {
		return nil, err
	}
	defer s.changed.Set(struct{}{})
	s.endLoansOf(who.name)
	response := &identityv1.RevokeAllResponse{}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM identity_sessions WHERE person = ? AND expires_at > ?`,
			who.name, time.Now().Unix()).Scan(&response.Sessions); err != nil {
			return err
		}
		return execAll(ctx, tx, []string{`DELETE FROM identity_links WHERE person = ?`, `DELETE FROM identity_sessions WHERE person = ?`}, who.name)
	})
	if err != nil {
		return nil, fmt.Errorf("end the sessions of %s: %w", who.name, err)
	}
	return response, nil
}
