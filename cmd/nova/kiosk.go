package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/util/validation"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/kiosk"
)

const (
	defaultPanel = "kiosk"
	// leastPatience leaves room for the page's own request to Nova.
	leastPatience = 5 * time.Second
)

type kioskFlags struct {
	kiosk.Options
	pageURL, linkFile, homeAddress, tlsDir, probes string
}

func newKioskCommand(g *globals) *cobra.Command {
	var f kioskFlags
	command := &cobra.Command{
		Use:   "kiosk [--panel NAME | --url URL | --link-file FILE] [-- CHROMIUM FLAG...]",
		Short: "Show the panel full-screen, and keep it there",
		Long: `Show the panel full-screen in Chromium, and start the browser again whenever it fails.

On Nova's own host the kiosk pairs itself. On another machine, name Nova with --url and pair the
screen by its code, or save what nova login-link --panel NAME prints and give it with --link-file.`,
		Example: "  nova kiosk --panel hall\n  nova kiosk --url https://nova.example.net -- --force-device-scale-factor=1.5",
	}
	flags := command.Flags()
	flags.StringVar(&f.Panel, "panel", "", `the Panel to pair as, with the Nova on this host (default "`+defaultPanel+`", unless --url is given)`)
	flags.StringVar(&f.pageURL, "url", "", "the page's address (default that of the Nova on this host)")
	flags.StringVar(&f.linkFile, "link-file", "", "a file with a panel's one-time link, which also gives the page's address")
	flags.StringVar(&f.Program, "browser", "chromium", "the Chromium or Chrome to run")
	flags.StringVar(&f.Profile, "profile", "", "the folder that keeps the pairing and the browser's settings (default DATA/kiosks/PANEL)")
	flags.DurationVar(&f.Patience, "hang-timeout", 20*time.Second, "how long the browser may not answer before it is started again")
	flags.StringVar(&f.homeAddress, "home", "", "home's address, for a pod")
	flags.StringVar(&f.tlsDir, "tls-dir", "", "the folder with a kiosk's certificate, which names its Panel, for a pod")
	flags.StringVar(&f.probes, "health-listen", "", "the address for /healthz and /readyz")
	command.MarkFlagsRequiredTogether("home", "tls-dir")
	command.MarkFlagsMutuallyExclusive("panel", "tls-dir", "link-file")
	command.RunE = func(command *cobra.Command, browserFlags []string) error {
		f.Flags = browserFlags
		if err := f.check(g); err != nil {
			return err
		}
		options, err := f.options(g)
		if err != nil {
			return err
		}
		screen := kiosk.New(options)
		group, ctx := errgroup.WithContext(command.Context())
		group.Go(func() error { return screen.Run(ctx) })
		group.Go(func() error { return health.Serve(ctx, f.probes, nil, screen.Trouble) })
		return group.Wait()
	}
	return command
}

func (f kioskFlags) check(g *globals) error {
	for _, flag := range f.Flags {
		if !strings.HasPrefix(flag, "--") {
			return usageError("%q is not a flag for Chromium, which is written --name=value; name a Panel with --panel, and an address with --url", flag)
		}
	}
	switch {
	case g.inCluster():
		return usageError("for a screen on a cluster's node, set the Panel's spec.node; for any other, give the page's address with --url")
	case f.pageURL != "" && !isPageURL(f.pageURL):
		return usageError("--url %q is not a page's address; write it like https://nova.example.net", f.pageURL)
	case f.pageURL == "" && f.tlsDir != "":
		return usageError("with --tls-dir, give the page's address with --url")
	case f.Panel != "" && len(validation.IsDNS1123Subdomain(f.Panel)) > 0:
		return usageError("--panel %q is not a Panel's metadata.name; write it like hall or living-room", f.Panel)
	case f.Patience < leastPatience:
		return usageError("--hang-timeout must be at least %v", leastPatience)
	}
	if _, err := exec.LookPath(f.Program); err != nil {
		return fmt.Errorf("%w; install Chromium, or name it with --browser", err)
	}
	return nil
}

func (f kioskFlags) options(g *globals) (_ kiosk.Options, err error) {
	options := f.Options
	if f.linkFile != "" {
		var page string
		if page, options.Token, err = readLink(f.linkFile); err != nil {
			return options, err
		}
		f.pageURL = cmp.Or(f.pageURL, page)
	}
	options.Locate = func() (*url.URL, error) {
		if f.pageURL != "" {
			return kiosk.Address(f.pageURL)
		}
		addresses, err := findHostNova(g)
		if err != nil {
			return nil, err
		}
		return kiosk.Address(addresses.Page)
	}
	switch {
	case f.tlsDir != "":
		credentials, err := pki.Open(f.tlsDir)
		if err != nil {
			return options, err
		}
		if id := credentials.Identity(); id.Role != pki.Kiosk {
			return options, fmt.Errorf("the certificate in %s is not a kiosk's, but that of %s", f.tlsDir, id)
		}
		options.Panel = credentials.Identity().Name
		options.Link = func(ctx context.Context) (string, error) {
			return createPanelLink(ctx, f.homeAddress, f.tlsDir, options.Panel)
		}
	case f.Panel != "" || f.pageURL == "":
		options.Panel = cmp.Or(f.Panel, defaultPanel)
		options.Link = func(ctx context.Context) (string, error) {
			// Home's port changes at each start.
			addresses, err := findHostNova(g)
			if err != nil {
				return "", err
			}
			return createPanelLink(ctx, addresses.Home, host.TLSDir(g.dataDir(), pki.CLI), options.Panel)
		}
	}
	options.Profile, err = filepath.Abs(cmp.Or(f.Profile, filepath.Join(g.dataDir(), "kiosks", cmp.Or(options.Panel, defaultPanel))))
	return options, err
}

func readLink(file string) (page, token string, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return "", "", err
	}
	page, token, _ = strings.Cut(strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")), "#login=")
	if token == "" || !isPageURL(page) {
		return "", "", usageError("%s holds no link; save in it the line that nova login-link --panel NAME prints", file)
	}
	return page, token, nil
}

func findHostNova(g *globals) (host.Addresses, error) {
	addresses, err := host.Find(g.dataDir())
	if errors.Is(err, host.ErrNotRunning) {
		err = fmt.Errorf("%w from %s; start one with nova up, or name one on another machine with --url", err, g.dataDir())
	}
	return addresses, err
}

func createPanelLink(ctx context.Context, homeAddress, tlsDir, panel string) (string, error) {
	credentials, err := pki.Open(tlsDir)
	if err != nil {
		return "", err
	}
	home, err := rpc.Dial(homeAddress, credentials, pki.Home)
	if err != nil {
		return "", err
	}
	defer home.Close()
	link, err := identityv1.NewIdentityServiceClient(home).CreatePanelLink(ctx, &identityv1.CreatePanelLinkRequest{Panel: panel, Unattended: true})
	if err != nil {
		return "", errors.New(status.Convert(err).Message())
	}
	return link.GetToken(), nil
}
