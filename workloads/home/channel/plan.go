package channel

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/message"
)

// Plan is the household's Channels and people, each by name. It is immutable.
type Plan struct {
	Channels map[string]v1.ChannelSpec
	// People includes the owner, who needs no manifest.
	People map[string]v1.PersonSpec
	// Allowed lists the private addresses that may be called.
	Allowed  []string
	Location *time.Location
}

// address is one person's account in one Channel.
type address struct{ Channel, Account, Person string }

func (p *Plan) welcome(person string) bool {
	spec, declared := p.People[person]
	return declared && (person == rpc.Owner || spec.Until == nil || time.Now().Before(spec.Until.Time))
}

// addresses leaves out those of people who are unknown, or whose access has ended.
func (p *Plan) addresses(channel string) (all []address) {
	for _, listed := range p.Channels[channel].People {
		if p.welcome(listed.Person) {
			all = append(all, address{channel, listed.Account, listed.Person})
		}
	}
	return all
}

func (p *Plan) lists(a address) bool { return slices.Contains(p.addresses(a.Channel), a) }

// resolve gives the people whom a message is for, in order, and all their addresses.
func (p *Plan) resolve(to message.To) (people []string, addresses []address) {
	people = slices.Clone(to.People)
	for name, spec := range p.People {
		if p.welcome(name) && (to.Everyone || to.Owners && (name == rpc.Owner || spec.Role == v1.RoleOwner)) {
			people = append(people, name)
		}
	}
	for _, channel := range slices.Sorted(maps.Keys(p.Channels)) {
		for _, a := range p.addresses(channel) {
			if slices.Contains(people, a.Person) {
				addresses = append(addresses, a)
			}
		}
	}
	slices.Sort(people)
	return slices.Compact(people), addresses
}

// settings changes with whatever takes a new connection.
func (p *Plan) settings(channel string) string {
	spec, declared := p.Channels[channel]
	if !declared {
		return ""
	}
	spec.DisplayName = ""
	encoded, _ := json.Marshal(spec) // It holds only strings.
	return string(encoded) + strings.Join(p.Allowed, " ")
}

func (p *Plan) messenger(channel string) *outsidev1.Messenger {
	spec := p.Channels[channel]
	return &outsidev1.Messenger{Kind: mannersOf(spec).kind, Url: spec.URL(), TokenSecret: spec.SecretRef().Path(), AllowedAddresses: p.Allowed}
}
