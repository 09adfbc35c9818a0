package backup

import (
	"bytes"
	"database/sql"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/timestamppb"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func emptyDirectory(t *testing.T) Directory {
	known := store.Known(os.DirFS(".."))
	return Directory{Path: t.TempDir(), Known: store.Versions{"backup": known["backup"], "journal": known["journal"]}}
}

func open(t *testing.T, d Directory) (*sql.DB, time.Time) {
	t.Helper()
	db, restored, err := d.Open(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db, restored
}

// livedIn has a journal with one request, and then whatever the statement does.
func livedIn(t *testing.T, statement string) (Directory, *sql.DB) {
	d := emptyDirectory(t)
	db, _ := open(t, d)
	must(db.Exec(`PRAGMA synchronous = OFF`))
	must(0, must(journal.Open(t.Context(), db)).Write(t.Context(), journal.Entry{
		Request: &housev1.ExecuteRequest{RequestId: "first"}, Response: &housev1.ExecuteResponse{AuthorizedAt: timestamppb.Now()}, Settled: true,
	}))
	must(db.Exec(statement))
	return d, db
}

func take(t *testing.T, d Directory, db *sql.DB, files map[string][]byte) (*bytes.Buffer, error) {
	var file bytes.Buffer
	return &file, d.write(t.Context(), &file, db, &archive.Backup{Description: archive.Description{Secrets: true}, Files: files})
}

func contents(dir string) map[string]string {
	all := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return nil
	})
	return all
}

func fill(dir string, files map[string]string) {
	for name, content := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
}

func TestANewerDatabaseIsRefusedWithNoByteChanged(t *testing.T) {
	for _, newer := range []string{
		`INSERT INTO journal_version (version_id, is_applied) VALUES (999, 1)`,
		`CREATE TABLE pets_version (version_id INTEGER); INSERT INTO pets_version VALUES (1)`,
	} {
		d, db := livedIn(t, newer)
		// An older part would be migrated before the newer one was met.
		must(db.Exec(`DROP TABLE backup_restores; DROP TABLE backup_version`))
		killed := emptyDirectory(t)
		fill(killed.Path, contents(d.Path))
		must(0, db.Close())
		for _, d := range []Directory{d, killed} {
			before := contents(d.Path)
			_, _, err := d.Open(t.Context(), false)
			wantError(t, err, "run the newer Nova")
			if after := contents(d.Path); !maps.Equal(before, after) {
				t.Errorf("after %q, the files changed", newer)
			}
		}
	}
}

func TestAMigrationIsBackedUpFirstOrNotMade(t *testing.T) {
	d, db := livedIn(t, `DROP TABLE backup_restores; DROP TABLE backup_version`)
	must(0, db.Close())
	older := emptyDirectory(t)
	delete(older.Known, "backup")

	fill(d.Path, map[string]string{migrationsDir: "a file in the folder's place"})
	_, _, err := d.Open(t.Context(), false)
	wantError(t, err, "cannot be backed up first")
	must(0, older.Known.Admit(must(store.Stored(t.Context(), d.at(realDatabase)))))

	must(0, os.Remove(d.at(migrationsDir)))
	for range 2 {
		db, _ = open(t, d)
		must(0, db.Close())
	}
	kept := contents(d.at(migrationsDir))
	if len(kept) != 1 {
		t.Fatalf("got %d backups from one migration and a restart, want 1", len(kept))
	}
	for _, file := range kept {
		if err := older.Check(t.Context(), must(older.Stage(strings.NewReader(file))).Database, false); err != nil {
			t.Errorf("the older Nova cannot go back to it: %v", err)
		}
	}
	for days, want := range []int{1, 0} {
		if d.expireBeforeMigration(time.Now().AddDate(0, 0, 29+2*days)); len(contents(d.at(migrationsDir))) != want {
			t.Errorf("after %d days: want %d kept", 29+2*days, want)
		}
	}
}

func TestCheckRefusesWhatNovaCannotStartFrom(t *testing.T) {
	const misindexed = `PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '(at)', '(id)') WHERE name = 'requests_by_time'`
	for statement, want := range map[string]string{
		`UPDATE requests SET request = x'00'`:                                  `"first" of`,
		`INSERT INTO journal_version (version_id, is_applied) VALUES (999, 1)`: "run the newer Nova",
		misindexed: "damaged",
	} {
		d, db := livedIn(t, statement)
		if statement == misindexed {
			_, err := take(t, d, db, nil)
			wantError(t, err, "damaged")
		}
		must(0, db.Close())
		wantError(t, d.Check(t.Context(), d.at(realDatabase), false), want)
		if err := d.Check(t.Context(), d.at(realDatabase), true); (err == nil) != strings.HasPrefix(statement, "UPDATE") {
			t.Errorf("after %q, accepting journal faults gave %v", statement, err)
		}
	}
	d := emptyDirectory(t)
	fill(d.Path, map[string]string{"empty": "", "text": strings.Repeat("no database", 100)})
	wantError(t, d.Check(t.Context(), d.at("empty"), true), "not Nova's")
	wantError(t, d.Check(t.Context(), d.at("text"), true), "damaged")
}

