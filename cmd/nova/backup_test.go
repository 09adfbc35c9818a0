package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filippo.io/age"
	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home"
	"nova.home.arpa/nova/workloads/home/store"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saveFile(path, content string) string {
	sure(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	return path
}

func TestSecretsLeaveOnlyWhenEncryptedOrAskedFor(t *testing.T) {
	const zone = "# The comment stays.\n{apiVersion: nova.home.arpa/v1, kind: Zone, metadata: {name: cellar}}\n"
	o, dir := owner{t, t.TempDir()}, t.TempDir()
	saveFile(filepath.Join(o.data, "manifests/down/cellar.yaml"), zone)
	saveFile(filepath.Join(o.data, "manifests/mixed.yaml"), `{apiVersion: nova.home.arpa/v1, kind: Zone, metadata: {name: loft}}
---
{apiVersion: v1, kind: Secret, metadata: {name: nas}, stringData: {password: hush-inline}}`)
	saveFile(filepath.Join(o.data, "secrets/nas/password"), "hush-file")
	options := host.Options{DataDir: o.data, NoSpeech: true}
	sure(0, startDemo(t, options).Close())

	db := sure(store.Open(t.Context(), filepath.Join(o.data, "nova.db")))
	sure(db.Exec(`INSERT INTO identity_secrets VALUES ('owner', 'pin', 'hush-pin', NULL)`))
	sure(0, db.Close())
	stored, known := sure(store.Stored(t.Context(), filepath.Join(o.data, "nova.db"))), home.Directory("").Known
	if fmt.Sprint(stored) != fmt.Sprint(known) {
		t.Fatalf("home stored the versions %v and knows %v; each part must migrate at start, under its folder's name", stored, known)
	}
	running := startDemo(t, options)

	plain, open := filepath.Join(dir, "plain.tar.gz"), filepath.Join(dir, "open.tar.gz")
	o.succeeds("were left out", "", "backup", plain)
	o.succeeds("can run the house", "", "backup", open, "--secrets")
	for file, want := range map[string]bool{plain: false, open: true} {
		unpacked := sure(io.ReadAll(sure(gzip.NewReader(bytes.NewReader(sure(os.ReadFile(file)))))))
		for _, secret := range []string{"hush-file", "hush-pin", "PRIVATE KEY", "secrets/home-assistant/token"} {
			if got := bytes.Contains(unpacked, []byte(secret)); got != want {
				t.Errorf("%s holds %q: got %v, want %v", file, secret, got, want)
			}
		}
		if bytes.Contains(unpacked, []byte("hush-inline")) {
			t.Errorf("%s holds a Secret from among the manifests", file)
		}
	}
	o.fails("exists already", "", "backup", plain)
	o.fails("there is no folder", "", "backup", filepath.Join(dir, "unmounted/a.tar.gz"))
	o.fails("--passphrase-file", "", "backup", dir, "--passphrase-file", "")
	o.fails("stop it first", "", "restore", plain)
	o.succeeds("is sound", "", "restore", plain, "--dry-run")
	for _, role := range []pki.Role{pki.Dashboard, pki.Turn} {
		conn := sure(rpc.Dial(running.Addresses.Home, sure(pki.Open(host.TLSDir(o.data, role))), pki.Home))
		if _, err := sure(backupv1.NewBackupServiceClient(conn).Take(t.Context(), &backupv1.TakeRequest{})).Recv(); status.Code(err) != codes.PermissionDenied {
			t.Errorf("%s taking a backup: got %v, want PermissionDenied", role, err)
		}
		conn.Close()
	}

	elsewhere := owner{t, t.TempDir()}
	elsewhere.succeeds("secrets/home-assistant/token, which the backup lacks", "", "restore", plain)
	if got := string(sure(os.ReadFile(filepath.Join(elsewhere.data, "manifests/down/cellar.yaml")))); got != zone {
		t.Errorf("got %q, want the file as it was written", got)
	}
	elsewhere.succeeds("", "", "validate", "-f", filepath.Join(elsewhere.data, "manifests/mixed.yaml"))
	mine := saveFile(filepath.Join(elsewhere.data, "manifests/mine.yaml"), "")
	elsewhere.succeeds("What it replaced is kept in", "", "restore", open, "--keep-manifests")
	sure(os.Stat(mine))

	t.Run("and a passphrase is read however it was saved", func(t *testing.T) {
		o, locked := owner{t, t.TempDir()}, filepath.Join(dir, "locked.age")
		recipient := sure(age.NewScryptRecipient("señor horse"))
		recipient.SetWorkFactor(4)
		sure(0, archive.Save(locked, []age.Recipient{recipient}, func(out io.Writer) error {
			_, err := out.Write(sure(os.ReadFile(plain)))
			return err
		}))
		for _, saved := range []string{"\ufeffseñor horse\r\n", sure(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("señor horse\r\n"))} {
			o.succeeds("is sound", "", "restore", locked, "--dry-run", "--passphrase-file", saveFile(filepath.Join(dir, "passphrase"), saved))
		}
		o.fails("does not open it", "", "restore", locked, "--passphrase-file", saveFile(filepath.Join(dir, "passphrase"), "senor horse"))
		o.fails("give --passphrase-file or --identity", "", "restore", locked)
		if left := sure(os.ReadDir(o.data)); len(left) > 0 {
			t.Errorf("the data directory got %v", left)
		}
	})
}

func TestAScheduleShowsInStatus(t *testing.T) {
	o, nas, key := owner{t, t.TempDir()}, t.TempDir(), sure(age.GenerateHybridIdentity())
	household := func(folder string) string {
		return fmt.Sprintf("{apiVersion: nova.home.arpa/v1, kind: Household, metadata: {name: home}, spec: {backup: {folder: %q, recipients: [%s]}}}", folder, key.Recipient())
	}
	await := func(want string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			if out, _ := o.run("", "status"); strings.Contains(out, want) {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("got %s, want %q", out, want)
			}
		}
	}
	file := saveFile(filepath.Join(o.data, "manifests/home.yaml"), household(filepath.Join(nas, "unmounted")))
	startDemo(t, host.Options{DataDir: o.data, NoSpeech: true})
	await("the last backup failed: there is no folder")
	o.fails("Nova is not being backed up", "", "status")
	o.fails("spec.backup.folder: cannot be changed through Nova", household(nas), "apply", "-f", "-")

	saveFile(file, household(nas))
	await("last taken")
	elsewhere := owner{t, t.TempDir()}
	identity := saveFile(filepath.Join(t.TempDir(), "key.txt"), "# created by age-keygen\r\n"+key.String()+"\r\n")
	elsewhere.succeeds("Restored", "", "restore", sure(filepath.Glob(filepath.Join(nas, "*.age")))[0], "--identity", identity)
	sure(os.Stat(filepath.Join(elsewhere.data, "secrets/home-assistant/token")))
}
