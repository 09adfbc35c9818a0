package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/cmd/nova/internal/idle"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/internal/simhouse"
)

func newUpCommand(g *globals) *cobra.Command {
	var options host.Options
	command := &cobra.Command{
		Use:   "up",
		Short: "Run a household on this host",
		Example: `  nova up --demo
  nova up --home-assistant http://homeassistant.local:8123 --token-file token.txt`,
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return checkUpFlags(options) },
		RunE: func(command *cobra.Command, _ []string) error {
			options.DataDir, options.Progress = g.dataDir(), command.ErrOrStderr()
			if options.Demo {
				stop, err := options.Simulate(simhouse.New(simhouse.Furnished()))
				if err != nil {
					return err
				}
				defer stop()
			}
			running, err := host.Start(command.Context(), options)
			if err != nil {
				return err
			}
			defer idle.Tidy(manifest.ReleaseRules)()
			err = narrate(command.Context(), command.OutOrStdout(), running)
			return errors.Join(err, running.Close())
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.Demo, "demo", false, "use a simulated house in place of Home Assistant")
	flags.StringVar(&options.ConfigDir, "config", "", "the folder of manifests, reloaded on change (default DATA/manifests)")
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:8480", "the address of the page")
	ingressFlags(command, &options.Ingress, &options.TailscaleListen)
	flags.StringVar(&options.SatelliteListen, "satellite-listen", "", "the address on which satellites pair and connect, such as :7443 (default a free port on loopback)")
	flags.StringVar(&options.ReplyListen, "reply-listen", "", replyListenUsage)
	flags.StringVar(&options.HomeAssistantURL, "home-assistant", "", "Home Assistant's address, in place of the Household's")
	flags.StringVar(&options.TokenFile, "token-file", "", "a file with a long-lived access token (default DATA/secrets/home-assistant/token)")
	flags.BoolVar(&options.NoSpeech, "no-speech", false, "run no speech engines; typing and the page still work")
	command.MarkFlagsMutuallyExclusive("demo", "home-assistant")
	command.MarkFlagsMutuallyExclusive("demo", "token-file")
	return command
}

func checkUpFlags(options host.Options) error {
	if address, err := url.Parse(options.HomeAssistantURL); options.HomeAssistantURL != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https") {
		return fmt.Errorf("--home-assistant is %q; give the address that you open in a browser, such as http://homeassistant.local:8123", options.HomeAssistantURL)
	}
	if _, err := secrets.Read(options.TokenFile); options.TokenFile != "" && err != nil {
		return fmt.Errorf("--token-file: %w; save in it a long-lived access token from the Security tab of your Home Assistant profile", err)
	}
	if info, err := os.Stat(options.ConfigDir); options.ConfigDir != "" && (err != nil || !info.IsDir()) {
		return fmt.Errorf("--config is %q, which is not a folder; create it, or name the folder that holds your manifests", options.ConfigDir)
	}
	_, err := options.Ingress.Resolve()
	return err
}

// narrate says where the page is, and then what comes and goes, until the household stops.
func narrate(ctx context.Context, out io.Writer, running *host.Host) error {
	page := cmp.Or(running.Addresses.PublicPage, running.Addresses.Page)
	link, err := firstLoginLink(ctx, running.Home, page)
	if err != nil {
		return err
	}
	if link == "" {
		fmt.Fprintf(out, "Open %s (nova login-link signs in another browser)\n", page)
	} else {
		fmt.Fprintf(out, "Open %s (it signs you in, once)\n", link)
	}
	client := householdv1.NewHouseholdServiceClient(running.Home)
	var lastLink string
	var speechReady bool
	for pause := 100 * time.Millisecond; ; pause = min(pause*11/10, 2*time.Second) {
		select {
		case <-running.Done():
			return nil
		case <-time.After(pause):
		}
		status, err := client.GetStatus(ctx, &householdv1.GetStatusRequest{})
		if err != nil {
			continue
		}
		if line := describeLink(status); line != lastLink {
			lastLink = line
			fmt.Fprintln(out, "Home Assistant:", line)
		}
		if status.GetSpeechReady() && !speechReady {
			fmt.Fprintln(out, "Speech: ready")
		}
		speechReady = status.GetSpeechReady()
	}
}
