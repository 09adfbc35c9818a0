package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"
)

const versionSuffix = "_version"

// Versions holds the number of each owner's last migration.
type Versions map[string]int64

// Known reads the versions from files named OWNER/migrations/NUMBER_NAME.sql, at any depth.
func Known(migrations fs.FS) Versions {
	known := Versions{}
	_ = fs.WalkDir(migrations, ".", func(name string, _ fs.DirEntry, _ error) error { // They are compiled in.
		if number, err := goose.NumericComponent(name); err == nil {
			owner := path.Base(path.Dir(path.Dir(name)))
			known[owner] = max(known[owner], number)
		}
		return nil
	})
	return known
}

// Admit refuses a database in which any owner is ahead of these versions, or is not among them.
func (v Versions) Admit(stored Versions) error {
	for _, owner := range slices.Sorted(maps.Keys(stored)) {
		if stored[owner] > v[owner] {
			return fmt.Errorf("the database holds version %d of %s, and this Nova knows only %d; run the newer Nova", stored[owner], owner, v[owner])
		}
	}
	return nil
}

// Sum rises with every migration of any owner.
func (v Versions) Sum() (sum int64) {
	for _, number := range v {
		sum += number
	}
	return sum
}

func versionsIn(ctx context.Context, db *sql.DB) (Versions, error) {
	var tables sql.NullString
	err := db.QueryRowContext(ctx, `SELECT group_concat(name, '/') FROM sqlite_schema AS listed WHERE type = 'table' AND name GLOB ?
		AND EXISTS (SELECT 1 FROM pragma_table_info(listed.name) WHERE name = 'version_id')`, "*"+versionSuffix).Scan(&tables)
	if err != nil || !tables.Valid {
		return nil, err
	}
	versions := Versions{}
	for table := range strings.SplitSeq(tables.String, "/") {
		var number int64
		query := `SELECT coalesce(max(version_id), 0) FROM "` + strings.ReplaceAll(table, `"`, `""`) + `"`
		if err := db.QueryRowContext(ctx, query).Scan(&number); err != nil {
			return nil, err
		}
		versions[strings.TrimSuffix(table, versionSuffix)] = number
	}
	return versions, nil
}
