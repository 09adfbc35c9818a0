package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/adapters"
	"nova.home.arpa/nova/cmd/nova/internal/conformance"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/cmd/nova/internal/scaffold"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/mqtt"
)

func newAdapterCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "adapter", Short: "Write and check a device adapter", Args: cobra.NoArgs}
	command.AddCommand(newAdapterCheckCommand(g), &cobra.Command{
		Use:     "new FOLDER",
		Short:   "Write a working adapter in Go, named after its folder",
		Example: "  nova adapter new pond",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := scaffold.Write(args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(command.OutOrStdout(), "Wrote %s. In that folder, run:\n  go mod tidy && go build\n  nova adapter check adapter.yaml --act terrarium\n", args[0])
			return err
		},
	})
	return command
}

func newServeMQTTCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mqtt", Short: "Adapt the devices on an MQTT broker, as the NOVA_ADAPTER variables say", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return mqtt.Run(command.Context()) },
	}
}

func newAdapterCheckCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "check PATH [NAME]",
		Short: "Hold the DeviceAdapter in a manifest to the contract",
		Long: `Check starts a copy of the adapter, or calls an external one, and holds it to the contract. NAME picks one of several.

It only reads, unless --act names a device. Then it changes each of that device's settings by the least
step, and puts it back. That does not pass Nova's gate, so no limit applies and nothing is journalled.`,
		Example: "  nova adapter check adapter.yaml --act terrarium",
		Args:    cobra.RangeArgs(1, 2),
	}
	var subject conformance.Subject
	command.Flags().StringSliceVar(&subject.Act, "act", nil, "a DEVICE to work, or DEVICE/CAPABILITY, which what is sensitive needs")
	command.Flags().DurationVar(&subject.Patience, "timeout", 10*time.Second, "how long each step may take")
	secretsDir, asJSON := secretsFlag(g, command), jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		declared, err := findAdapter(command, args[0], args[1:])
		if err != nil {
			return err
		}
		subject.Name = declared.Name
		var found []conformance.Finding
		if external := declared.Spec.External; external != nil {
			subject.Address = string(external.Address)
			found, err = checkExternal(command.Context(), g, subject)
		} else if g.inCluster() {
			return usageError("a copy of this adapter would run on this host, not in the cluster; leave out --namespace, and name a folder of its Secrets with --secrets")
		} else {
			found, err = checkCopy(command.Context(), adapters.Launch{Spec: declared.Spec, SecretsDir: secretsDir()}, subject)
		}
		if err != nil {
			return err
		}
		return printFindings(command, found, *asJSON)
	}
	return command
}

func findAdapter(command *cobra.Command, path string, names []string) (v1.DeviceAdapter, error) {
	set, problems := manifest.Load(path)
	if len(problems) > 0 {
		printProblems(command.ErrOrStderr(), "", problems)
		return v1.DeviceAdapter{}, errors.New("the manifests are not valid")
	}
	declared := slices.DeleteFunc(config.Read(&resourcesv1.WatchResponse{Objects: set.Objects()}).DeviceAdapters, func(a v1.DeviceAdapter) bool {
		return len(names) > 0 && a.Name != names[0]
	})
	switch {
	case len(declared) == 1:
		return declared[0], nil
	case len(declared) > 1:
		return v1.DeviceAdapter{}, usageError("%s has %d DeviceAdapters; add the name of one", path, len(declared))
	case len(names) > 0:
		return v1.DeviceAdapter{}, usageError("%s has no DeviceAdapter named %q", path, names[0])
	default:
		return v1.DeviceAdapter{}, usageError("%s has no DeviceAdapter", path)
	}
}

func checkExternal(ctx context.Context, g *globals, subject conformance.Subject) (_ []conformance.Finding, err error) {
	identity := func(_ context.Context, role pki.Role) (*pki.Credentials, error) {
		return pki.Open(host.TLSDir(g.dataDir(), role))
	}
	if g.inCluster() {
		household, err := kube.Find(ctx, g.cluster)
		if err != nil {
			return nil, err
		}
		identity = household.Identity
	}
	if subject.Home, err = identity(ctx, pki.Home); err == nil {
		subject.Stranger, err = identity(ctx, pki.Turn)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check an external adapter on the host where nova up issued its certificate, or with its cluster's --namespace", err)
	}
	return conformance.Check(ctx, subject), nil
}

// checkCopy runs the adapter under an authority of its own, so that no household trusts it.
func checkCopy(ctx context.Context, launch adapters.Launch, subject conformance.Subject) ([]conformance.Finding, error) {
	dir, err := os.MkdirTemp("", "nova-adapter-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	authority, err := pki.NewAuthority(time.Now())
	if err != nil {
		return nil, err
	}
	issue := func(role pki.Role, name string) (pki.Bundle, error) {
		return authority.Issue(pki.Identity{Household: "check", Role: role, Name: name}, time.Now())
	}
	var homeErr, strangerErr error
	subject.Home, homeErr = pki.FromSource(func() (pki.Bundle, error) { return issue(pki.Home, "") })
	subject.Stranger, strangerErr = pki.FromSource(func() (pki.Bundle, error) { return issue(pki.Satellite, "stranger") })
	launch.Dir = filepath.Join(dir, "tls")
	bundle, err := issue(pki.Adapter, subject.Name)
	if err := errors.Join(homeErr, strangerErr, err, pki.WriteBundle(launch.Dir, bundle)); err != nil {
		return nil, err
	}

	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	started := make(chan string, 1)
	running.Go(func() {
		stop(fmt.Errorf("the adapter stopped: %w", launch.Run(ctx, func(address string) { started <- address })))
	})
	select {
	case subject.Address = <-started:
		return conformance.Check(ctx, subject), context.Cause(ctx)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func printFindings(command *cobra.Command, found []conformance.Finding, asJSON bool) (err error) {
	failed := 0
	for _, finding := range found {
		line := "ok    " + finding.Check
		if finding.Problem != "" {
			failed, line = failed+1, "FAIL  "+finding.Check+": "+finding.Problem
		}
		if !asJSON {
			fmt.Fprintln(command.OutOrStdout(), printable(line))
		}
	}
	if asJSON {
		err = printJSON(command.OutOrStdout(), found)
	}
	if err == nil && failed > 0 {
		err = fmt.Errorf("%s failed", counted(failed, "check"))
	}
	return err
}
