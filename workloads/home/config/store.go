package config

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	resourcesKey = "resources"
	learnedKey   = "learned"
)

// Store keeps what home needs to start without the operator or Home Assistant.
type Store struct {
	db *sql.DB
}

// OpenStore migrates the configuration's table.
func OpenStore(ctx context.Context, db *sql.DB) (*Store, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, store.Migrate(ctx, db, "config", files)
}

// Load returns what was saved. The resources are nil when none ever were.
func (s *Store) Load(ctx context.Context) (*resourcesv1.WatchResponse, Learned, error) {
	var rawResources, rawLearned []byte
	var learned Learned
	err := s.db.QueryRowContext(ctx, `SELECT (SELECT value FROM config WHERE key = ?), (SELECT value FROM config WHERE key = ?)`,
		resourcesKey, learnedKey).Scan(&rawResources, &rawLearned)
	if err != nil || rawLearned == nil {
		return nil, learned, err
	}
	resources := &resourcesv1.WatchResponse{}
	if err := errors.Join(proto.Unmarshal(rawResources, resources), json.Unmarshal(rawLearned, &learned)); err != nil {
		return nil, learned, fmt.Errorf("read the stored configuration: %w", err)
	}
	return resources, learned, nil
}

// Save replaces what Load returns, and writes nothing when that is the same.
func (s *Store) Save(ctx context.Context, resources *resourcesv1.WatchResponse, learned Learned) error {
	rawResources, resourcesErr := proto.MarshalOptions{}.MarshalAppend([]byte{}, resources)
	rawLearned, learnedErr := json.Marshal(learned)
	err := errors.Join(resourcesErr, learnedErr)
	if err == nil {
		_, err = s.db.ExecContext(ctx, `INSERT INTO config VALUES (?, coalesce(?, x'')), (?, ?)
			ON CONFLICT DO UPDATE SET value = excluded.value WHERE value != excluded.value`,
			resourcesKey, rawResources, learnedKey, rawLearned)
	}
	if err != nil {
		return fmt.Errorf("store the configuration: %w", err)
	}
	return nil
}
