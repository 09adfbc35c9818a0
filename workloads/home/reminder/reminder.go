// Package reminder keeps timed and recurring reminders, announces each when it comes due, and holds
// it there until somebody completes it.
package reminder

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"sync"
	"time"

	"google.golang.org/grpc"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Callers lists who may call the service.
var Callers = rpc.Callers{
	reminderv1.ReminderService_CreateReminder_FullMethodName:  {pki.Turn, pki.Dashboard, pki.CLI},
	reminderv1.ReminderService_ListReminders_FullMethodName:   {pki.Turn, pki.Dashboard, pki.CLI},
	reminderv1.ReminderService_UpdateReminder_FullMethodName:  {pki.Turn, pki.Dashboard, pki.CLI},
	reminderv1.ReminderService_ChangeReminders_FullMethodName: {pki.Turn, pki.Dashboard, pki.CLI},
	reminderv1.ReminderService_PreviewRule_FullMethodName:     {pki.Turn, pki.Dashboard, pki.CLI},
	reminderv1.ReminderService_ImportReminders_FullMethodName: {pki.Dashboard, pki.CLI},
	reminderv1.ReminderService_ExportReminders_FullMethodName: {pki.Dashboard, pki.CLI},
}

// Announcer says something aloud, once for each id, unless it is acknowledged first.
type Announcer interface {
	Post(ctx context.Context, notice *announcementv1.Announcement, due time.Time) error
	Acknowledge(context.Context, *announcementv1.AcknowledgeRequest) (*announcementv1.AcknowledgeResponse, error)
}

// Deps is what reminders need from the rest of home.
type Deps struct {
	Announcer Announcer
	Send      message.Send
	// House may hold nil until the first import.
	House    *latest.Value[*house.House]
	Location func() *time.Location
	Settings func() v1.ReminderSettings
}

// Service keeps the reminders. Nothing comes due unless Run is running.
type Service struct {
	reminderv1.UnimplementedReminderServiceServer

	db   *sql.DB
	deps Deps
	// writing admits one change at a time.
	writing sync.Mutex
	// entries is what the table holds. A slice is never changed once it is set.
	entries latest.Value[[]entry]
}

// New prepares the service's tables, and reads them.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, _ := fs.Sub(migrations, "migrations") // The name is valid.
	if err := store.Migrate(ctx, db, "reminder", files); err != nil {
		return nil, err
	}
	entries, err := load(ctx, db)
	if err != nil {
		return nil, err
	}
	s := &Service{db: db, deps: deps}
	s.entries.Set(entries)
	return s, nil
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { reminderv1.RegisterReminderServiceServer(server, s) }

func (s *Service) now() time.Time { return time.Now().In(s.deps.Location()) }

func (s *Service) layout() *house.Layout {
	if current := s.deps.House.Now(); current != nil {
		return current.Layout
	}
	return &house.Layout{}
}
