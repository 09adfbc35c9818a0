package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
)

// newServeDoctorCommand is the pod of helm test. It calls Services with a certificate that is good
// for nothing but a diagnosis, and so needs neither the owner's nor the right to forward ports.
func newServeDoctorCommand() *cobra.Command {
	command := &cobra.Command{Use: "doctor", Short: "Check each household from within the cluster, and end", Args: cobra.NoArgs}
	var resources string
	requiredFlag(command, &resources, "resources", "the operator's address")
	watched := command.Flags().StringArray("watch-namespace", nil, "a namespace to look in (default all)")
	wait := waitFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, out, deadline := command.Context(), command.OutOrStdout(), time.Now().Add(*wait)
		namespaces, err := kube.Namespaces(ctx, *watched)
		if err == nil && len(namespaces) == 0 {
			err = errors.New("there is no Household, so the install is not complete; apply one, and test again")
		}
		for _, namespace := range namespaces {
			fmt.Fprintf(out, "The household in %s:\n", namespace)
			diagnosis := diagnoseUntil(ctx, deadline, func(ctx context.Context) *doctorv1.DiagnoseResponse {
				return diagnoseServices(ctx, namespace, resources)
			})
			if failure := reportDiagnosis(out, diagnosis, false); failure != nil {
				err = errors.Join(err, fmt.Errorf("in %s, %w", namespace, failure))
			}
		}
		return err
	}
	return command
}

func diagnoseServices(ctx context.Context, namespace, resources string) *doctorv1.DiagnoseResponse {
	household, err := kube.FindAs(ctx, kube.Target{Namespace: namespace}, pki.Doctor)
	var nova *connection
	if err == nil {
		nova, err = dialAll(host.Addresses{Home: household.Service(pki.Home), Turn: household.Service(pki.Turn), Resources: resources}, household.Credentials)
	}
	if err != nil {
		return clusterUnreached(err)
	}
	defer nova.close()
	return doctor.Diagnose(ctx, reachInCluster(nova, household))
}
