package main

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	webhookv1 "nova.home.arpa/nova/api/proto/nova/webhook/v1"
)

func newWebhookCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "webhook", Short: "See and resume outgoing webhooks"}
	command.AddCommand(newWebhookListCommand(g), newWebhookResumeCommand(g), &cobra.Command{
		Use: "secret", Short: "Print a new signing key", Args: cobra.NoArgs,
		Run: func(command *cobra.Command, _ []string) {
			key := make([]byte, 32)
			rand.Read(key)
			fmt.Fprintln(command.OutOrStdout(), "whsec_"+base64.StdEncoding.EncodeToString(key))
		},
	})
	return command
}

func newWebhookListCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "Show how each Webhook's deliveries go", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		listed, err := webhookv1.NewWebhookServiceClient(nova.home).ListWebhooks(command.Context(), &webhookv1.ListWebhooksRequest{})
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), listed)
		}
		table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tSTATE\tLAST DELIVERY\tPROBLEM")
		for _, webhook := range listed.GetWebhooks() {
			delivered := "-"
			if at := webhook.GetDeliveredAt(); at != nil {
				delivered = at.AsTime().Local().Format(time.DateTime)
			}
			state := strings.ToLower(strings.TrimPrefix(webhook.GetState().String(), "STATE_"))
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", webhook.GetName(), state, delivered, printable(webhook.GetProblem()))
		}
		return table.Flush()
	}
	return command
}

func newWebhookResumeCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "resume NAME", Short: "Try a parked or failing Webhook again", Args: cobra.ExactArgs(1)}
	skip := command.Flags().Bool("skip-backlog", false, "pass over the events that wait")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		request := &webhookv1.ResumeWebhookRequest{Name: arguments[0], SkipBacklog: *skip}
		if _, err := webhookv1.NewWebhookServiceClient(nova.home).ResumeWebhook(command.Context(), request); err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "Resumed %s. See how it goes with nova webhook list.\n", arguments[0])
		return nil
	}
	return command
}
