package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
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
		Short: "Print a link that signs one browser in",
		Long:  "Print a link that signs one browser in. It is also how someone is invited, or replaces a forgotten password.",
		Example: `  nova login-link
  nova login-link --person sam
  nova login-link --panel hall`,
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	person := flags.String("person", "", "the Person to sign in (default owner)")
	panel := flags.String("panel", "", "pair the browser as the wall panel of this name instead")
	pageURL := flags.String("url", "", "the address by which the browser reaches Nova (default its public address, or the one it listens on)")
	revokeAll := flags.Bool("revoke-all", false, "first end all of that person's sessions, tokens and links")
	asJSON := jsonFlag(command)
	command.MarkFlagsMutuallyExclusive("panel", "person")
	command.MarkFlagsMutuallyExclusive("panel", "revoke-all")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *pageURL != "" && !isPageURL(*pageURL) {
			return usageError("--url %q is not a page's address; write it like https://nova.example.net", *pageURL)
		}
		// An unset variable in a script must not yield the owner's link.
		if flags.Changed("person") && *person == "" || flags.Changed("panel") && *panel == "" {
			return usageError("--person and --panel each need a name")
		}
		ctx := command.Context()
		nova, err := g.connect(ctx)
		if err != nil {
			return err
		}
		identity := identityv1.NewIdentityServiceClient(nova.home)
		if *revokeAll {
			revoked, err := identity.RevokeAll(ctx, &identityv1.RevokeAllRequest{Person: *person})
			if err != nil {
				return fmt.Errorf("sign every browser out: %w", err)
			}
			fmt.Fprintf(command.ErrOrStderr(), "Browsers and tokens signed out: %d.\n", revoked.GetSessions())
		}
		link, err := createLoginLink(ctx, identity, cmp.Or(*pageURL, g.publicPage(), nova.pageURL), *person, *panel)
		if err != nil {
			return err
		}
		if *pageURL == "" && nova.pageNote != "" {
			fmt.Fprintln(command.ErrOrStderr(), nova.pageNote)
		}
		if *asJSON {
			return printJSON(command.OutOrStdout(), link)
		}
		fmt.Fprintf(command.ErrOrStderr(), "This link works once, until %s:\n", link.ExpiresAt.Local().Format("Monday 15:04 MST"))
		_, err = fmt.Fprintln(command.OutOrStdout(), link.URL)
		return err
	}
	return command
}

var isPageURL = dashboard.IsPageURL

// publicPage is what nova up was given as --public-url.
func (g *globals) publicPage() string {
	if g.inCluster() {
		return ""
	}
	addresses, _ := host.Find(g.dataDir()) // Connecting has reported any failure.
	return addresses.PublicPage
}

func createLoginLink(ctx context.Context, identity identityv1.IdentityServiceClient, pageURL, person, panel string) (loginLink, error) {
	var created interface {
		GetToken() string
		GetExpiresAt() *timestamppb.Timestamp
	}
	var err error
	if panel != "" {
		created, err = identity.CreatePanelLink(ctx, &identityv1.CreatePanelLinkRequest{Panel: panel})
	} else {
		created, err = identity.CreateLoginLink(ctx, &identityv1.CreateLoginLinkRequest{Person: person})
	}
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
	link, err := createLoginLink(ctx, identity, pageURL, "", "")
	return link.URL, err
}
