package identity

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

const (
	pairingLifetime = 10 * time.Minute
	// maxPairings bounds what strangers can make Nova remember. The oldest make way.
	maxPairings = 256
	codeLength  = 6
)

var (
	// A code has no 0, 1 or 8, so those can only be misread letters.
	misread = strings.NewReplacer("0", "O", "1", "I", "8", "B", "-", "", " ", "")

	errNoPairing = status.Error(codes.NotFound, "no screen is showing that code; check it, as it changes every ten minutes")
)

// pairing is a screen that shows a code. Its token is worth nothing until the code is approved.
type pairing struct {
	code, token string
	until       time.Time
	approved    bool
}

// StartPairing gives a screen a code to show.
func (s *Service) StartPairing(context.Context, *identityv1.StartPairingRequest) (*identityv1.StartPairingResponse, error) {
	started := &pairing{code: rand.Text()[:codeLength], token: rand.Text(), until: time.Now().Add(pairingLifetime)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pairings = append(s.pairings[max(0, len(s.pairings)+1-maxPairings):], started)
	return &identityv1.StartPairingResponse{Code: started.code, Token: started.token}, nil
}

// findPairing needs mu.
func (s *Service) findPairing(matches func(*pairing) bool) (*pairing, error) {
	i := slices.IndexFunc(s.pairings, func(p *pairing) bool { return matches(p) && time.Now().Before(p.until) })
	if i < 0 {
		return nil, errNoPairing
	}
	return s.pairings[i], nil
}

// CheckPairing says whether the code has been approved.
func (s *Service) CheckPairing(_ context.Context, request *identityv1.CheckPairingRequest) (*identityv1.CheckPairingResponse, error) {
	asked := digest(request.GetToken())
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.findPairing(func(p *pairing) bool { return slices.Equal(digest(p.token), asked) })
	if err != nil {
		return nil, err
	}
	return &identityv1.CheckPairingResponse{Approved: found.approved}, nil
}

// ApprovePairing turns the token of the screen that shows a code into a panel's link.
func (s *Service) ApprovePairing(ctx context.Context, request *identityv1.ApprovePairingRequest) (*identityv1.ApprovePairingResponse, error) {
	if err := checkPanelName(request.GetPanel()); err != nil {
		return nil, err
	}
	code := misread.Replace(strings.ToUpper(request.GetCode()))
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.findPairing(func(p *pairing) bool { return p.code == code && !p.approved })
	if err != nil {
		return nil, err
	}
	if _, err := s.storeLink(ctx, found.token, "", request.GetPanel(), pairingLifetime); err != nil {
		return nil, err
	}
	if err := s.allowPairing(ctx, request.GetPanel()); err != nil {
		return nil, err
	}
	found.approved, found.until = true, time.Now().Add(pairingLifetime)
	return &identityv1.ApprovePairingResponse{}, nil
}
