// Command panel measures the page in Chromium, above a real Home Assistant with 2,000 entities: its
// script, how soon a change shows, and how soon it can be used beside Home Assistant's own dashboard.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"

	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

const (
	entities = 2000
	web      = "workloads/dashboard/web"
)

// favourites put controls on the first screen of Home Assistant's dashboard, which otherwise only leads to rooms.
var favourites = []string{"light.kitchen_ceiling_light", "light.living_room_lamp", "light.hall_ceiling_light", "light.main_bedroom_lamp"}

// loads are one page's, as bench/panel.bench.ts writes them.
type loads struct {
	ColdMs, WarmMs []float64
}

type samples struct {
	Nova, Peer  loads
	UpdateMs    []float64
	ScriptBytes float64
}

func main() {
	rounds := flag.Int("rounds", 9, "how many times each page is loaded, cold and warm")
	updates := flag.Int("updates", 300, "how many changes are timed")
	flag.Parse()
	if *rounds < 1 || *updates < 1 {
		log.Fatal("-rounds and -updates must be at least 1")
	}
	if err := run(*rounds, *updates); err != nil {
		log.Fatal(err)
	}
}

func run(rounds, updates int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "nova-panel-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := show(exec.CommandContext(ctx, "make", "--silent", "web-types")); err != nil {
		return err
	}
	hass, err := startHouse(ctx, dir)
	if err != nil {
		return err
	}
	defer hass.Stop()

	file := filepath.Join(dir, "samples.json")
	// The terminal interrupts Playwright too, which then stops what it started.
	playwright := exec.CommandContext(context.WithoutCancel(ctx), "node_modules/.bin/playwright", "test", "--config", "bench")
	playwright.Dir = web
	playwright.Env = append(os.Environ(), "NOVA_BINARY="+novaproc.Binary(), "NOVA_HASS_URL="+hass.URL, "NOVA_HASS_TOKEN_FILE="+hass.TokenFile,
		"NOVA_BENCH_SAMPLES="+file, fmt.Sprint("NOVA_BENCH_ROUNDS=", rounds), fmt.Sprint("NOVA_BENCH_UPDATES=", updates))
	if err := show(playwright); err != nil {
		return err
	}
	written, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var s samples
	if err := json.Unmarshal(written, &s); err != nil {
		return err
	}
	return figures.Write("panel", s.figures())
}

func (s samples) figures() map[string]float64 {
	median := func(times []float64) float64 { return figures.Percentile(times, 50) }
	return map[string]float64{
		"script_kib":    s.ScriptBytes / 1024,
		"update_p50_ms": median(s.UpdateMs), "update_p95_ms": figures.Percentile(s.UpdateMs, 95),

		"first_control_ms": median(s.Nova.ColdMs), "peer_first_control_ms": median(s.Peer.ColdMs),
		"first_control_ratio": median(s.Nova.ColdMs) / median(s.Peer.ColdMs),

		"warm_first_control_ms": median(s.Nova.WarmMs), "peer_warm_first_control_ms": median(s.Peer.WarmMs),
		"warm_first_control_ratio": median(s.Nova.WarmMs) / median(s.Peer.WarmMs),
	}
}

func startHouse(ctx context.Context, dir string) (*realhass.Instance, error) {
	home := house()
	if len(home.Entities) != entities {
		return nil, fmt.Errorf("the house has %d entities, not %d", len(home.Entities), entities)
	}
	described, err := json.Marshal(home)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "house.json")
	if err := os.WriteFile(file, described, 0o600); err != nil {
		return nil, err
	}
	hass, err := realhass.StartWith(ctx, filepath.Join(dir, "hass"), realhass.Options{Home: file})
	if err != nil {
		return nil, err
	}
	settings := realhass.Fields{"favorite_entities": favourites, "welcome_banner_dismissed": true}
	if err := hass.Command(ctx, "frontend/set_system_data", realhass.Fields{"key": "home", "value": settings}, nil); err != nil {
		hass.Stop()
		return nil, err
	}
	return hass, nil
}

// show keeps standard output for the figures.
func show(command *exec.Cmd) error {
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", command.Args[0], err)
	}
	return nil
}
