package archive_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/google/go-cmp/cmp"

	"nova.home.arpa/nova/internal/archive"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(t *testing.T) *archive.Backup {
	backup := &archive.Backup{
		Description: archive.Description{Format: archive.Format, Nova: "1.0", Taken: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC), Secrets: true},
		Database:    filepath.Join(t.TempDir(), "db"),
		Files:       map[string][]byte{"manifests/upstairs/Zoë's  room.yaml": []byte("kind: Zone"), "secrets/nas/password": []byte("open sesame")},
	}
	must(0, os.WriteFile(backup.Database, []byte("rows"), 0o600))
	return backup
}

func saved(t *testing.T, recipients ...age.Recipient) []byte {
	path := filepath.Join(t.TempDir(), "backup")
	must(0, archive.Save(path, recipients, func(out io.Writer) error { return archive.Write(out, sample(t)) }))
	if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
		t.Errorf("got mode %v, want it for its owner alone", mode)
	}
	return must(os.ReadFile(path))
}

func read(dir string, file []byte, identities ...age.Identity) (*archive.Backup, error) {
	plain, err := archive.Decrypt(bytes.NewReader(file), identities)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Join(dir, "db"))
	return archive.Read(plain, filepath.Join(dir, "db"))
}

func wantSample(t *testing.T, got *archive.Backup) {
	t.Helper()
	want := sample(t)
	if diff := cmp.Diff([]any{want.Description, want.Files, "rows"}, []any{got.Description, got.Files, string(must(os.ReadFile(got.Database)))}); diff != "" {
		t.Error(diff)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestStandardToolsOpenCheckAndPackItAgain(t *testing.T) {
	tools := exec.Command("sh", "-c", "tar xzf - && sha256sum --check --strict --quiet SHA256SUMS && tar czf - .")
	tools.Dir, tools.Stdin, tools.Stderr = t.TempDir(), bytes.NewReader(saved(t)), t.Output()
	wantSample(t, must(read(t.TempDir(), must(tools.Output()))))
}

func TestOnlyItsKeyOpensIt(t *testing.T) {
	dir, key := t.TempDir(), must(age.GenerateHybridIdentity())
	passphrase := must(age.NewScryptRecipient("correct horse"))
	passphrase.SetWorkFactor(4)
	toKey, toPassphrase := saved(t, must(archive.Recipients([]string{key.Recipient().String()}))...), saved(t, passphrase)
	wantSample(t, must(read(dir, toKey, key)))
	wantSample(t, must(read(dir, toPassphrase, must(age.NewScryptIdentity("correct horse")))))
	for _, file := range [][]byte{toKey, toPassphrase} {
		_, err := read(dir, file, must(age.NewScryptIdentity("wrong horse")))
		wantError(t, err, "does not open it")
		if _, err := read(dir, file); !errors.Is(err, archive.ErrEncrypted) {
			t.Errorf("without a key: got %v, want ErrEncrypted", err)
		}
	}
	_, err := read(dir, saved(t), key)
	wantError(t, err, "not encrypted")
	if _, err := archive.Recipients([]string{key.String()}); err == nil || strings.Contains(err.Error(), key.String()) {
		t.Errorf("a private key as a recipient: got %v, want an error without it", err)
	}
}

func TestNoCutOrFlippedBitChangesWhatIsRead(t *testing.T) {
	dir, key := t.TempDir(), must(age.GenerateX25519Identity())
	for _, form := range []struct {
		file       []byte
		identities []age.Identity
	}{{saved(t), nil}, {saved(t, key.Recipient()), []age.Identity{key}}} {
		for at := len(form.file) - 1; at >= 0; at -= 3 {
			if _, err := read(dir, form.file[:at], form.identities...); err == nil {
				t.Errorf("read the first %d of %d bytes as whole", at, len(form.file))
			}
			flipped := bytes.Clone(form.file)
			flipped[at] ^= 1
			// Gzip's header has bytes that mean nothing.
			if got, err := read(dir, flipped, form.identities...); err == nil {
				wantSample(t, got)
			}
		}
	}
	_, err := read(dir, saved(t)[:200])
	wantError(t, err, "cut short")
	_, err = read(dir, []byte("SQLite format 3"))
	wantError(t, err, "not a Nova backup")
}

type entry struct {
	name, content string
	kind          byte
}

// packed lists the checksums of some entries, and holds others.
func packed(listed, held []entry) []byte {
	var sums, file bytes.Buffer
	for _, e := range listed {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256([]byte(e.content)), e.name)
	}
	compressed := gzip.NewWriter(&file)
	entries := tar.NewWriter(compressed)
	for _, e := range append(held[:len(held):len(held)], entry{name: "SHA256SUMS", content: sums.String()}) {
		must(0, entries.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.content)), Typeflag: e.kind, Linkname: "elsewhere"}))
		must(entries.Write([]byte(e.content)))
	}
	must(0, errors.Join(entries.Close(), compressed.Close()))
	return file.Bytes()
}

func TestAnUnsoundArchiveIsRefusedWithItsCause(t *testing.T) {
	description, database := entry{name: "backup.json", content: `{"format": 1}`}, entry{name: "nova.db", content: "rows"}
	sound := []entry{description, database}
	with := func(extra entry) []entry { return []entry{description, database, extra} }
	dir := t.TempDir()
	must(read(dir, packed(sound, sound)))
	for _, stray := range []entry{
		{name: "../outside"}, {name: filepath.Join(dir, "outside")}, {name: "manifests/../../outside"}, {name: `manifests/..\outside`}, {name: "secrets/../tls"},
		{name: "tls/cli/tls.key"}, {name: "nova.db-wal"}, {name: "manifests"}, {name: "manifests/a\nb"},
		{name: "manifests/link", kind: tar.TypeSymlink}, {name: "secrets/a/b", kind: tar.TypeLink}, {name: "manifests/pipe", kind: tar.TypeFifo},
	} {
		_, err := read(dir, packed(with(stray), with(stray)))
		wantError(t, err, "no place in a Nova backup")
	}
	for want, file := range map[string][]byte{
		"run the newer Nova":          packed(nil, []entry{{name: "backup.json", content: `{"taken": 7, "format": 2}`}, {name: "novelty"}}),
		"does not match its checksum": packed(sound, []entry{description, {name: "nova.db", content: "rowz"}}),
		"is missing":                  packed(with(entry{name: "manifests/a.yaml"}), sound),
		"has no checksum":             packed(sound, with(entry{name: "manifests/a.yaml"})),
		"twice":                       packed(sound, with(database)),
		"lacks nova.db":               packed(sound[:1], sound[:1]),
	} {
		_, err := read(dir, file)
		wantError(t, err, want)
	}
}

func TestAFullDiskLeavesNoFile(t *testing.T) {
	full := must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
	defer full.Close()
	dir := t.TempDir()
	err := archive.Save(filepath.Join(dir, "backup"), nil, func(out io.Writer) error { return archive.Write(io.MultiWriter(out, full), sample(t)) })
	if left := must(os.ReadDir(dir)); !errors.Is(err, syscall.ENOSPC) || len(left) > 0 {
		t.Errorf("got %v, leaving %v; want no space, leaving nothing", err, left)
	}
}
