package backup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

// Check finds what would make a backup's database unfit to start from. It may migrate the journal.
func (d Directory) Check(ctx context.Context, database string, acceptJournalFaults bool) (err error) {
	stored, err := store.Stored(ctx, database)
	if err != nil {
		return fmt.Errorf("the database is damaged: %w", err)
	}
	if stored.Sum() == 0 {
		return errors.New("the database is not Nova's")
	}
	if err := d.Known.Admit(stored); err != nil {
		return err
	}
	db, err := store.Open(ctx, database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := checkIntegrity(ctx, db); err != nil {
		return err
	}
	entries, err := journal.Open(ctx, db)
	if err != nil {
		return err
	}
	report, err := entries.Verify(ctx, "")
	if err != nil {
		return err
	}
	if faults := report.GetFaults(); len(faults) > 0 && !acceptJournalFaults {
		return fmt.Errorf("the journal does not verify: %s; --accept-journal-faults restores it as it is", strings.Join(faults, "; "))
	}
	// A database that someone put into the archive by hand has no mark yet.
	_, err = db.ExecContext(ctx, `PRAGMA user_version = 1`)
	return err
}
