// Command energy samples two years through the real service, and measures what is stored and how
// soon Chromium has drawn a year of it.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/energy"
	"nova.home.arpa/nova/workloads/home/store"
)

// keepYears is one fewer than are sampled, so that the last shows the bound.
const keepYears = 1

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "nova-energy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	database, samples := filepath.Join(dir, "demo.db"), filepath.Join(dir, "samples.json")
	measured, err := sample(ctx, database)
	if err != nil {
		return err
	}
	playwright := exec.CommandContext(ctx, "node_modules/.bin/playwright", "test", "--config", "bench/energy")
	playwright.Dir, playwright.Stdout, playwright.Stderr = "workloads/dashboard/web", os.Stderr, os.Stderr
	playwright.Env = append(os.Environ(), "NOVA_BINARY="+novaproc.Binary(), "NOVA_BENCH_DATABASE="+database, "NOVA_BENCH_SAMPLES="+samples)
	if err := playwright.Run(); err != nil {
		return fmt.Errorf("playwright: %w", err)
	}
	written, err := os.ReadFile(samples)
	if err != nil {
		return err
	}
	var times []float64
	if err := json.Unmarshal(written, &times); err != nil {
		return err
	}
	measured["year_chart_ms"], measured["year_chart_max_ms"] = figures.Percentile(times, 50), figures.Percentile(times, 100)
	return figures.Write("energy", measured)
}

// sample reads a meter every 30 s until the end of last year, and imports that year's bills.
func sample(ctx context.Context, database string) (map[string]float64, error) {
	db, err := store.Open(ctx, database)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	// Years of waiting for the disk would change nothing that is measured.
	if _, err := db.ExecContext(ctx, "PRAGMA synchronous = OFF"); err != nil {
		return nil, err
	}
	settings := v1.HouseholdSpec{Energy: &v1.EnergySettings{PowerMeter: "sensor.grid", KeepYears: keepYears}}
	compiled := config.Compile(&config.Spec{Household: v1.Household{Spec: settings}}, nil, config.Learned{})
	power := &housev1.Capability{Name: house.Reading, Unit: "W"}
	metered := house.New(nil, []*housev1.Device{{Id: "sensor.grid", Available: true, Capabilities: []*housev1.Capability{power}}}, &housev1.Link{Up: true})
	lastYear := time.Now().Year() - 1
	now := time.Date(lastYear-keepYears, 1, 1, 0, 0, 0, 0, time.UTC)
	service, err := energy.New(ctx, db, energy.Deps{
		House: func() *house.House { return metered }, Compiled: func() *config.Compiled { return compiled }, Now: func() time.Time { return now },
	})
	if err != nil {
		return nil, err
	}
	measured := map[string]float64{}
	chance := rand.New(rand.NewPCG(1, 1))
	for year := 1; year <= keepYears+1; year++ {
		for end := now.AddDate(1, 0, 0); now.Before(end); now = now.Add(energy.SampleEvery) {
			// Every quarter has both imports and exports, which takes the most room.
			power.Value = house.Number(chance.Float64()*3000 - 1000)
			if err := service.Sample(ctx); err != nil {
				return nil, err
			}
		}
		var size float64
		if err := db.QueryRowContext(ctx, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").Scan(&size); err != nil {
			return nil, err
		}
		measured[fmt.Sprintf("stored_year_%d_kib", year)] = size / 1024
	}
	bills := []byte("From,To,Amount\n")
	for first := now.AddDate(-1, 0, 0); first.Before(now); first = first.AddDate(0, 1, 0) {
		bills = fmt.Appendf(bills, "%s,%s,100\n", first.Format(time.DateOnly), first.AddDate(0, 1, -1).Format(time.DateOnly))
	}
	_, err = service.ImportBills(ctx, &energyv1.ImportBillsRequest{File: bills})
	return measured, err
}
