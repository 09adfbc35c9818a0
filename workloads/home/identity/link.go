package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	// linkLifetime outlasts a first run's download of the speech models.
	linkLifetime = time.Hour
	// invitationLifetime is for a link that is sent to somebody else, who reads it when they can.
	invitationLifetime = 24 * time.Hour
)

var resourceName = regexp.MustCompile(`^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$`)

// CreateLoginLink makes a token that signs a person in once.
func (s *Service) CreateLoginLink(ctx context.Context, request *identityv1.CreateLoginLinkRequest) (*identityv1.CreateLoginLinkResponse, error) {
	who, err := s.household().require(cmp.Or(request.GetPerson(), rpc.Owner))
	if err != nil {
		return nil, err
	}
	token, lifetime := rand.Text(), invitationLifetime
	if who.name == rpc.Owner {
		lifetime = linkLifetime
	}
	expiry, err := s.storeLink(ctx, token, who.name, "", lifetime)
	if err != nil {
		return nil, err
	}
	return &identityv1.CreateLoginLinkResponse{Token: token, ExpiresAt: expiry}, nil
}

// CreatePanelLink makes a token that pairs one browser as a wall panel.
func (s *Service) CreatePanelLink(ctx context.Context, request *identityv1.CreatePanelLinkRequest) (*identityv1.CreatePanelLinkResponse, error) {
	panel, admit := request.GetPanel(), s.allowPairing
	if request.GetUnattended() {
		admit = s.refuseUnpaired
	}
	if caller := rpc.Caller(ctx); caller.Role == pki.Kiosk {
		panel, admit = caller.Name, s.refuseUnpaired
	}
	if err := checkPanelName(panel); err != nil {
		return nil, err
	}
	if err := admit(ctx, panel); err != nil {
		return nil, err
	}
	token := rand.Text()
	expiry, err := s.storeLink(ctx, token, "", panel, linkLifetime)
	if err != nil {
		return nil, err
	}
	return &identityv1.CreatePanelLinkResponse{Token: token, ExpiresAt: expiry}, nil
}

func checkPanelName(panel string) error {
	if !resourceName.MatchString(panel) {
		return status.Errorf(codes.InvalidArgument, "%.80q cannot name a panel; use small letters, digits and dashes, such as front-hall", panel)
	}
	return nil
}

func (s *Service) storeLink(ctx context.Context, token, person, panel string, lifetime time.Duration) (*timestamppb.Timestamp, error) {
	expiry := time.Now().Truncate(time.Second).Add(lifetime)
	if _, err := s.db.ExecContext(ctx, `INSERT INTO identity_links (digest, person, panel, expires_at) VALUES (?, ?, ?, ?)`,
		digest(token), person, panel, expiry.Unix()); err != nil {
		return nil, fmt.Errorf("store a login link: %w", err)
	}
	return timestamppb.New(expiry), nil
}
