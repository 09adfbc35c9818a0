package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"nova.home.arpa/nova/cmd/nova/internal/machine"
)

func adviseHost(ctx context.Context, out io.Writer, asJSON bool) error {
	found := machine.Machine{}.Inspect(ctx)
	advice := found.Recommend()
	if asJSON {
		return printJSON(out, struct {
			machine.Inventory
			machine.Advice
		}{found, advice})
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	list := func(label string, lines ...string) {
		fmt.Fprintf(table, "%s\t%s\n", label, cmp.Or(strings.Join(lines, "\n\t"), "none"))
	}
	var cards, sounds []string
	for _, card := range found.Cards {
		cards = append(cards, printable(fmt.Sprintf("%s, %s MiB, driver %s", card.Model, humanize.Comma(int64(card.MemoryMiB)), cmp.Or(card.Driver, "unknown"))))
	}
	for _, device := range found.SoundDevices {
		line := printable(device.Card + ": " + device.Name)
		if device.Microphone {
			line += ", microphone"
		}
		if device.Loudspeaker {
			line += ", loudspeaker"
		}
		sounds = append(sounds, line)
	}
	list("Processor", printable(fmt.Sprintf("%s, %d cores, %s", cmp.Or(found.Processor.Model, "unnamed"), found.Processor.Cores, found.Processor.Architecture)))
	list("Memory", humanize.IBytes(found.MemoryMiB<<20))
	list("NVIDIA cards", cards...)
	list("Sound devices", sounds...)
	list("Screens", found.Screens...)
	list("Preset", advice.Preset)
	list("Roles", strings.Join(advice.Roles, ", "))
	for _, note := range advice.Notes {
		list("Note", printable(note))
	}
	return table.Flush()
}
