package main

import (
	"context"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/dashboard/agent"
)

// stdioToken is what the journal and the owner's page call an agent that comes this way.
const stdioToken = "nova mcp"

func newMCPCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve Nova's tools to a coding agent, over standard input and output",
		Long: `Serve Nova's tools to a coding agent, with the Model Context Protocol over standard input and output.

The agent acts as a token of the owner's. It is never a tap: a sensitive action, and a change to people,
grants or risks, waits for one on the page. Nova need not be running yet. docs/agents.md lists the tools.`,
		Example: "  nova mcp\n  nova mcp --namespace home --rights view,activity",
		Args:    cobra.NoArgs,
	}
	chosenRights := rightsFlag(command, "view", "control", "activity", "configure", "administer")
	command.RunE = func(command *cobra.Command, _ []string) error {
		rights, err := chosenRights()
		if err != nil {
			return err
		}
		visitor := &accessv1.Visitor{Person: rpc.Owner, Token: stdioToken, Rights: rights}
		// Each call connects afresh, since an agent outlasts the installs and restarts that it makes.
		server := agent.NewServer(func(ctx context.Context, call func(context.Context, agent.Household) error) error {
			household := agent.Household{Visitor: visitor, Diagnose: func(ctx context.Context) (*doctorv1.DiagnoseResponse, error) { return g.diagnose(ctx), nil }}
			if nova, err := g.connect(ctx); err != nil {
				household.Home, household.Turn = unreachable{err}, unreachable{err}
			} else {
				defer nova.close()
				household.Home, household.Turn = nova.home, nova.turn
			}
			return call(rpc.ForVisitor(ctx, visitor), household)
		})
		err = server.Run(command.Context(), &mcp.IOTransport{Reader: io.NopCloser(command.InOrStdin()), Writer: unclosed{command.OutOrStdout()}})
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	}
	return command
}

// unreachable fails every call, so that the doctor can still say why.
type unreachable struct{ cause error }

func (u unreachable) Invoke(context.Context, string, any, any, ...grpc.CallOption) error {
	return u.cause
}

func (u unreachable) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, u.cause
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
