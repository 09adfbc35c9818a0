package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/workloads/nodeagent/gpu"
)

func newCardsCommand(o *options) *cobra.Command {
	var follow bool
	command := &cobra.Command{
		Use:   "cards",
		Short: "Print, as JSON, what the NVIDIA driver says of each card; needs no cluster",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if follow {
				return gpu.Stream(command.Context(), o.driver(), command.OutOrStdout())
			}
			driver, err := gpu.Load(o.driver())
			if err != nil {
				return err
			}
			reading := driver.Read()
			out := json.NewEncoder(command.OutOrStdout())
			out.SetIndent("", "  ")
			if err := out.Encode(reading); err != nil || !reading.Faulty() {
				return err
			}
			return errors.New("not every card answers: see the problem above")
		},
	}
	command.Flags().BoolVar(&follow, "follow", false, "print a line each second, until a fault or for five minutes")
	command.Flags().Bool("json", true, "print JSON, as always")
	return command
}
