package lighting

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
)

func load(ctx context.Context, db *sql.DB) (map[string]lamp, error) {
	rows, err := db.QueryContext(ctx, `SELECT device, lamp FROM lighting_lamps`)
	if err != nil {
		return nil, fmt.Errorf("read the lamps that follow the day: %w", err)
	}
	defer rows.Close()
	lamps := map[string]lamp{}
	for rows.Next() {
		var device string
		var encoded []byte
		var l lamp
		if err := rows.Scan(&device, &encoded); err != nil {
			return nil, fmt.Errorf("read a lamp that follows the day: %w", err)
		}
		if err := json.Unmarshal(encoded, &l); err != nil {
			return nil, fmt.Errorf("read the lamp %s: %w", device, err)
		}
		lamps[device] = l
	}
	return lamps, rows.Err()
}

// save writes, in one commit, the lamps that differ from how they are stored.
func (f *Follower) save(ctx context.Context) error {
	changed := map[string]*lamp{}
	for device := range f.stored {
		if f.lamps[device] == nil {
			changed[device] = nil
		}
	}
	for device, l := range f.lamps {
		// A lamp that has yielded may be running an effect, whose every colour is not worth a write.
		if was := f.stored[device]; was != *l && (!was.Yielded || !l.Yielded) {
			changed[device] = l
		}
	}
	if len(changed) == 0 {
		return nil
	}
	tx, err := f.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // It fails only after the commit.
	for device, l := range changed {
		if l == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM lighting_lamps WHERE device = ?`, device)
		} else {
			encoded, _ := json.Marshal(l) // It holds only times, numbers and strings.
			_, err = tx.ExecContext(ctx, `REPLACE INTO lighting_lamps (device, lamp) VALUES (?, ?)`, device, string(encoded))
		}
		if err != nil {
			return fmt.Errorf("store the lamp %s: %w", device, err)
		}
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	for device, l := range changed {
		if delete(f.stored, device); l != nil {
			f.stored[device] = *l
		}
	}
	return nil
}
