package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"filippo.io/age"
	"github.com/spf13/cobra"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/secrets"
)

func newBackupCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "backup [FILE | FOLDER]",
		Short: "Copy the running Nova's database and manifests into one file",
		Long: `Copy the running Nova's database and manifests into one file.

An encrypted backup also holds the secrets, and the hashes of passwords and PINs. One that is not
encrypted holds them only with --secrets. Each holds everyone's memories and documents, and none
holds footage, models or the words in the record of turns.`,
		Example: `  nova backup /mnt/nas/nova --passphrase-file passphrase.txt
  nova --namespace home backup house.tar.gz.age --recipient age1...`,
		Args: cobra.MaximumNArgs(1),
	}
	flags, asJSON := command.Flags(), jsonFlag(command)
	passphraseFile := flags.String("passphrase-file", "", "encrypt with the passphrase in this file")
	keys := flags.StringArray("recipient", nil, "encrypt to this public key from age-keygen; may be repeated")
	withSecrets := flags.Bool("secrets", false, "include secrets, passwords and PINs (default only when encrypted)")
	command.MarkFlagsMutuallyExclusive("passphrase-file", "recipient")
	command.RunE = func(command *cobra.Command, args []string) error {
		recipients, err := archive.Recipients(*keys)
		if flags.Changed("passphrase-file") {
			recipients = make([]age.Recipient, 1)
			recipients[0], err = fromPassphrase(*passphraseFile, age.NewScryptRecipient)
		}
		if err != nil {
			return usageError("%w", err)
		}
		encrypted := len(recipients) > 0
		if !flags.Changed("secrets") {
			*withSecrets = encrypted
		}
		file, err := backupPath(append(args, ".")[0], encrypted)
		if err != nil {
			return err
		}
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		described, err := nova.backUp(command.Context(), file, recipients, *withSecrets)
		if err != nil {
			return fmt.Errorf("no backup was written: %w", err)
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), struct {
				File      string `json:"file"`
				Encrypted bool   `json:"encrypted"`
				archive.Description
			}{file, encrypted, described})
		}
		fmt.Fprintf(command.OutOrStdout(), "Wrote %s\n%s\n", file, describeSecrecy(encrypted, *withSecrets))
		return nil
	}
	return command
}

func describeSecrecy(encrypted, withSecrets bool) string {
	switch {
	case encrypted && withSecrets:
		return "It is encrypted, and holds the secrets. Keep its passphrase or key off this host."
	case encrypted:
		return "It is encrypted, and holds no secrets, passwords or PINs."
	case withSecrets:
		return "It is not encrypted, and holds the secrets: whoever reads it can run the house."
	default:
		return "It is not encrypted, so secrets, passwords and PINs were left out. Encrypt it to include them."
	}
}

func fromPassphrase[T any](file string, derive func(string) (T, error)) (key T, err error) {
	passphrase, err := secrets.Read(file)
	if err != nil {
		return key, fmt.Errorf("--passphrase-file: %w", err)
	}
	return derive(passphrase)
}

func backupPath(target string, encrypted bool) (string, error) {
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		target = filepath.Join(target, archive.FileName("nova-", time.Now(), encrypted))
	}
	if _, err := os.Lstat(target); err == nil {
		return "", fmt.Errorf("%s exists already; choose another name", target)
	}
	if info, err := os.Stat(filepath.Dir(target)); err != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no folder %s; mount its storage, or create it", filepath.Dir(target))
	}
	return target, nil
}

// backUp encrypts here, so that no passphrase reaches Nova.
func (c *connection) backUp(ctx context.Context, file string, recipients []age.Recipient, withSecrets bool) (archive.Description, error) {
	dir, err := os.MkdirTemp("", "nova-backup-")
	if err != nil {
		return archive.Description{}, err
	}
	defer os.RemoveAll(dir)
	backup, err := c.take(ctx, filepath.Join(dir, "nova.db"), withSecrets)
	if err != nil {
		return archive.Description{}, err
	}
	if withSecrets && c.cluster != nil {
		// What a cluster stores is valid, and its references are all that is needed here.
		set, _ := manifestsOf(backup)
		for _, ref := range manifest.Secrets(set.Objects()) {
			value, err := c.cluster.Secret(ctx, ref)
			if err != nil {
				return archive.Description{}, err
			}
			if value != nil {
				backup.Files[path.Join(archive.Secrets, ref.Path())] = value
			}
		}
	}
	return backup.Description, archive.Save(file, recipients, func(out io.Writer) error { return archive.Write(out, backup) })
}

func (c *connection) take(ctx context.Context, database string, withSecrets bool) (*archive.Backup, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := backupv1.NewBackupServiceClient(c.home).Take(ctx, &backupv1.TakeRequest{Secrets: withSecrets})
	if err != nil {
		return nil, err
	}
	chunks := &rpc.ChunkReader[*backupv1.TakeResponse]{Receive: stream.Recv}
	backup, err := archive.Read(chunks, database)
	if chunks.Err != nil && !errors.Is(chunks.Err, io.EOF) {
		return nil, chunks.Err
	}
	return backup, err
}

func manifestsOf(backup *archive.Backup) (manifest.Set, error) {
	var reader manifest.Reader
	for _, name := range slices.Sorted(maps.Keys(backup.Under(archive.Manifests))) {
		reader.Read(name, bytes.NewReader(backup.Files[name]))
	}
	if len(reader.Problems) > 0 {
		return reader.Set, fmt.Errorf("this Nova refuses a manifest in it: %s; --keep-manifests restores the rest", printable(manifest.Describe(reader.Problems[0])))
	}
	return reader.Set, nil
}

// printBackups adds a row to nova status, if backups are scheduled.
func printBackups(table io.Writer, householdStatus []byte) {
	var household v1.HouseholdStatus
	if json.Unmarshal(householdStatus, &household) != nil || household.Backup == nil {
		return
	}
	state := "none yet"
	if last := household.Backup.LastTaken; last != nil {
		state = "last taken " + last.Local().Format(time.DateTime)
	}
	if problem := household.Backup.Problem; problem != "" {
		state += "; " + printable(problem)
	}
	fmt.Fprintf(table, "Backups\t%s\n", state)
}
