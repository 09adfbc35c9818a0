package judgement

import (
	"maps"
	"math"
	"slices"
	"time"

	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	// silentAfter outlasts a restart, an update and most power cuts.
	silentAfter = 6 * time.Hour
	// Conduct is stored every keepEvery, keptAtOnce sources to a commit, since the gate shares the database.
	keepEvery, keptAtOnce = time.Hour, 200
	// provenBy is how often a sensor must have agreed with its neighbours before disagreeing counts
	// against it. One that never did is in a fish tank.
	provenBy = 3
)

// source returns a line of the ledger, which is blank until it is put there.
func (s *Service) source(id string) *ledger.Source {
	if source := s.sources.get(id); source != nil {
		return source
	}
	return &ledger.Source{}
}

// follow shows each source's reading to the ledger.
func (s *Service) follow(scene watch.Scene) {
	var absent []string
	for _, id := range scene.Index.Sources {
		device, source := scene.House.Device(id), s.sources.get(id)
		value, known := watch.Reading(device)
		switch {
		case !scene.House.Live(device), source == nil && !known:
			continue
		case !known:
			absent = append(absent, id)
			continue
		case source == nil:
			source = &ledger.Source{}
			s.sources.put(id, source)
		}
		trusted := source.Suspicion == nil
		if source.Read(value, watch.NatureOf(device), scene.Passed, scene.Now) {
			s.compare(id, source, scene)
		}
		if trusted && source.Suspicion != nil {
			s.sources.put(id, source)
		}
	}
	// Sources that fell silent in a crowd are not to blame for it.
	company := map[time.Duration]int{}
	for _, id := range absent {
		company[s.source(id).Conduct.Away/watch.Together]++
	}
	for _, id := range absent {
		source, allowed := s.source(id), silentAfter
		if slot := source.Conduct.Away / watch.Together; company[slot-1]+company[slot]+company[slot+1] >= watch.Crowd {
			allowed = math.MaxInt64
		}
		trusted := source.Suspicion == nil
		if source.Absent(scene.Passed, allowed, scene.Now); trusted && source.Suspicion != nil {
			s.sources.put(id, source)
		}
	}
}

// compare looks for another source that has just given the same run of readings.
func (s *Service) compare(id string, source *ledger.Source, scene watch.Scene) {
	signature, telling := source.Signature()
	if !telling {
		return
	}
	firstID, seen := s.signed[signature]
	if !seen {
		// Each is of use only until its source next changes.
		if len(s.signed) > 8*len(scene.Index.Sources) {
			clear(s.signed)
		}
		s.signed[signature] = id
		return
	}
	first, product := s.source(firstID), scene.House.Device(id).GetProduct()
	known := slices.Contains(source.Repeats, firstID) || slices.Contains(first.Repeats, id) || product != "" && product == scene.House.Device(firstID).GetProduct()
	if firstID == id || known || !source.Follows(first) {
		return
	}
	// A copy cannot report before its original.
	earlier := scene.House.Device(id).GetChangedAt().AsTime().Before(scene.House.Device(firstID).GetChangedAt().AsTime())
	if !source.Copies(firstID) && (first.Copies(id) || earlier) {
		id, source, firstID = firstID, first, id
	}
	if source.Suspicion == nil {
		source.Suspect(ledger.Copies, "gives the very readings of "+scene.House.Device(firstID).GetName(), scene.Now)
		source.Suspicion.Of = firstID
		s.sources.put(id, source)
	}
	source.Suspicion.Last = scene.Now
}

// weigh corroborates reports, without those of suspects, and with what the ledger knows of their upstreams.
func (s *Service) weigh(reports []corroborate.Report, expected bool) corroborate.Result {
	return corroborate.Weigh(s.trusted(reports), expected)
}

func (s *Service) trusted(reports []corroborate.Report) (trusted []corroborate.Report) {
	for _, report := range reports {
		if source := s.source(report.Source); source.Suspicion == nil {
			report.Upstreams = slices.Concat(report.Upstreams, source.Repeats)
			trusted = append(trusted, report)
		}
	}
	return trusted
}

// check adds to the records of the sources that others bore out or outvoted. An event with neither counts for nobody.
func (s *Service) check(checks []watch.Check, at moment) {
	for _, check := range checks {
		own := check.Reports[0].Source
		switch borne := s.weigh(check.Reports, false); {
		case borne.For >= 2 && borne.For > borne.Against:
			for _, report := range s.trusted(check.Reports) {
				if !report.Contradicts {
					s.note(report.Source, ledger.Outcome{Event: check.Event, Right: true}, at)
				}
			}
		case borne.For == 1 && borne.Against >= 2 && ledger.Rights(s.source(own).Outcomes) >= provenBy:
			s.note(own, ledger.Outcome{Event: check.Event}, at)
		}
	}
}

func (s *Service) note(id string, outcome ledger.Outcome, at moment) {
	if source := s.source(id); !slices.Contains(source.Outcomes, outcome) {
		source.Note(outcome, at.now)
		s.sources.put(id, source)
	}
}

// keepConduct marks for storing what changes too often to be stored each time.
func (s *Service) keepConduct(all bool) {
	if all || s.looked.Sub(s.kept).Abs() >= keepEvery {
		s.kept, s.unkept = s.looked, slices.Collect(maps.Keys(s.sources.records))
		s.memories.put(only, &s.watcher.Memory)
		for id, p := range s.predictions.records {
			if p.Happened == nil {
				s.predictions.put(id, p)
			}
		}
	}
	for count := 0; len(s.unkept) > 0 && (all || count < keptAtOnce); count++ {
		if source := s.sources.get(s.unkept[0]); source != nil {
			s.sources.put(s.unkept[0], source)
		}
		s.unkept = s.unkept[1:]
	}
}
