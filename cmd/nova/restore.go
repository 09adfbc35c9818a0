package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/spf13/cobra"

	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/home"
	"nova.home.arpa/nova/workloads/home/backup"
	"nova.home.arpa/nova/workloads/home/store"
)

// restoration is one run of nova restore. Its exported fields are what --json prints.
type restoration struct {
	archive.Description
	Restored bool `json:"restored"`
	// Replaced is the folder that keeps what was there before.
	Replaced string   `json:"replaced,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	dryRun, keepManifests, acceptJournalFaults bool
	// begun is set once anything may have changed.
	begun bool
}

func newRestoreCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Check a backup, and put it in place of the database and the manifests",
		Long: `Check a backup, and put it in place of the database and the manifests.

Nothing changes unless the whole backup is sound, and what it replaces is kept. On one host, stop Nova
first. In a cluster, home restarts.`,
		Example: `  nova restore house.tar.gz --dry-run
  nova --namespace home restore house.tar.gz.age --passphrase-file passphrase.txt`,
		Args: cobra.ExactArgs(1),
	}
	var r restoration
	flags, asJSON := command.Flags(), jsonFlag(command)
	passphraseFile := flags.String("passphrase-file", "", "decrypt with the passphrase in this file")
	identityFile := flags.String("identity", "", "decrypt with the private key in this file from age-keygen")
	flags.BoolVar(&r.dryRun, "dry-run", false, "check the backup, and change nothing")
	flags.BoolVar(&r.keepManifests, "keep-manifests", false, "leave the manifests as they are, as when they come from git")
	flags.BoolVar(&r.acceptJournalFaults, "accept-journal-faults", false, "restore a journal whose chain does not verify")
	command.MarkFlagsMutuallyExclusive("passphrase-file", "identity")
	command.RunE = func(command *cobra.Command, args []string) error {
		identities, err := readIdentities(*passphraseFile, *identityFile)
		if err != nil {
			return usageError("%w", err)
		}
		switch err := r.run(command.Context(), g, args[0], identities); {
		case err != nil && r.begun:
			return fmt.Errorf("the restore of %s is not finished: %w", args[0], err)
		case err != nil:
			return fmt.Errorf("nothing was restored from %s: %w", args[0], err)
		case *asJSON:
			return printJSON(command.OutOrStdout(), r)
		}
		r.print(command.OutOrStdout())
		return nil
	}
	return command
}

func readIdentities(passphraseFile, identityFile string) ([]age.Identity, error) {
	if passphraseFile != "" {
		identity, err := fromPassphrase(passphraseFile, age.NewScryptIdentity)
		return []age.Identity{identity}, err
	}
	if identityFile == "" {
		return nil, nil
	}
	var identities []age.Identity
	text, err := secrets.Read(identityFile)
	if err == nil {
		identities, err = age.ParseIdentities(strings.NewReader(text))
	}
	if err != nil {
		return nil, fmt.Errorf("--identity: %w; give the file that age-keygen wrote", err)
	}
	return identities, nil
}

func (r *restoration) run(ctx context.Context, g *globals, name string, identities []age.Identity) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := archive.Decrypt(file, identities)
	if errors.Is(err, archive.ErrEncrypted) {
		return fmt.Errorf("%w; give --passphrase-file or --identity", err)
	}
	if err != nil {
		return err
	}
	directory := home.Directory(g.dataDir())
	if r.dryRun || g.inCluster() {
		if directory.Path, err = os.MkdirTemp("", "nova-restore-"); err != nil {
			return err
		}
		defer os.RemoveAll(directory.Path)
	} else {
		lock, err := store.Lock(directory.Path)
		if errors.Is(err, store.ErrInUse) {
			return fmt.Errorf("a Nova is running from %s; stop it first, or only check the backup with --dry-run", directory.Path)
		}
		if err != nil {
			return err
		}
		defer lock.Close()
		if _, err := directory.Finish(); err != nil {
			return err
		}
	}
	staged, err := directory.Stage(plain)
	if err != nil {
		return err
	}
	defer staged.Discard()
	r.Description = staged.Description
	set, err := manifestsOf(staged.Backup)
	if r.keepManifests {
		for name := range staged.Under(archive.Manifests) {
			delete(staged.Files, name)
		}
	} else if err != nil {
		return err
	}
	if g.inCluster() {
		return r.intoCluster(ctx, g, staged.Backup, set)
	}
	return r.ontoHost(ctx, directory, staged, set)
}

func (r *restoration) ontoHost(ctx context.Context, directory backup.Directory, staged *backup.Staged, set manifest.Set) (err error) {
	if err := directory.Check(ctx, staged.Database, r.acceptJournalFaults); err != nil || r.dryRun {
		return err
	}
	for _, name := range staged.Yield() {
		r.note("%s differs from the backup's, and was left as it is.", name)
	}
	if err := staged.Commit(); err != nil {
		return err
	}
	r.begun = true
	if r.Replaced, err = directory.Finish(); err != nil {
		return err
	}
	r.Restored = true
	if r.Demo {
		r.note("It is of the demo: start Nova with nova up --demo.")
		return nil
	}
	for _, ref := range manifest.Secrets(set.Objects()) {
		name := path.Join(directory.Path, archive.Secrets, ref.Path())
		if _, err := os.Stat(name); err != nil {
			r.note("The manifests refer to the secret %s, which the backup lacks.", name)
		}
	}
	if len(staged.Under(archive.Manifests)) > 0 {
		r.note("The manifests are in %s, which nova up reads unless it is given --config.", path.Join(directory.Path, archive.Manifests))
	}
	return nil
}

func (r *restoration) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *restoration) print(out io.Writer) {
	which := fmt.Sprintf("backup of %s, by Nova %s", r.Taken.Local().Format(time.DateTime), printable(r.Nova))
	if !r.Restored {
		fmt.Fprintf(out, "The %s, is sound. Nothing was changed.\n", which)
		return
	}
	fmt.Fprintf(out, "Restored the %s.\n", which)
	if r.Replaced != "" {
		fmt.Fprintln(out, "What it replaced is kept in", r.Replaced)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(out, printable(note))
	}
	if !r.Secrets {
		fmt.Fprintln(out, "It holds no passwords or PINs, so set those again; nova login-link signs a browser in.")
	}
	fmt.Fprintln(out, "Sign-ins, tokens and grants are as they were then: revoke again any that you have ended since.")
}
