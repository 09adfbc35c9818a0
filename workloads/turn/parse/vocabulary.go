package parse

import "nova.home.arpa/nova/internal/house"

// Vocabulary lists what a recogniser should expect: the house's names, then the language's words.
func (p *Parser) Vocabulary(h *house.House) []string {
	var all []string
	seen := map[string]bool{"": true}
	add := func(phrases ...string) {
		for _, phrase := range phrases {
			if !seen[phrase] {
				seen[phrase] = true
				all = append(all, phrase)
			}
		}
	}
	for _, zone := range h.Zones() {
		add(namesOf(zone.GetName(), zone.GetAliases())...)
	}
	for _, e := range p.indexOf(h).entries {
		device := h.Devices()[e.position]
		add(namesOf(device.GetName(), device.GetAliases())...)
		if house.IsAdapted(device) {
			for _, capability := range device.GetCapabilities() {
				add(namesOf(house.InWords(capability.GetName()), capability.GetAliases())...)
			}
		}
	}
	add(p.lang.Vocabulary()...)
	return all
}
