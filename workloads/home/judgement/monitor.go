package judgement

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	monitorPrefix = "monitor/"
	// A site is given longer than a sensor before its silence counts against it.
	monitorSilentAfter = week
	// newsFor is how long news stays on the screens.
	newsFor = 12 * time.Hour
)

func digest(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:12]
}

// MonitorReport is one read of a Monitor.
type MonitorReport struct {
	Name, Called string
	Worked       bool
	// News is outside text that says what changed, and is empty if nothing did. Key is the same for the same news.
	News, Key string
	// People are those to tell. With none it is the owners.
	People []string
}

// Monitored takes a monitor's report. Its error means that the news was not stored, and should be reported again.
func (s *Service) Monitored(ctx context.Context, report MonitorReport) error {
	return s.change(ctx, func(at moment) error {
		id := monitorPrefix + report.Name
		source := s.source(id)
		if report.Worked {
			source.Read(1, ledger.Nature{}, 0, at.now)
			source.Heard = at.now
		} else {
			source.Absent(at.now.Sub(source.Heard)-source.Conduct.Away, monitorSilentAfter, at.now)
		}
		s.sources.put(id, source)
		subject := fmt.Sprintf("%s/%x", report.Name, digest(report.Key))
		ignored := s.adjustments.get(adjustmentID(ignore, watch.Key(v1.WatchMonitor, report.Name))) != nil
		if report.News == "" || ignored || !at.setting(v1.WatchMonitor).Covers(report.Name) {
			return nil
		}
		// That the page says so is a fact. Whether the page is right is for its reader. The stakes keep
		// the news of a suspect monitor from being only noted.
		m := s.raise(watch.Finding{
			Watch: v1.WatchMonitor, Subject: subject, Called: report.Called, Stakes: budget.Medium, Direct: true, Source: id,
			Statement: report.Called + " has changed.", Advice: report.News, Innocent: "The change may be a trivial one.", WouldChange: "Someone marks it wrong.",
			Reports: []corroborate.Report{{Source: id, Origin: corroborate.Text}},
		}, at)
		m.For, m.Until = report.People, at.now.Add(newsFor)
		return nil
	})
}
