package main

import (
	"context"
	"net"

	"github.com/spf13/cobra"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/backup"
)

func newServeBackupCommand() *cobra.Command {
	var homeAddress string
	var settings v1.BackupSettings
	command := newWorkloadCommand("backup", "Store backups on a schedule", "127.0.0.1:0", func(ctx context.Context, p pod) error {
		home, err := p.follow(homeAddress, pki.Home)
		if err != nil {
			return err
		}
		defer home.Close()
		return p.serve(ctx, func() bool { return true }, func(ctx context.Context, listener net.Listener) error {
			_ = listener.Close() // Nothing calls it.
			backup.Keep(ctx, backupv1.NewBackupServiceClient(home), settings)
			return nil
		})
	})
	requiredFlag(command, &homeAddress, "home", "home's address")
	requiredFlag(command, &settings.Folder, "folder", "where the backups go")
	command.Flags().Int32Var(&settings.EveryHours, "every-hours", 24, "hours from one backup to the next")
	command.Flags().Int32Var(&settings.Keep, "keep", 7, "how many backups to keep")
	command.Flags().StringArrayVar(&settings.Recipients, "recipient", nil, "an age public key to encrypt to")
	return command
}
