// Package identity signs people, wall panels and tokens in, and says what each may do.
package identity

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"sync"

	"google.golang.org/grpc"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Callers says who may use the services.
var Callers = rpc.Callers{
	identityv1.IdentityService_CreateLoginLink_FullMethodName: {pki.CLI, pki.Dashboard},
	identityv1.IdentityService_CreatePanelLink_FullMethodName: {pki.CLI, pki.Kiosk},
	identityv1.IdentityService_StartPairing_FullMethodName:    {pki.Dashboard},
	identityv1.IdentityService_CheckPairing_FullMethodName:    {pki.Dashboard},
	identityv1.IdentityService_ApprovePairing_FullMethodName:  {pki.Dashboard},
	identityv1.IdentityService_Login_FullMethodName:           {pki.Dashboard},
	identityv1.IdentityService_GetSession_FullMethodName:      {pki.Dashboard},
	identityv1.IdentityService_WatchSession_FullMethodName:    {pki.Dashboard},
	identityv1.IdentityService_Logout_FullMethodName:          {pki.Dashboard},
	identityv1.IdentityService_RevokeAll_FullMethodName:       {pki.CLI, pki.Dashboard},
	identityv1.IdentityService_GetSignIns_FullMethodName:      {pki.CLI},
	identityv1.IdentityService_Borrow_FullMethodName:          {pki.Dashboard},
	identityv1.IdentityService_GiveBack_FullMethodName:        {pki.Dashboard},

	identityv1.AccountService_GetAccount_FullMethodName:    {pki.Dashboard},
	identityv1.AccountService_ListAccounts_FullMethodName:  {pki.CLI, pki.Dashboard},
	identityv1.AccountService_SetPassword_FullMethodName:   {pki.Dashboard},
	identityv1.AccountService_SetPin_FullMethodName:        {pki.Dashboard},
	identityv1.AccountService_CreateToken_FullMethodName:   {pki.CLI, pki.Dashboard},
	identityv1.AccountService_Revoke_FullMethodName:        {pki.CLI, pki.Dashboard},
	identityv1.AccountService_Unlock_FullMethodName:        {pki.Dashboard},
	identityv1.AccountService_ForgetSecrets_FullMethodName: {pki.Dashboard},

	identityv1.AppService_ListApps_FullMethodName:  {pki.Dashboard},
	identityv1.AppService_OpenApp_FullMethodName:   {pki.Dashboard},
	identityv1.AppService_CheckPass_FullMethodName: {pki.Dashboard},
}

// Service serves nova.identity.v1.
type Service struct {
	identityv1.UnimplementedIdentityServiceServer
	identityv1.UnimplementedAccountServiceServer
	identityv1.UnimplementedAppServiceServer
	db       *sql.DB
	compiled *latest.Value[*config.Compiled]
	// changed wakes every watcher to look at its own session again.
	changed latest.Value[struct{}]
	// Strangers hash in a queue of their own, so that a flood of them delays no PIN.
	strangers, insiders *queue

	// mu guards what is too short-lived to store. A restart ends it all.
	mu       sync.Mutex
	loans    map[string]loan
	pairings []*pairing
	tickets  []ticket
}

// New brings the service's tables up to date. People and apps are read from compiled at each use.
func New(ctx context.Context, db *sql.DB, compiled *latest.Value[*config.Compiled]) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, fmt.Errorf("read identity's migrations: %w", err)
	}
	if err := store.Migrate(ctx, db, "identity", files); err != nil {
		return nil, err
	}
	return &Service{db: db, compiled: compiled, strangers: newQueue(), insiders: newQueue(), loans: map[string]loan{}}, nil
}

// Register adds the services to a server.
func (s *Service) Register(server *grpc.Server) {
	identityv1.RegisterIdentityServiceServer(server, s)
	identityv1.RegisterAccountServiceServer(server, s)
	identityv1.RegisterAppServiceServer(server, s)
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

// execAll runs statements that take the same arguments.
func execAll(ctx context.Context, tx *sql.Tx, statements []string, args ...any) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// collect reads every row, which frees the one connection.
func collect[T any](ctx context.Context, db *sql.DB, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var one T
		if err := rows.Scan(fields(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}