func TestABackupHoldsNoWordsAndKnowsItsFirstStart(t *testing.T) {
	d, db := livedIn(t, `INSERT INTO traces VALUES ('a', 0, x''); INSERT INTO transcripts VALUES ('a', 0, 'a confidence', '')`)
	target := emptyDirectory(t)
	staged := must(target.Stage(must(take(t, d, db, nil))))
	if bytes.Contains(must(os.ReadFile(staged.Database)), []byte("a confidence")) {
		t.Error("the backup holds what was said")
	}
	must(0, staged.Commit())
	var starts [2]time.Time
	for i := range starts {
		db, starts[i] = open(t, target)
		must(0, db.Close())
	}
	if starts[0].IsZero() || !starts[0].Equal(starts[1]) {
		t.Errorf("two starts were told of a restore at %v, want the first's time both times", starts)
	}
}

func TestARestoreThatIsCutShortAnywhereEndsTheSame(t *testing.T) {
	old := map[string]string{
		"nova.db": "old", "nova.db-wal": "old log", "manifests/old.yaml": "old", "manifests-state.json": "old",
		"tls/authority/tls.crt": "old", "tls/paired/hall": "old",
	}
	staying := map[string]string{"secrets/nas/password": "changed since", "footage/porch": "film"}
	source, db := livedIn(t, `SELECT 1`)
	file := must(take(t, source, db, map[string][]byte{
		"manifests/new.yaml": []byte("new"), "tls/authority/tls.crt": []byte("new"), "tls/paired/den": []byte("new"),
		"secrets/nas/password": []byte("new"), "secrets/nas/user": []byte("new"),
	})).Bytes()
	errKilled := errors.New("killed")
	for steps, killed := 0, true; killed; steps++ {
		d := emptyDirectory(t)
		fill(d.Path, old)
		fill(d.Path, staying)
		staged := must(d.Stage(bytes.NewReader(file)))
		want := map[string]string{
			"nova.db": string(must(os.ReadFile(staged.Database))), "nova.lock": "",
			"manifests/new.yaml": "new", "tls/authority/tls.crt": "new", "tls/paired/den": "new", "secrets/nas/user": "new",
		}
		maps.Copy(want, staying)
		if differing := staged.Yield(); len(differing) != 1 {
			t.Errorf("got %v as differing, want the password", differing)
		}
		must(0, staged.Commit())
		left := steps
		_, err := d.finish(func(from, to string) error {
			if left--; left < 0 {
				return errKilled
			}
			return rename(from, to)
		})
		killed = errors.Is(err, errKilled)
		must(0, d.Resume())
		must(0, must(store.Lock(d.Path)).Close())
		kept := must(filepath.Glob(d.at(replacedDir, "*")))
		if len(kept) != 1 || !maps.Equal(contents(kept[0]), old) {
			t.Fatalf("killed after %d steps: %v does not hold just what was replaced", steps, kept)
		}
		must(0, os.RemoveAll(kept[0]))
		if diff := cmp.Diff(want, contents(d.Path)); diff != "" {
			t.Fatalf("killed after %d steps: %s", steps, diff)
		}
	}
}

func TestARestoreDoesNotUndoPairingsUnderTheSameAuthority(t *testing.T) {
	d := emptyDirectory(t)
	fill(d.Path, map[string]string{"tls/authority/tls.crt": "ours"})
	staged := &Staged{directory: d, Backup: &archive.Backup{Files: map[string][]byte{"tls/authority/tls.crt": []byte("ours"), "tls/paired/hall": []byte("stolen since")}}}
	if staged.Yield(); len(staged.Files) > 0 {
		t.Errorf("would restore %q", staged.Files)
	}
}

func TestAFullDiskFailsABackupOrARestoreAndHarmsNothing(t *testing.T) {
	d, db := livedIn(t, `CREATE TABLE filling AS SELECT zeroblob(3000000); PRAGMA wal_checkpoint(TRUNCATE)`)
	file := must(take(t, d, db, nil))
	var limit syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	_, takeErr := take(t, d, db, nil)
	_, stageErr := d.Stage(file)
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	wantError(t, takeErr, "copy the database")
	if left := contents(d.at(scratchDir)); !errors.Is(stageErr, syscall.EFBIG) || strings.Contains(stageErr.Error(), "damaged") || len(left) > 0 {
		t.Errorf("got %v, leaving %d files; want the disk's own error, leaving none", stageErr, len(left))
	}
	must(db.Exec(`DELETE FROM filling`))
	must(take(t, d, db, nil))
}

func TestAFailedOrOverdueBackupShows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Service{Compiled: &latest.Value[*config.Compiled]{}}
		schedule := func(settings *v1.BackupSettings) {
			s.Compiled.Set(&config.Compiled{Spec: &config.Spec{Household: v1.Household{Spec: v1.HouseholdSpec{Backup: settings}}}})
		}
		want := func(after time.Duration, problem string) {
			t.Helper()
			time.Sleep(after)
			if got := s.status().Problem; !strings.Contains(got, problem) || (got == "") != (problem == "") || (s.Loss() == "") != (problem == "") {
				t.Errorf("got %q and the loss %q, want %q", got, s.Loss(), problem)
			}
		}
		schedule(&v1.BackupSettings{Folder: "/mnt/nas", EveryHours: 24})
		want(0, "need spec.backup.claimName")
		schedule(&v1.BackupSettings{ClaimName: "nas", EveryHours: 24})
		want(0, "")
		want(6*time.Minute, "have not started")
		must(s.Report(t.Context(), &backupv1.ReportRequest{Problem: "no space"}))
		want(0, "failed: no space")
		must(s.Report(t.Context(), &backupv1.ReportRequest{LastTaken: timestamppb.Now()}))
		want(25*time.Hour, "")
		want(time.Minute, "overdue")
		if schedule(nil); s.Loss() != "" {
			t.Errorf("without a schedule, got %q", s.Loss())
		}
	})
}
