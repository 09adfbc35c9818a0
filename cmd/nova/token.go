package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

func newTokenCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "token", Short: "Make, list and revoke bearer tokens for phones and agents", Args: cobra.NoArgs}
	command.AddCommand(newTokenCreateCommand(g), newTokenListCommand(g), newTokenRevokeCommand(g))
	return command
}

func (g *globals) accounts(command *cobra.Command) (identityv1.AccountServiceClient, error) {
	nova, err := g.connect(command.Context())
	if err != nil {
		return nil, err
	}
	return identityv1.NewAccountServiceClient(nova.home), nil
}

func rightWords(rights []accessv1.Right) string {
	var words []string
	for _, right := range rights {
		words = append(words, right.Word())
	}
	return strings.Join(words, ",")
}

// rightsFlag adds --rights, and returns what reads it.
func rightsFlag(command *cobra.Command, usual ...string) func() ([]accessv1.Right, error) {
	all := accessv1.Role_ROLE_OWNER.Rights()
	words := command.Flags().StringSlice("rights", usual, "what it may do, of "+rightWords(all))
	return func() (rights []accessv1.Right, _ error) {
		for _, word := range *words {
			i := slices.IndexFunc(all, func(right accessv1.Right) bool { return strings.EqualFold(right.Word(), strings.TrimSpace(word)) })
			if i < 0 {
				return nil, usageError("--rights has %q; choose from %s", word, rightWords(all))
			}
			rights = append(rights, all[i])
		}
		return rights, nil
	}
}

func newTokenCreateCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:     "create NAME",
		Short:   "Print a new token, once",
		Example: `  nova token create "Phone shortcuts" --person sam --rights view,control --days 90`,
		Args:    cobra.ExactArgs(1),
	}
	person := command.Flags().String("person", "", "the Person that it acts for (default owner)")
	chosenRights := rightsFlag(command, "view", "control")
	days := command.Flags().Uint16("days", 0, "how long it lasts (default until it is revoked)")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		rights, err := chosenRights()
		if err != nil {
			return err
		}
		request := &identityv1.CreateTokenRequest{Person: *person, Name: args[0], Rights: rights}
		if *days > 0 {
			request.ExpiresAt = timestamppb.New(time.Now().AddDate(0, 0, int(*days)))
		}
		accounts, err := g.accounts(command)
		if err != nil {
			return err
		}
		created, err := accounts.CreateToken(command.Context(), request)
		if err != nil {
			return fmt.Errorf("make a token: %w", err)
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), created)
		}
		fmt.Fprintln(command.ErrOrStderr(), `Send it as "Authorization: Bearer TOKEN". It is not shown again:`)
		_, err = fmt.Fprintln(command.OutOrStdout(), created.GetToken())
		return err
	}
	return command
}

func newTokenListCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List everybody's tokens", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		accounts, err := g.accounts(command)
		if err != nil {
			return err
		}
		listed, err := accounts.ListAccounts(command.Context(), &identityv1.ListAccountsRequest{})
		if err != nil {
			return fmt.Errorf("list tokens: %w", err)
		}
		for _, account := range listed.GetAccounts() {
			account.SignIns = slices.DeleteFunc(account.SignIns, func(one *identityv1.SignIn) bool { return one.GetWay() != identityv1.Way_WAY_TOKEN })
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), &identityv1.ListAccountsResponse{Accounts: listed.GetAccounts()})
		}
		table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tPERSON\tNAME\tRIGHTS\tEXPIRES")
		for _, account := range listed.GetAccounts() {
			for _, token := range account.GetSignIns() {
				expires := "never"
				if end := token.GetExpiresAt(); end != nil {
					expires = end.AsTime().Local().Format(time.DateOnly)
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", token.GetId(), account.GetPerson(), token.GetLabel(), rightWords(token.GetRights()), expires)
			}
		}
		return table.Flush()
	}
	return command
}

func newTokenRevokeCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use: "revoke ID", Short: "End a token at once", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			accounts, err := g.accounts(command)
			if err != nil {
				return err
			}
			if _, err := accounts.Revoke(command.Context(), &identityv1.RevokeRequest{Id: args[0]}); err != nil {
				return fmt.Errorf("revoke a token: %w", err)
			}
			return nil
		},
	}
}
