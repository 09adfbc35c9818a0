package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/internal/pki"
)

// hostOnly lists the commands that have no meaning for a cluster.
var hostOnly = []string{"up", "eval", "serve"}

func (g *globals) addClusterFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&g.cluster.Namespace, "namespace", "", "reach the household in this namespace of a cluster")
	flags.StringVar(&g.cluster.Kubeconfig, "kubeconfig", "", "that cluster's kubeconfig (default $KUBECONFIG, else ~/.kube/config)")
	flags.StringVar(&g.cluster.Context, "context", "", "the kubeconfig's context to use")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		switch path := strings.Fields(command.CommandPath()); {
		case !g.inCluster():
			return nil
		case command.CommandPath() == "nova pair":
			return errors.New("a cluster issues a satellite's certificate with no code: declare the Satellite with paired: {}, and copy the Secret nova-satellite-NAME-tls to it, as docs/satellites.md says")
		case len(path) > 1 && slices.Contains(hostOnly, path[1]):
			return fmt.Errorf("%s runs on this host, and takes no --namespace, --kubeconfig or --context", path[1])
		case g.data != "":
			return errors.New("--data names a Nova on this host; leave it out to reach a cluster")
		default:
			return nil
		}
	}
}

func (g *globals) inCluster() bool { return g.cluster != kube.Target{} }

func connectCluster(ctx context.Context, target kube.Target) (*connection, error) {
	household, err := kube.Find(ctx, target)
	if err != nil {
		return nil, err
	}
	connected, err := dialCluster(household)
	if err != nil {
		return nil, err
	}
	if !answers(ctx, connected.home) {
		if err := household.Check(ctx, pki.Home); err != nil {
			connected.close()
			return nil, err
		}
	}
	if connected.pageURL == "" {
		connected.pageURL = "http://localhost:8080"
		connected.pageNote = "No ingress serves the page yet. To reach it, run: kubectl --namespace " +
			household.Namespace + " port-forward service/nova-dashboard 8080"
	}
	return connected, nil
}

func dialCluster(household *kube.Household) (*connection, error) {
	home, homeErr := household.Dial(pki.Home)
	turn, turnErr := household.Dial(pki.Turn)
	resources, resourcesErr := household.Dial(pki.Operator)
	return &connection{home: home, turn: turn, resources: resources, cluster: household, pageURL: household.PageURL}, errors.Join(homeErr, turnErr, resourcesErr)
}
