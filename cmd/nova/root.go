package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/internal/logs"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/internal/version"
)

// globals are the flags that every command has.
type globals struct {
	data    string
	cluster kube.Target
}

func newRootCommand() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:     "nova",
		Short:   "A private voice assistant and wall panel, above Home Assistant",
		Version: version.Version,
	}
	root.PersistentFlags().StringVar(&g.data, "data", "", "the data directory (default $NOVA_DATA, else ~/.local/share/nova)")
	g.addClusterFlags(root)
	root.AddCommand(
		g.logToFile(logs.Keep(observe(newUpCommand(g)))),
		newSayCommand(g),
		newStatusCommand(g),
		newDoctorCommand(g),
		newLogsCommand(g),
		newWhyCommand(g),
		newJournalCommand(g),
		newPurgeCommand(g),
		newLoginLinkCommand(g),
		newTokenCommand(g),
		newWebhookCommand(g),
		newPairCommand(g),
		newValidateCommand(g),
		newPlanCommand(g),
		newDiscoverCommand(g),
		newApplyCommand(g),
		newExportCommand(g),
		newMCPCommand(g),
		newAdapterCommand(g),
		newBackupCommand(g),
		newRestoreCommand(g),
		logs.Keep(newKioskCommand(g)),
		newEvalCommand(g),
		logs.Keep(newServeCommand(g)),
	)
	g.addCompletions(root)
	return root
}

func (g *globals) dataDir() string {
	home, _ := os.UserHomeDir() // Without one, the default lies under the working directory.
	shared := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	return cmp.Or(g.data, os.Getenv("NOVA_DATA"), filepath.Join(shared, "nova"))
}

var usageError = program.Usagef

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print the result as JSON")
}

// printJSON writes a value, or a protobuf message with its empty fields, as one indented document.
func printJSON(out io.Writer, value any) error {
	if message, ok := value.(proto.Message); ok {
		encoded, err := protojson.MarshalOptions{EmitDefaultValues: true}.Marshal(message)
		if err != nil {
			return err
		}
		value = json.RawMessage(encoded)
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
