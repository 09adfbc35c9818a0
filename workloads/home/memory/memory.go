// Package memory keeps what Nova has been taught: facts, lessons and names, with its own warnings
// and gaps. Each belongs to one person or to the household.
package memory

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"sync"

	"google.golang.org/grpc"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	kindFact    = memoryv1.Kind_KIND_FACT
	kindLesson  = memoryv1.Kind_KIND_LESSON
	kindName    = memoryv1.Kind_KIND_NAME
	kindWarning = memoryv1.Kind_KIND_WARNING
	kindGap     = memoryv1.Kind_KIND_GAP
)

// Callers says who may use the services.
var Callers = rpc.Callers{
	memoryv1.MemoryService_ListMemories_FullMethodName:   {pki.Dashboard, pki.CLI},
	memoryv1.MemoryService_Recall_FullMethodName:         {pki.Dashboard, pki.CLI},
	memoryv1.MemoryService_GetHistory_FullMethodName:     {pki.Dashboard, pki.CLI},
	memoryv1.MemoryService_ExportMemories_FullMethodName: {pki.Dashboard, pki.CLI},
	memoryv1.MemoryService_CreateMemories_FullMethodName: {pki.Dashboard, pki.CLI},
	memoryv1.MemoryService_UpdateMemory_FullMethodName:   {pki.Dashboard, pki.CLI},
	memoryv1.MemoryService_ForgetMemories_FullMethodName: {pki.Dashboard, pki.CLI},

	memoryv1.LearningService_Teach_FullMethodName:      {pki.Turn},
	memoryv1.LearningService_Consult_FullMethodName:    {pki.Turn},
	memoryv1.LearningService_Erase_FullMethodName:      {pki.Turn},
	memoryv1.LearningService_Notice_FullMethodName:     {pki.Turn},
	memoryv1.LearningService_WatchNames_FullMethodName: {pki.Turn},
}

// Deps is what the service needs.
type Deps struct {
	Index    *search.Index
	Compiled *latest.Value[*config.Compiled]
	House    *latest.Value[*house.House]
}

// Service implements MemoryService and LearningService.
type Service struct {
	memoryv1.UnimplementedMemoryServiceServer
	memoryv1.UnimplementedLearningServiceServer
	db   *sql.DB
	deps Deps

	// publishing keeps the names' versions in the order in which they were read.
	publishing sync.Mutex
	names      latest.Value[*memoryv1.Names]
}

// New brings the tables up to date, and reads the names.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, _ := fs.Sub(migrations, "migrations") // The name is valid.
	if err := store.Migrate(ctx, db, "memory", files); err != nil {
		return nil, err
	}
	s := &Service{db: db, deps: deps}
	return s, s.publish(ctx, false)
}

// Register adds the services to a server.
func (s *Service) Register(server *grpc.Server) {
	memoryv1.RegisterMemoryServiceServer(server, s)
	memoryv1.RegisterLearningServiceServer(server, s)
}

// called is what a Person is called, and empty for nobody.
func (s *Service) called(person string) string {
	if compiled := s.deps.Compiled.Now(); compiled != nil && compiled.PersonName(person) != "" {
		return compiled.PersonName(person)
	}
	return person
}
