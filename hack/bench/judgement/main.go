// Command judgement lives months in the demo house on a simulated clock, with real events and faulty
// sensors seeded among its ordinary days, and counts what Nova told and what it missed.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"

	"nova.home.arpa/nova/hack/bench/figures"
)

func main() {
	seed, months := flag.Uint64("seed", 100, "the first month's seed"), flag.Uint64("months", 5, "how many months to live")
	verbose := flag.Bool("v", false, "print each event and each alert")
	flag.Parse()
	total := map[string]float64{}
	for i := range *months {
		counts, err := live(context.Background(), *seed+i, *verbose)
		if err != nil {
			log.Fatal(fmt.Errorf("the month with seed %d: %w", *seed+i, err))
		}
		for name, count := range counts {
			total[name] += count
		}
		total["worst_month_missed_event_share"] = max(total["worst_month_missed_event_share"], counts["missed_events"]/counts["other_events"])
		total["worst_month_interruption_ratio"] = max(total["worst_month_interruption_ratio"], counts["interruptions"]/counts["triggers"])
	}
	total["months"] = float64(*months)
	total["missed_event_share"] = total["missed_events"] / total["other_events"]
	total["untold_event_share"] = (total["missed_events"] + total["events_only_in_summary"]) / total["other_events"]
	total["interruption_ratio_without_dropouts"] = total["interruptions"] / (total["triggers"] - total["dropout_triggers"])
	total["interruption_ratio"] = total["interruptions"] / total["triggers"]
	if err := figures.Write("judgement", total); err != nil {
		log.Fatal(err)
	}
}
