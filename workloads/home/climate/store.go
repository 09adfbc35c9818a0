package climate

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

const (
	zonePrefix      = "zone/"
	equipmentPrefix = "equipment/"
)

func (s *Service) load(ctx context.Context) error {
	rows, err := s.db.QueryContext(ctx, `SELECT subject, memory FROM climate_memory`)
	if err != nil {
		return fmt.Errorf("read the thermostats: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var subject, memory string
		if err := rows.Scan(&subject, &memory); err != nil {
			return fmt.Errorf("read the thermostats: %w", err)
		}
		var into any
		if id, isZone := strings.CutPrefix(subject, zonePrefix); isZone {
			s.wishes[id] = &wishes{}
			into = s.wishes[id]
		} else {
			id = strings.TrimPrefix(subject, equipmentPrefix)
			s.records[id] = &record{}
			into = s.records[id]
		}
		if err := json.Unmarshal([]byte(memory), into); err != nil {
			return fmt.Errorf("decode what is known of %s: %w", subject, err)
		}
		s.saved[subject] = memory
	}
	return rows.Err()
}

// save writes what has changed, in one transaction. The caller holds mu.
func (s *Service) save(ctx context.Context) error {
	current := make(map[string]string, len(s.saved))
	encode := func(subject string, memory any) {
		encoded, _ := json.Marshal(memory) // It holds only times, text and finite numbers.
		current[subject] = string(encoded)
	}
	for id, w := range s.wishes {
		encode(zonePrefix+id, w)
	}
	for id, r := range s.records {
		encode(equipmentPrefix+id, r)
	}
	if maps.Equal(current, s.saved) {
		return nil
	}
	if err := s.write(context.WithoutCancel(ctx), current); err != nil {
		return fmt.Errorf("store the thermostats: %w", err)
	}
	s.saved = current
	return nil
}

func (s *Service) write(ctx context.Context, current map[string]string) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for subject, memory := range current {
		if memory == s.saved[subject] {
			continue
		}
		if _, err := tx.ExecContext(ctx, `INSERT OR REPLACE INTO climate_memory VALUES (?, ?)`, subject, memory); err != nil {
			return err
		}
	}
	for subject := range s.saved {
		if current[subject] != "" {
			continue
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM climate_memory WHERE subject = ?`, subject); err != nil {
			return err
		}
	}
	return tx.Commit()
}
