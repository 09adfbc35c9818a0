// Package store opens home's database. Each feature owns its tables and their migrations.
package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

// Migrate brings one owner's tables up to date from the numbered SQL files at the root of
// migrations. It refuses tables that a later release has written.
func Migrate(ctx context.Context, db *sql.DB, owner string, migrations fs.FS) error {
	versions, err := database.NewStore(database.DialectSQLite3, owner+versionSuffix)
	if err != nil {
		return fmt.Errorf("migrate %s: %w", owner, err)
	}
	provider, err := goose.NewProvider(goose.DialectCustom, db, migrations, goose.WithStore(versions), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return fmt.Errorf("migrate %s: %w", owner, err)
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the version of %s: %w", owner, err)
	}
	if err := (Versions{owner: known}).Admit(Versions{owner: stored}); err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate %s: %w", owner, err)
	}
	return nil
}
