package kiosk

import (
	"net/url"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"
)

// startTimeout suits a Raspberry Pi that has just booted from a slow card.
const startTimeout = 2 * time.Minute

// flags are Chromium's for showing that page, which may be nil.
func flags(options Options, page *url.URL) []string {
	// No name or address resolves but Nova's, which stops whatever call the other flags miss.
	hosts := "MAP * ~NOTFOUND"
	all := []string{
		"--user-data-dir=" + browserDir(options.Profile),

		// Nothing but the page is ever on the screen.
		"--kiosk", "--no-first-run", "--no-default-browser-check", "--noerrdialogs", "--hide-crash-restore-bubble",
		"--disable-search-engine-choice-screen", "--deny-permission-prompts", "--password-store=basic", "--disable-pinch",
		"--autoplay-policy=no-user-gesture-required",

		// Nothing is fetched or reported in the background.
		"--no-proxy-server", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-breakpad", "--disable-domain-reliability", "--disable-extensions", "--disable-default-apps", "--no-pings",
		"--disable-features=OverscrollHistoryNavigation,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication," +
			"DnsOverHttpsUpgrade,NetworkTimeServiceQuerying,HttpsUpgrades",
	}
	if page != nil {
		hosts += ", EXCLUDE " + page.Hostname()
		if page.Scheme == "http" {
			// Only a secure origin gets the microphone, and a cluster's Service has no certificate.
			all = append(all, "--unsafely-treat-insecure-origin-as-secure="+origin(page))
		}
	}
	if os.Geteuid() == 0 {
		// Chromium refuses to start its sandbox as root.
		all = append(all, "--no-sandbox")
	}
	return append(append(all, "--host-resolver-rules="+hosts), options.Flags...)
}

// launcher drives Chromium through a pipe, so no port is open to other programs.
func launcher(options Options, page *url.URL) []chromedp.ExecAllocatorOption {
	all := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(options.Program),
		chromedp.StartTimeout(startTimeout),
		chromedp.ModifyCmdFunc(func(command *exec.Cmd) {
			// A renderer that hangs would outlive its browser.
			command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			command.Cancel = func() error { return killGroup(command.Process) }
		}),
	}
	for _, flag := range flags(options, page) {
		if name, value, valued := strings.Cut(strings.TrimPrefix(flag, "--"), "="); valued {
			all = append(all, chromedp.Flag(name, value))
		} else {
			all = append(all, chromedp.Flag(name, true))
		}
	}
	return all
}

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
