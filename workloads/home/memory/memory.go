// Package memory keeps what Nova has been taught: facts, lessons and names, with its own warnings
// and gaps. Each belongs to one person or to the household.
package memory

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"

	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Service keeps the memories.
type Service struct {
	db *sql.DB
}

// New brings the tables up to date.
func New(ctx context.Context, db *sql.DB) (*Service, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return &Service{db: db}, store.Migrate(ctx, db, "memory", files)
}
