// Command rooms plays people, televisions and noise through simulated rooms into real satellites and
// a real Nova. It counts what goes wrong, and times "stop" and a crowded house.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"nova.home.arpa/nova/hack/bench/figures"
)

var (
	only   = flag.String("only", "", "the scenes to play, with commas between; all if empty")
	share  = flag.Float64("share", 1, "how much of each scene to play")
	seed   = flag.Uint64("seed", 1, "chooses the order, the distances and the reverberation")
	tuning = flag.Bool("tuning", false, "use only the voices that are not kept for measuring")
)

type table = map[string]float64

// Each scene has the machine to itself: a starved recogniser would miss what it is there to catch.
var scenes = []struct {
	name string
	play func(*production, context.Context) (table, error)
}{
	{"election", (*production).election},
	{"background", (*production).background},
	{"wake", (*production).wake},
	{"stop", (*production).stop},
	{"crowd", (*production).crowd},
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("bin", "rooms-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	p, err := prepare(ctx, dir)
	if err != nil {
		return err
	}
	all := table{}
	for _, scene := range scenes {
		if *only != "" && !slices.Contains(strings.Split(*only, ","), scene.name) {
			continue
		}
		measured, err := scene.play(p, ctx)
		if err != nil {
			return err
		}
		log.Print(scene.name, ": ", measured)
		maps.Copy(all, measured)
	}
	if len(all) == 0 {
		return fmt.Errorf("there is no scene %q; choose from election, background, wake, stop and crowd", *only)
	}
	fmt.Println("The wake and stop figures are synthetic: no person spoke those words.")
	return figures.Write("rooms", all)
}
