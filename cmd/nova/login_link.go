package main

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/workloads/dashboard"
)

type loginLink struct {
	URL       string    `json:"url"`
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expiresAt"`
}

func newLoginLinkCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "login-link",
		Short: "Print a link that signs one browser in as the owner",
		Args:  cobra.NoArgs,
	}
	pageURL := command.Flags().String("url", "", "the address by which the browser reaches Nova (default the one it listens on)")
	revokeAll := command.Flags().Bool("revoke-all", false, "first sign every browser out, and cancel earlier links")
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *pageURL != "" && !isPageURL(*pageURL) {
			return usageError("--url %q is not a page's address; write it like https://nova.example.net", *pageURL)
		}
		ctx := command.Context()
		nova, err := g.connect(ctx)
		if err != nil {
			return err
		}
		identity := identityv1.NewIdentityServiceClient(nova.home)
		if *revokeAll {
			revoked, err := identity.RevokeAll(ctx, &identityv1.RevokeAllRequest{})
			if err != nil {
				return fmt.Errorf("sign every browser out: %w", err)
			}
			fmt.Fprintf(command.ErrOrStderr(), "Browsers signed out: %d.\n", revoked.GetSessions())
		}
		link, err := createLoginLink(ctx, identity, cmp.Or(*pageURL, nova.pageURL))
		if err != nil {
			return err
		}
		if *pageURL == "" && nova.pageNote != "" {
			fmt.Fprintln(command.ErrOrStderr(), nova.pageNote)
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), link)
		}
		fmt.Fprintf(command.ErrOrStderr(), "This link works once, until %s:\n", link.ExpiresAt.Local().Format("15:04 MST"))
		_, err = fmt.Fprintln(command.OutOrStdout(), link.URL)
		return err
	}
	return command
}

func isPageURL(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Host != "" &&
		parsed.RawQuery == "" && parsed.Fragment == ""
}

func createLoginLink(ctx context.Context, identity identityv1.IdentityServiceClient, pageURL string) (loginLink, error) {
	created, err := identity.CreateLoginLink(ctx, &identityv1.CreateLoginLinkRequest{})
	if err != nil {
		return loginLink{}, fmt.Errorf("make a login link: %w", err)
	}
	return loginLink{dashboard.LoginURL(pageURL, created.GetToken()), created.GetToken(), created.GetExpiresAt().AsTime()}, nil
}

// firstLoginLink is empty while a browser is signed in, which keeps working links out of the log.
func firstLoginLink(ctx context.Context, home grpc.ClientConnInterface, pageURL string) (string, error) {
	identity := identityv1.NewIdentityServiceClient(home)
	signIns, err := identity.GetSignIns(ctx, &identityv1.GetSignInsRequest{}, grpc.WaitForReady(true))
	if err != nil {
		return "", fmt.Errorf("ask who is signed in: %w", err)
	}
	if signIns.GetActive() > 0 {
		return "", nil
	}
	link, err := createLoginLink(ctx, identity, pageURL)
	return link.URL, err
}
