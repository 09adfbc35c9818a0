package host

import (
	"context"
	"encoding/json"
	"reflect"
	"sync"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/backup"
)

// keepBackups runs that workload while the Household has a schedule, and afresh when that changes.
// The demo's backups would push a real house's out of their folder, so it takes none.
func (h *Host) keepBackups(ctx context.Context, manifests *directory.Service) error {
	credentials, err := pki.Open(TLSDir(h.options.DataDir, pki.Backup))
	if err != nil || h.options.Demo {
		return err
	}
	home, err := rpc.Dial(h.Addresses.Home, credentials, pki.Home)
	if err != nil {
		return err
	}
	defer home.Close()
	var keepers sync.WaitGroup
	defer keepers.Wait()
	for ctx.Err() == nil {
		settings := backupSettings(manifests.Objects().Now())
		keeping, stop := context.WithCancel(ctx)
		if settings != nil && settings.Folder != "" {
			keepers.Go(func() { backup.Keep(keeping, backupv1.NewBackupServiceClient(home), *settings) })
		}
		for objects := range manifests.Objects().All(ctx) {
			if !reflect.DeepEqual(backupSettings(objects), settings) {
				break
			}
		}
		stop()
	}
	return nil
}

func backupSettings(objects []*resourcesv1.Object) *v1.BackupSettings {
	var household v1.Household
	for _, object := range objects {
		if object.GetKind() == v1.KindHousehold {
			_ = json.Unmarshal(object.GetJson(), &household) // It was admitted.
		}
	}
	return household.Spec.Backup
}
