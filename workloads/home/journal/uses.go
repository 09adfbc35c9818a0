package journal

import (
	"context"
	"database/sql"
)

// Use names a grant that a request drew on.
type Use struct{ Person, Grant string }

func writeUses(ctx context.Context, tx *sql.Tx, entry Entry) error {
	// A request's first link is that of its intent, and stays the same when it is settled.
	const link = `(SELECT min(number) FROM chain WHERE request_id = ?3)`
	for use, spent := range entry.Uses {
		statement := `DELETE FROM grant_uses WHERE person = ?1 AND name = ?2 AND request_id = ?3 AND link = ` + link
		if spent {
			statement = `INSERT OR IGNORE INTO grant_uses VALUES (?1, ?2, ?3, ` + link + `)`
		}
		if _, err := tx.ExecContext(ctx, statement, use.Person, use.Grant, entry.Request.GetRequestId()); err != nil {
			return err
		}
	}
	return nil
}

// Uses counts how often each of a person's grants was used. Retention does not lower it.
func (j *Journal) Uses(ctx context.Context, person string) (map[string]int, error) {
	uses := map[string]int{}
	_, err := collect(ctx, j.db, func(rows *sql.Rows) (count int, err error) {
		var name string
		err = rows.Scan(&name, &count)
		uses[name] = count
		return count, err
	}, `SELECT name, count(*) FROM grant_uses WHERE person = ? GROUP BY name`, person)
	if err != nil {
		return nil, err
	}
	return uses, nil
}
