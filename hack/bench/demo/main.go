// Command demo measures what a visitor waits for in the static demo.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/chromedp"

	"nova.home.arpa/nova/hack/bench/figures"
)

const site = "bin/demo"

func main() {
	visits := flag.Int("visits", 5, "how many first visits to time, each in a new browser")
	flag.Parse()
	if err := run(max(*visits, 1)); err != nil {
		log.Fatal(err)
	}
}

func run(visits int) error {
	if said, err := exec.Command("make", "demo").CombinedOutput(); err != nil {
		return fmt.Errorf("make demo: %w\n%s", err, said)
	}
	var bytes int64
	err := fs.WalkDir(os.DirFS(site), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	if err != nil {
		return err
	}
	host := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer host.Close()
	seconds := make([]float64, visits)
	for i := range seconds {
		if seconds[i], err = visit(host.URL); err != nil {
			return fmt.Errorf("visit the demo in Chromium: %w", err)
		}
	}
	return figures.Write("demo", map[string]float64{"site_mb": float64(bytes) / 1e6, "ready_p50_s": figures.Percentile(seconds, 50)})
}

// visit times a new browser from asking for the page until the visitor may go in.
func visit(address string) (float64, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	ctx, stop := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("NOVA_CHROMIUM"), "chromium")),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	defer stop()
	ctx, _ = chromedp.NewContext(ctx)
	if err := chromedp.Do(ctx, chromedp.Navigate("about:blank")); err != nil {
		return 0, err
	}
	asked := time.Now()
	err := chromedp.Do(ctx, chromedp.Navigate(address), chromedp.WaitVisible(chromedp.CSS("#demo-enter:enabled")))
	return time.Since(asked).Seconds(), err
}
