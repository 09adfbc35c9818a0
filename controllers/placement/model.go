// Package placement decides which engine runs on which GPU. It reads nothing and writes nothing.
package placement

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"nova.home.arpa/nova/internal/runtimes"
)

// MiB is an amount of GPU memory.
type MiB int64

func (m MiB) String() string { return humanize.Comma(int64(m)) }

// Capability is a CUDA compute capability in tenths: a GTX 1070's 6.1 is 61.
type Capability int

// ParseCapability reads "6.1". It returns zero, which no build accepts, for anything else.
func ParseCapability(text string) Capability {
	var major, minor int
	if _, err := fmt.Sscanf(text, "%d.%d", &major, &minor); err != nil {
		return 0
	}
	return Capability(major*10 + minor)
}

func (c Capability) String() string { return fmt.Sprintf("%d.%d", c/10, c%10) }

// Card is one GPU.
type Card struct {
	UUID string
	// Name and Node are how a refusal speaks of it: "gpu-0 on attic".
	Name, Node string
	Capability Capability
	Memory     MiB
	// Limit replaces the default budget when it is not nil.
	Limit *MiB
	// Foreign is what programs other than Nova's engines use.
	Foreign MiB
	// Passing is the part of Foreign that may be gone in a moment. It keeps engines from starting,
	// but throws none off.
	Passing MiB
	// Trouble says why the card cannot be used, in words that follow its name: "is not healthy".
	Trouble string
}

func (c Card) String() string { return c.Name + " on " + c.Node }

// Budget is how much engines may declare on a card that no other program uses.
func (c Card) Budget() MiB {
	if c.Limit != nil {
		return min(*c.Limit, c.Memory)
	}
	return MiB(runtimes.CardBudgetMiB(int32(c.Memory)))
}

// Room bounds the engines on a card whenever one is added.
func (c Card) Room() MiB { return max(0, c.Budget()-c.Foreign) }

// Brim bounds engines that already run. It lets another program eat into the headroom, so that a
// passing video transcode does not throw a model off the card.
func (c Card) Brim() MiB { return max(0, min(c.Budget(), c.Memory-c.Foreign+c.Passing)) }

// Build is one way to run an engine on a GPU.
type Build struct {
	Image, Precision string
	// Oldest is the lowest compute capability that it runs on.
	Oldest Capability
}

// Engine is a model that wants a card.
type Engine struct {
	// Name is unique among all engines.
	Name string
	// Title is how a refusal speaks of an engine that is large enough to keep another off a card.
	Title string
	Needs MiB
	// Builds lists the best first.
	Builds []Build
	// Rank orders engines when there is not room for all; the lowest goes first.
	Rank int
	// Spare marks an engine that its household does not use. It gives way to one in use.
	Spare bool
	// Card and Home come from the engine's last Decision.
	Card, Home string
}

func (e Engine) buildFor(card Card) (Build, bool) {
	for _, build := range e.Builds {
		if card.Capability >= build.Oldest {
			return build, true
		}
	}
	return Build{}, false
}

// byPrecedence puts large engines first among equals, since small ones fill gaps more easily.
func byPrecedence(a, b Engine) int {
	if a.Spare != b.Spare {
		if a.Spare {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(b.Needs, a.Needs), cmp.Compare(a.Name, b.Name))
}

// Tenant is a pod that holds memory on a card, or may at any moment. A terminating pod is one.
type Tenant struct {
	Engine, Card string
	Holds        MiB
}

// Snapshot is everything that placement knows.
type Snapshot struct {
	Cards   []Card
	Engines []Engine
	Tenants []Tenant
}

// Decision is where one engine belongs.
type Decision struct {
	// Card is a UUID, or empty when the engine was refused.
	Card  string
	Build Build
	// Home is the card that the engine returns to when it can.
	Home string
	// Waiting means that the engine must not start yet: leaving pods still hold its memory.
	Waiting bool
	// Displaced means that it has lent its card, and gets it back.
	Displaced bool
	// Why explains a refusal or a wait, in numbers.
	Why string
}
