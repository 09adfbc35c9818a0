package voice

import (
	"context"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	return store.Migrate(ctx, db, "voice", files)
}

// load reads everything but the sound.
func load(ctx context.Context, db *sql.DB) (voices, error) {
	rows, err := db.QueryContext(ctx, `
		SELECT name, display_name, created_by, created_at, coalesce(id, ''), coalesce(transcript, ''), coalesce(millis, 0), coalesce(flaws, 'null')
		FROM voices LEFT JOIN voice_clips ON voice = name ORDER BY name, position`)
	if err != nil {
		return nil, fmt.Errorf("read the recorded voices: %w", err)
	}
	defer rows.Close()
	var all voices
	for rows.Next() {
		voice, clip := &voicev1.Voice{}, &voicev1.Clip{}
		var createdAt, millis int64
		var flaws []byte
		err := rows.Scan(&voice.Name, &voice.DisplayName, &voice.CreatedBy, &createdAt, &clip.Id, &clip.Transcript, &millis, &flaws)
		if err := errors.Join(err, json.Unmarshal(flaws, &clip.Flaws)); err != nil {
			return nil, fmt.Errorf("read the recorded voices: %w", err)
		}
		voice.CreatedAt, clip.Duration = timestamppb.New(time.UnixMicro(createdAt)), durationpb.New(time.Duration(millis)*time.Millisecond)
		if len(all) == 0 || all[len(all)-1].GetName() != voice.GetName() {
			all = append(all, voice)
		}
		if last := all[len(all)-1]; clip.GetId() != "" {
			last.Clips = append(last.Clips, clip)
		}
	}
	for _, voice := range all {
		appraise(voice)
	}
	return all, rows.Err()
}

func insertClip(ctx context.Context, db *sql.DB, voice string, clip *voicev1.Clip, pcm []byte) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	flaws, _ := json.Marshal(clip.GetFlaws()) // They are numbers.
	if _, err := tx.ExecContext(ctx, `INSERT INTO voice_clips (id, voice, transcript, millis, flaws) VALUES (?, ?, ?, ?, ?)`,
		clip.GetId(), voice, clip.GetTranscript(), clip.GetDuration().AsDuration().Milliseconds(), string(flaws)); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO voice_sounds VALUES (?, ?)`, clip.GetId(), pcm); err != nil {
		return err
	}
	return tx.Commit()
}

func readSound(ctx context.Context, db *sql.DB, clip string) (pcm []byte, err error) {
	err = db.QueryRowContext(ctx, `SELECT pcm FROM voice_sounds WHERE clip = ?`, clip).Scan(&pcm)
	return pcm, err
}

// erase takes one clip at a time, since the gate's journal waits for the same connection.
func erase(ctx context.Context, db *sql.DB, clips ...*voicev1.Clip) error {
	for _, clip := range clips {
		if _, err := db.ExecContext(ctx, `DELETE FROM voice_clips WHERE id = ?`, clip.GetId()); err != nil {
			return err
		}
	}
	return nil
}

// emptyLog removes what was erased from the write-ahead log too.
func emptyLog(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}
