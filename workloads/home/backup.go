package home

import (
	"context"
	"embed"

	"nova.home.arpa/nova/workloads/home/backup"
	"nova.home.arpa/nova/workloads/home/store"
)

// migrations are every part's, so that a database is judged whole before any part touches it. A part
// gives store.Migrate the name of its folder.
//
//go:embed */migrations/*.sql */*/migrations/*.sql
var migrations embed.FS

// Directory is a data directory, for restoring into while no Nova runs from it.
func Directory(dataDir string) backup.Directory {
	return backup.Directory{Path: dataDir, Known: store.Known(migrations)}
}

func (h *Home) wireBackup(_ context.Context, options Options) error {
	service := &backup.Service{
		Directory: Directory(options.DataDir), DB: h.db, Demo: options.Demo, Restored: h.restored,
		Resources: h.resources, Compiled: &h.state.Compiled,
		ManifestsDir: options.ManifestsDir, TokenFile: options.TokenFile,
	}
	h.serve(service, backup.Callers)
	h.account.Judges = append(h.account.Judges, service.Judge)
	h.account.Losses = append(h.account.Losses, service.Loss)
	h.loops = append(h.loops, service.Run)
	return nil
}
