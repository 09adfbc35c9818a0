package mute

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

func load(ctx context.Context, db *sql.DB) (mutes, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	if err := store.Migrate(ctx, db, "mute", files); err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, `SELECT zone, mute FROM mutes`)
	if err != nil {
		return nil, fmt.Errorf("read the mutes: %w", err)
	}
	defer rows.Close()
	all := mutes{}
	for rows.Next() {
		var zone, encoded string
		if err := rows.Scan(&zone, &encoded); err != nil {
			return nil, fmt.Errorf("read the mutes: %w", err)
		}
		var one mute
		if err := json.Unmarshal([]byte(encoded), &one); err != nil {
			return nil, fmt.Errorf("decode the mute of zone %q: %w", zone, err)
		}
		all[zone] = one
	}
	return all, rows.Err()
}

// save replaces what is stored, whether or not the caller is still waiting.
func save(ctx context.Context, db *sql.DB, all mutes) error {
	ctx = context.WithoutCancel(ctx)
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.ExecContext(ctx, `DELETE FROM mutes`); err != nil {
		return err
	}
	for zone, one := range all {
		encoded, _ := json.Marshal(one) // It holds only a time and text.
		if _, err := tx.ExecContext(ctx, `INSERT INTO mutes VALUES (?, ?)`, zone, string(encoded)); err != nil {
			return err
		}
	}
	return tx.Commit()
}
