package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/camera"
)

func newServeCameraCommand(g *globals) *cobra.Command {
	var homeAddress string
	var secretsDir func() string
	command := newWorkloadCommand("camera", "Show and record cameras with FFmpeg", "127.0.0.1:7443", func(ctx context.Context, p pod) error {
		homeConn, err := p.follow(homeAddress, pki.Home)
		if err != nil {
			return err
		}
		workload := camera.New(camera.Options{
			Credentials: p.credentials, Home: homeConn, FootageDir: filepath.Join(g.dataDir(), "footage"), SecretsDir: secretsDir(),
		})
		return p.serve(ctx, workload.Ready, workload.Run)
	})
	requiredFlag(command, &homeAddress, "home", "home's address")
	secretsDir = secretsFlag(g, command)
	return command
}
