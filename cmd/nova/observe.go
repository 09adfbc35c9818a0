package main

import (
	"github.com/spf13/cobra"

	"nova.home.arpa/nova/cmd/nova/internal/export"
)

// observe gives a command that runs workloads its flags for metrics and traces.
func observe(command *cobra.Command) *cobra.Command {
	metrics := command.Flags().String("metrics-listen", "", "the port or address for Prometheus metrics, such as 9464; on loopback unless a host is named (default off)")
	collector := command.Flags().String("otlp-endpoint", "", "a collector's OTLP/HTTP address for traces, such as http://localhost:4318 (default off)")
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if *metrics != "" {
			address, err := export.MetricsAddress(*metrics)
			if err != nil {
				return usageError("%w", err)
			}
			stop, err := export.Metrics(address)
			if err != nil {
				return err
			}
			defer stop()
		}
		if *collector != "" {
			address, err := export.TracesURL(*collector)
			if err != nil {
				return usageError("%w", err)
			}
			stop, err := export.Traces(command.Context(), address)
			if err != nil {
				return err
			}
			defer stop()
		}
		return run(command, args)
	}
	return command
}
