package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/workloads/satellite/sound"
)

func newDevicesCommand(backend *sound.Backend) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "devices",
		Short: "List the microphones and loudspeakers",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			devices, err := backend.Devices()
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(devices)
			}
			if len(devices) == 0 {
				return fmt.Errorf("%s has no sound devices: plug one in, and check that this user is in the audio group", *backend)
			}
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "KIND\tNAME\tDESCRIPTION")
			for _, device := range devices {
				description := strings.Join(strings.Fields(device.Description), " ")
				if device.Default {
					description += " (default)"
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", device.Kind, device.Name, description)
			}
			return table.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
