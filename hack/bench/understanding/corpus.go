package main

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/home/hass"
)

type sentence struct{ Home, Text, Area string }

func readCases(dir string) (map[string][]sentence, error) {
	byHome := map[string][]sentence{}
	for _, name := range []string{"commands", "natural", "relative", "negatives", "questions", "tasks"} {
		file, err := os.Open(filepath.Join(dir, name+".jsonl"))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		for decoder := json.NewDecoder(file); decoder.More(); {
			var s sentence
			if err := decoder.Decode(&s); err != nil {
				return nil, err
			}
			byHome[s.Home] = append(byHome[s.Home], s)
		}
	}
	return byHome, nil
}

// firstImport keeps the first inventory, or the first loss, and then ends the connection.
type firstImport struct {
	house *house.House
	stop  context.CancelCauseFunc
}

func (f *firstImport) Imported(inventory hass.Inventory) {
	devices := make([]*housev1.Device, len(inventory.Devices))
	for i, imported := range inventory.Devices {
		devices[i] = imported.Device
	}
	f.house = house.New(inventory.Zones, devices, &housev1.Link{Up: true})
	f.stop(nil)
}

func (f *firstImport) Changed([]*housev1.Device) {}

func (f *firstImport) Lost(err error) { f.stop(err) }

// imported returns a home as Nova sees it through the real Home Assistant client.
func imported(ctx context.Context, home simhouse.Home) (*house.House, error) {
	sim := simhouse.New(home)
	server := httptest.NewServer(sim)
	defer server.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	first := &firstImport{stop: stop}
	_ = hass.New(hass.Config{URL: server.URL, Token: func() (string, error) { return sim.Token(), nil }}, first).Run(ctx)
	if first.house == nil {
		return nil, context.Cause(ctx)
	}
	return first.house, nil
}
