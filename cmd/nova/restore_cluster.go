package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"time"

	"google.golang.org/protobuf/proto"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/archive"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home"
)

// restartTime covers the longest pause that a kubelet makes before it starts a container again.
const restartTime = 6 * time.Minute

// intoCluster rehearses every write before the first. The manifests go before the database, since home
// ends the sign-ins of people whom no manifest names.
func (r *restoration) intoCluster(ctx context.Context, g *globals, backup *archive.Backup, set manifest.Set) error {
	nova, err := g.connect(ctx)
	if err != nil {
		return err
	}
	service := backupv1.NewBackupServiceClient(nova.home)
	before, err := service.GetRestore(ctx, &backupv1.GetRestoreRequest{})
	if err != nil {
		return err
	}
	if err := r.sendDatabase(ctx, service, backup, true); err != nil {
		return err
	}
	present, err := declaredIn(ctx, nova)
	if err != nil {
		return err
	}
	var objects []*resourcesv1.Object
	if !r.keepManifests {
		objects = r.fit(set, present)
	}
	absent, err := r.absentSecrets(ctx, nova, backup, append(objects, present...))
	if err != nil {
		return err
	}
	write := func(dryRun bool) error {
		for ref, value := range absent {
			if err := nova.cluster.PutSecret(ctx, ref, value, dryRun); err != nil {
				return err
			}
		}
		for _, object := range objects {
			if err := nova.cluster.Put(ctx, object, dryRun); err != nil {
				return err
			}
		}
		return nil
	}
	if err := write(true); err != nil || r.dryRun {
		return err
	}
	if len(objects) > 0 {
		r.Replaced = home.Directory(g.dataDir()).NewReplaced()
		if err := keepManifests(r.Replaced, present); err != nil {
			return err
		}
	}
	r.begun = true
	if err = write(false); err == nil {
		err = r.sendDatabase(ctx, service, backup, false)
	}
	if err != nil {
		return fmt.Errorf("%w; run it again", err)
	}
	r.Restored = true
	r.note("The earlier database is kept in replaced/ on home's volume.")
	if len(backup.Under(archive.Paired)) > 0 {
		r.note("A cluster has its own authority, so paired satellites need new certificates.")
	}
	return awaitRestart(ctx, service, before)
}

func (r *restoration) sendDatabase(ctx context.Context, service backupv1.BackupServiceClient, backup *archive.Backup, dryRun bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := service.Restore(ctx)
	if err != nil {
		return err
	}
	err = archive.Write(rpc.ChunkWriter(func(chunk []byte) error {
		return stream.Send(&backupv1.RestoreRequest{Chunk: chunk, DryRun: dryRun, AcceptJournalFaults: r.acceptJournalFaults})
	}), &archive.Backup{Description: backup.Description, Database: backup.Database})
	// A stream that home has ended gives its reason only to a receiver.
	if err == nil || errors.Is(err, io.EOF) {
		_, err = stream.CloseAndRecv()
	}
	return err
}

func declaredIn(ctx context.Context, nova *connection) (objects []*resourcesv1.Object, err error) {
	listed, err := resourcesv1.NewResourcesServiceClient(nova.resources).List(ctx, &resourcesv1.ListRequest{})
	for _, record := range listed.GetRecords() {
		if record.GetVersion() != "" {
			objects = append(objects, record.GetObject())
		}
	}
	return objects, err
}

// fit returns the backup's manifests as the cluster should have them. The Household keeps what says
// where it runs, which another place's backup cannot know.
func (r *restoration) fit(set manifest.Set, present []*resourcesv1.Object) []*resourcesv1.Object {
	objects, own := set.Declared(), manifest.ByKey(present)
	for i, object := range objects {
		key := manifest.KeyOf(object)
		if key.Kind != v1.KindHousehold {
			continue
		}
		spec, _ := manifest.Value(object, "spec").(map[string]any)
		if spec == nil {
			spec = map[string]any{}
		}
		delete(spec, "cluster")
		for field, given := range map[string]string{"cluster": "spec.cluster", "backup": "spec.backup", "homeAssistant": "spec.homeAssistant.url"} {
			if manifest.Value(own[key], given) != nil {
				spec[field] = manifest.Value(own[key], "spec."+field)
			}
		}
		objects[i] = manifest.WithSpec(key, object.GetJson(), spec)
	}
	restored := manifest.ByKey(objects)
	for _, object := range present {
		if key := manifest.KeyOf(object); len(objects) > 0 && restored[key] == nil {
			r.note("%s is not in the backup, and was left as it is.", key)
		}
	}
	return objects
}

// absentSecrets returns those that the objects refer to, and that only the backup has.
func (r *restoration) absentSecrets(ctx context.Context, nova *connection, backup *archive.Backup, objects []*resourcesv1.Object) (map[v1.SecretKeyRef][]byte, error) {
	absent := map[v1.SecretKeyRef][]byte{}
	for _, ref := range manifest.Secrets(objects) {
		saved := backup.Files[path.Join(archive.Secrets, ref.Path())]
		switch present, err := nova.cluster.Secret(ctx, ref); {
		case err != nil:
			return nil, err
		case present == nil && saved == nil:
			r.note("The manifests refer to the Secret %s, which the backup lacks.", ref.Path())
		case present == nil:
			absent[ref] = saved
		case saved != nil && !bytes.Equal(present, saved):
			r.note("The Secret %s differs from the backup's, and was left as it is.", ref.Path())
		}
	}
	return absent, nil
}

func keepManifests(dir string, objects []*resourcesv1.Object) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = archive.Save(filepath.Join(dir, "manifests.yaml"), nil, func(out io.Writer) error { return manifest.Print(out, objects) })
	}
	if err != nil {
		return fmt.Errorf("keep the cluster's manifests: %w", err)
	}
	return nil
}

func awaitRestart(ctx context.Context, service backupv1.BackupServiceClient, before *backupv1.GetRestoreResponse) error {
	ctx, cancel := context.WithTimeout(ctx, restartTime)
	defer cancel()
	for {
		if now, err := service.GetRestore(ctx, &backupv1.GetRestoreRequest{}); err == nil && !proto.Equal(now, before) {
			return nil
		}
		select {
		case <-ctx.Done():
			return errors.New("home has the backup, and has not started from it yet; see kubectl get pods, and home's log")
		case <-time.After(250 * time.Millisecond):
		}
	}
}
