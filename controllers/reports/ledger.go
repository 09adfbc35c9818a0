// Package reports keeps each home's latest verdicts, in memory only.
package reports

import (
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// StaleAfter is three missed reports.
const StaleAfter = 45 * time.Second

// Ledger forgets a report once it is stale.
type Ledger struct {
	staleAfter time.Duration
	started    time.Time

	mu        sync.RWMutex
	reports   map[string]*report
	listeners []func(namespace string, changed manifest.Key)
}

type report struct {
	verdicts map[manifest.Key]*resourcesv1.Verdict
	voice    *resourcesv1.VoiceProgress
	expiry   *time.Timer
}

// NewLedger returns an empty ledger.
func NewLedger(staleAfter time.Duration) *Ledger {
	return &Ledger{staleAfter: staleAfter, started: time.Now(), reports: map[string]*report{}}
}

// Listen calls back for each verdict that appears, changes or goes. The callback must not block or
// use the ledger.
func (l *Ledger) Listen(listener func(namespace string, changed manifest.Key)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.listeners = append(l.listeners, listener)
}

// Record replaces a household's report. A change in its voice's progress counts as the Household's.
func (l *Ledger) Record(namespace string, request *resourcesv1.ReportRequest) {
	fresh := &report{verdicts: make(map[manifest.Key]*resourcesv1.Verdict, len(request.GetVerdicts())), voice: request.GetVoice()}
	for _, verdict := range request.GetVerdicts() {
		fresh.verdicts[manifest.KeyOf(verdict)] = verdict
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	fresh.expiry = time.AfterFunc(l.staleAfter, func() { l.expire(namespace, fresh) })
	var before map[manifest.Key]*resourcesv1.Verdict
	if old := l.reports[namespace]; old != nil {
		old.expiry.Stop()
		if before = old.verdicts; !proto.Equal(old.voice, fresh.voice) {
			delete(before, manifest.Key{Kind: v1.KindHousehold, Name: v1.HouseholdName})
		}
	}
	l.reports[namespace] = fresh
	l.announce(namespace, before, fresh.verdicts)
}

func (l *Ledger) expire(namespace string, stale *report) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reports[namespace] == stale {
		delete(l.reports, namespace)
		l.announce(namespace, stale.verdicts, nil)
	}
}

func (l *Ledger) announce(namespace string, before, after map[manifest.Key]*resourcesv1.Verdict) {
	tell := func(key manifest.Key) {
		for _, listener := range l.listeners {
			listener(namespace, key)
		}
	}
	for key, verdict := range after {
		if !proto.Equal(before[key], verdict) {
			tell(key)
		}
	}
	for key := range before {
		if after[key] == nil {
			tell(key)
		}
	}
}

// Voice is turn's part in a change of voice. It is nil unless that was reported lately.
func (l *Ledger) Voice(namespace string) *resourcesv1.VoiceProgress {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if report := l.reports[namespace]; report != nil {
		return report.voice
	}
	return nil
}

// Finding is what the ledger knows about one object.
type Finding struct {
	// Verdict is nil when home gave none lately. It may judge an older generation.
	Verdict *resourcesv1.Verdict
	// Reporting is whether home has reported lately, on anything.
	Reporting bool
	// Awaited is how much longer a first report may take after the operator's start. Until then
	// silence means nothing.
	Awaited time.Duration
}

// Find looks an object up.
func (l *Ledger) Find(namespace string, key manifest.Key) Finding {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if report := l.reports[namespace]; report != nil {
		return Finding{Verdict: report.verdicts[key], Reporting: true}
	}
	return Finding{Awaited: max(0, l.staleAfter-time.Since(l.started))}
}
