package identity

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// secretsGrace lets passwords survive a manifest that was moved or deleted by mistake.
	secretsGrace  = time.Hour
	sweepInterval = 10 * time.Minute
)

var errNotConfigured = status.Error(codes.Unavailable, "Nova is still reading the household's manifests; try again in a moment")

type person struct {
	name, displayName string
	role              v1.Role
	tailscaleLogin    string
	// until is zero for someone who stays.
	until time.Time
}

func (p person) accessRole() accessv1.Role {
	return accessv1.Role(accessv1.Role_value["ROLE_"+strings.ToUpper(string(p.role))])
}

func (p person) adult() bool { return p.role == v1.RoleAdult || p.role == v1.RoleOwner }

// household is who and what the manifests name, at one moment.
type household struct {
	// people begins with the owner, and leaves out those whose time is up.
	people     []person
	apps       []v1.App
	panels     []v1.Panel
	configured bool
	hasTasks   bool
}

func (s *Service) household() household {
	h := household{people: []person{{name: rpc.Owner, displayName: "Owner", role: v1.RoleOwner}}}
	compiled := s.compiled.Now()
	if compiled == nil {
		return h
	}
	h.apps, h.panels, h.configured = compiled.Spec.Apps, compiled.Spec.Panels, true
	h.hasTasks = compiled.Spec.Household.Spec.Outside != nil && compiled.Spec.Household.Spec.Outside.Tasks != nil
	for _, declared := range compiled.Spec.People {
		spec := declared.Spec
		p := person{
			name: declared.Name, displayName: cmp.Or(spec.DisplayName, titled(declared.Name)),
			role: cmp.Or(spec.Role, v1.RoleGuest), tailscaleLogin: spec.TailscaleLogin,
		}
		switch {
		case p.name == rpc.Owner:
			p.role = v1.RoleOwner
			h.people[0] = p
		case spec.Until == nil:
			h.people = append(h.people, p)
		case spec.Until.After(time.Now()):
			p.until = spec.Until.Time
			h.people = append(h.people, p)
		}
	}
	return h
}

// titled turns "front-hall" into "Front hall".
func titled(name string) string {
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "-", " ")
}

func (h household) person(name string) (person, bool) {
	return h.only(func(p person) bool { return p.name == name })
}

// only finds nobody when several match.
func (h household) only(matches func(person) bool) (person, bool) {
	first := slices.IndexFunc(h.people, matches)
	if first < 0 || slices.ContainsFunc(h.people[first+1:], matches) {
		return person{}, false
	}
	return h.people[first], true
}

func (h household) byTailscaleLogin(login string) (person, bool) {
	return h.only(func(p person) bool { return login != "" && strings.EqualFold(p.tailscaleLogin, login) })
}

func (h household) panelName(panel string) string {
	for _, declared := range h.panels {
		if declared.Name == panel && declared.Spec.DisplayName != "" {
			return declared.Spec.DisplayName
		}
	}
	return titled(panel)
}

// subject is the person that a call is about: the visitor, or for an owner anyone they name.
func (s *Service) subject(ctx context.Context, name string) (person, error) {
	own := rpc.Visitor(ctx).GetPerson()
	if name = cmp.Or(name, own); name != own {
		if err := rpc.Require(ctx, accessv1.Right_RIGHT_ADMINISTER); err != nil {
			return person{}, err
		}
	}
	return s.household().require(name)
}

func (h household) require(name string) (person, error) {
	found, known := h.person(name)
	switch {
	case known:
		return found, nil
	case !h.configured:
		return found, errNotConfigured
	}
	var names []string
	for _, p := range h.people {
		names = append(names, p.name)
	}
	return found, status.Errorf(codes.NotFound, "no Person is named %q, or their time is up; the household has %s", name, strings.Join(names, ", "))
}

// Run forgets what has expired, and whoever has left: a newcomer with the same name inherits nothing.
func (s *Service) Run(ctx context.Context) error {
	for {
		_, reconfigured := s.compiled.Get()
		if err := s.sweep(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "old sign-ins were not forgotten", "error", err)
		}
		select {
		case <-reconfigured:
		case <-time.After(sweepInterval):
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *Service) sweep(ctx context.Context) error {
	h := s.household()
	if !h.configured {
		return nil
	}
	names := []string{""} // A panel's rows have no person.
	for _, p := range h.people {
		names = append(names, p.name)
	}
	present, err := json.Marshal(names)
	if err != nil {
		return err
	}
	const gone = `person NOT IN (SELECT value FROM json_each(:present))`
	now := time.Now()
	return s.transact(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, []string{
			`DELETE FROM identity_links WHERE expires_at <= :now OR ` + gone,
			`DELETE FROM identity_sessions WHERE expires_at <= :now OR ` + gone,
			`DELETE FROM identity_browsers WHERE expires_at <= :now OR ` + gone,
			`DELETE FROM identity_secrets WHERE missing_since <= :overdue`,
			`UPDATE identity_secrets SET missing_since = :now WHERE missing_since IS NULL AND ` + gone,
			`UPDATE identity_secrets SET missing_since = NULL WHERE missing_since IS NOT NULL AND NOT ` + gone,
		}, sql.Named("present", string(present)), sql.Named("now", now.Unix()), sql.Named("overdue", now.Add(-secretsGrace).Unix()))
	})
}
