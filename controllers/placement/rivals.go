package placement

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// rivalry names an engine on the card that the refused one could never share it with, whatever else left.
func (p *plan) rivalry(refused Engine, card Card) string {
	for _, other := range p.engines {
		if p.on[other.Name] != card.UUID || refused.Title == "" || other.Title == "" || refused.Title == other.Title ||
			refused.Needs > card.Budget() || refused.Needs+other.Needs <= card.Budget() {
			continue
		}
		larger, smaller := refused, other
		if other.Needs > refused.Needs {
			larger, smaller = other, refused
		}
		size, article := strconv.Itoa(int(math.Round(card.Memory.gib()))), "a"
		if strings.HasPrefix(size, "8") || size == "11" || size == "18" {
			article = "an"
		}
		return fmt.Sprintf(": %s needs about %.1f GiB and cannot share %s %s GiB card with %s", larger.Title, larger.Needs.gib(), article, size, smaller.Title)
	}
	return ""
}

func (m MiB) gib() float64 { return float64(m) / 1024 }
