// Package energy records the household's electricity by the quarter of an hour, and prices it when
// asked, so that a corrected tariff corrects the past.
package energy

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Callers says who may call each RPC.
var Callers = rpc.Callers{
	energyv1.EnergyService_GetSummary_FullMethodName:  {pki.Turn, pki.Dashboard, pki.CLI},
	energyv1.EnergyService_GetHistory_FullMethodName:  {pki.Turn, pki.Dashboard, pki.CLI},
	energyv1.EnergyService_ListBills_FullMethodName:   {pki.Turn, pki.Dashboard, pki.CLI},
	energyv1.EnergyService_ImportBills_FullMethodName: {pki.Dashboard, pki.CLI},
	energyv1.EnergyService_DeleteBill_FullMethodName:  {pki.Dashboard, pki.CLI},
}

// Deps is what the service reads.
type Deps struct {
	House func() *house.House
	// Compiled returns nil until the manifests have arrived.
	Compiled func() *config.Compiled
	Now      func() time.Time
}

// Service samples the meters and answers for them.
type Service struct {
	energyv1.UnimplementedEnergyServiceServer
	deps Deps
	book book

	// mu is held across the database too, so that a reader sees each sample either saved or unsaved.
	mu        sync.Mutex
	setup     *setup
	meters    meters
	quotes    [2][]quote
	unsaved   pages
	savedAt   time.Time
	saveError error
}

// New migrates the tables, and takes the meters up where they were left.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, _ := fs.Sub(migrations, "migrations") // They are compiled in.
	err := store.Migrate(ctx, db, "energy", files)
	if err != nil {
		return nil, err
	}
	s := &Service{deps: deps, book: book{db}, unsaved: pages{}}
	if s.meters, err = s.book.meters(ctx); err != nil {
		return nil, fmt.Errorf("read where the meters stood: %w", err)
	}
	return s, nil
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { energyv1.RegisterEnergyServiceServer(server, s) }

// view needs mu.
func (s *Service) view() (view, error) {
	compiled := s.deps.Compiled()
	if compiled == nil {
		return view{}, status.Error(codes.Unavailable, "the household's settings haven't arrived yet")
	}
	if s.setup == nil || s.setup.Compiled != compiled {
		s.setup = newSetup(compiled)
	}
	return s.viewOf(s.setup), nil
}

func (s *Service) viewOf(setup *setup) view {
	return view{setup, s.deps.House(), s.deps.Now().Truncate(time.Second).In(setup.Location)}
}
