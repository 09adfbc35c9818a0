package resources

import (
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/manifest"
)

const onCPU = "the CPU"

// SetPlacement tells what the engines' last pass saw and decided, from which a dry run starts.
func (s *Service) SetPlacement(snapshot placement.Snapshot, decisions map[string]placement.Decision) {
	snapshot.Engines = slices.Clone(snapshot.Engines)
	for i := range snapshot.Engines {
		engine := &snapshot.Engines[i]
		engine.Card, engine.Home = decisions[engine.Name].Card, decisions[engine.Name].Home
	}
	s.seating.Set(snapshot)
}

// ownName is an engine's name, if its roster key is in the namespace.
func ownName(namespace, key string) (name string, own bool) {
	return key[strings.LastIndex(key, "/")+1:], strings.HasPrefix(key, namespace+"/")
}

// seats places the cluster's engines as the next pass would, were these the namespace's objects.
func (s *Service) seats(seating placement.Snapshot, namespace string, objects []v1.Object) (seats []*resourcesv1.Seat) {
	last, trial := map[string]placement.Engine{}, placement.Snapshot{Cards: seating.Cards, Tenants: seating.Tenants}
	seatOf := map[string]*resourcesv1.Seat{}
	for _, engine := range seating.Engines {
		last[engine.Name] = engine
		if _, own := ownName(namespace, engine.Name); !own {
			seatOf[engine.Name] = &resourcesv1.Seat{Name: manifest.Digest([]byte(engine.Name)), Foreign: true}
			trial.Engines, seats = append(trial.Engines, engine), append(seats, seatOf[engine.Name])
		}
	}
	household, engines := s.Rosters.Among(objects)
	for _, engine := range engines {
		if household == nil || engine.Hosted == nil || engine.Object.GetDeletionTimestamp() != nil || engine.Kind == v1.KindTTSEngine && !engine.Active {
			continue
		}
		seat := &resourcesv1.Seat{Kind: engine.Kind, Name: engine.Object.GetName()}
		if seats = append(seats, seat); slices.Contains(workload.Devices(engine.Hosted), workload.CPU) {
			seat.Place = onCPU
		}
		if engine.Hosted.Accelerator != nil {
			demand := workload.Demand(engine)
			demand.Card, demand.Home = last[demand.Name].Card, last[demand.Name].Home
			trial.Engines, seatOf[demand.Name] = append(trial.Engines, demand), seat
		}
	}
	for name, decision := range placement.Place(trial) {
		if i := slices.IndexFunc(trial.Cards, func(card placement.Card) bool { return card.UUID == decision.Card }); i >= 0 {
			seatOf[name].Place = trial.Cards[i].String()
		} else {
			seatOf[name].Refusal = decision.Why
		}
	}
	return seats
}
