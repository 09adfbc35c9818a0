package identity

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

func (p person) mayOpen(app v1.App) bool {
	roles, people := app.Spec.Roles, app.Spec.People
	if len(roles)+len(people) == 0 {
		return p.adult()
	}
	return p.role == v1.RoleOwner || slices.Contains(roles, p.role) || slices.Contains(people, p.name)
}

func appName(app v1.App) string { return cmp.Or(app.Spec.DisplayName, titled(app.Name)) }

func notFor(who person, app v1.App) error {
	return status.Errorf(codes.PermissionDenied, "%s is not open to %s; an owner can change that", appName(app), who.displayName)
}

// guardedApp finds an app that Nova is the sign-in for.
func (h household) guardedApp(name string) (v1.App, error) {
	i := slices.IndexFunc(h.apps, func(app v1.App) bool { return app.Name == name && app.Spec.ForwardAuth })
	switch {
	case i >= 0:
		return h.apps[i], nil
	case !h.configured:
		return v1.App{}, errNotConfigured
	default:
		return v1.App{}, status.Errorf(codes.FailedPrecondition, "no App named %.80q has spec.forwardAuth set", name)
	}
}

// ListApps gives a wall panel none, because a kiosk has no way back from another site.
func (s *Service) ListApps(ctx context.Context, _ *identityv1.ListAppsRequest) (*identityv1.ListAppsResponse, error) {
	h, visitor, response := s.household(), rpc.Visitor(ctx), &identityv1.ListAppsResponse{}
	who, known := h.person(visitor.GetPerson())
	for _, app := range h.apps {
		if known && visitor.GetPanel() == "" && who.mayOpen(app) {
			response.Apps = append(response.Apps, &identityv1.App{
				Name: app.Name, DisplayName: appName(app), Description: app.Spec.Description, Url: app.Spec.URL, Icon: app.Spec.Icon,
			})
		}
	}
	return response, nil
}
