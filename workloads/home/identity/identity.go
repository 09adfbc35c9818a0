// Package identity signs people in with one-time links, and keeps their sessions.
package identity

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"google.golang.org/grpc"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Callers keeps the making of links from the dashboard, which faces the network.
var Callers = rpc.Callers{
	identityv1.IdentityService_CreateLoginLink_FullMethodName: {pki.CLI},
	identityv1.IdentityService_GetSignIns_FullMethodName:      {pki.CLI},
	identityv1.IdentityService_RevokeAll_FullMethodName:       {pki.CLI, pki.Dashboard},
	identityv1.IdentityService_Login_FullMethodName:           {pki.Dashboard},
	identityv1.IdentityService_GetSession_FullMethodName:      {pki.Dashboard},
	identityv1.IdentityService_WatchSession_FullMethodName:    {pki.Dashboard},
	identityv1.IdentityService_Logout_FullMethodName:          {pki.Dashboard},
}

// Service serves nova.identity.v1.
type Service struct {
	identityv1.UnimplementedIdentityServiceServer
	db *sql.DB
	// revoked wakes every watcher to look at its own session again.
	revoked latest.Value[struct{}]
}

// New brings the service's tables up to date.
func New(ctx context.Context, db *sql.DB) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, fmt.Errorf("read identity's migrations: %w", err)
	}
	if err := store.Migrate(ctx, db, "identity", files); err != nil {
		return nil, err
	}
	return &Service{db: db}, nil
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	identityv1.RegisterIdentityServiceServer(server, s)
}

// digest needs no salt or stretching, because tokens are 128 random bits.
func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func (s *Service) transact(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}
