package telemetry

import (
	"context"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
)

// Gauge is a metric that is read at each scrape.
type Gauge struct {
	name, help string
	labels     []string
}

func gauge(name, help string, labels ...string) *Gauge { return &Gauge{name, help, labels} }

// The gauges.
var (
	HomeAssistantUp = gauge("nova_home_assistant_up", "Whether home is connected to Home Assistant.")
	JournalWritable = gauge("nova_journal_writable", "Whether the last write to the journal succeeded.")
	Devices         = gauge("nova_devices", "Devices in the house.", "state")
	Resources       = gauge("nova_resources", "Declared resources, by home's verdict.", "kind", "state")
	Engines         = gauge("nova_engines", "Engines that the household uses.", "role", "state")
	Satellites      = gauge("nova_satellites", "Declared satellites.", "state")
	NATSUp          = gauge("nova_nats_up", "Whether the NATS sink works. Absent without one.")
	QueueLength     = gauge("nova_queue_length", "What waits in a queue.", "queue")
)

// Reading is a part of a gauge's value. Those with the same labels are added up.
type Reading struct {
	gauge  *Gauge
	labels [2]string
	value  int
}

// Of is a reading with the gauge's labels, in their order.
func (g *Gauge) Of(value int, labels ...string) Reading {
	reading := Reading{gauge: g, value: value}
	copy(reading.labels[:], labels)
	return reading
}

// If reads 1 when the condition holds, and otherwise 0.
func (g *Gauge) If(condition bool, labels ...string) Reading {
	if condition {
		return g.Of(1, labels...)
	}
	return g.Of(0, labels...)
}

// Offer has each scrape call read, until ctx ends. It must hold no lock for long, and do no I/O.
func Offer(ctx context.Context, read func() []Reading) {
	if meters.Load() != nil {
		readers.Store(&read, nil)
		context.AfterFunc(ctx, func() { readers.Delete(&read) })
	}
}

// readerSet has each offered function as a key.
type readerSet struct{ sync.Map }

var readers readerSet

// Describe names nothing, because the gauges depend on which workloads a process runs.
func (*readerSet) Describe(chan<- *prometheus.Desc) {}

func (s *readerSet) Collect(into chan<- prometheus.Metric) {
	sums := map[Reading]int{}
	for read := range s.Range {
		for _, reading := range (*read.(*func() []Reading))() {
			sums[Reading{gauge: reading.gauge, labels: reading.labels}] += reading.value
		}
	}
	for series, sum := range sums {
		g := series.gauge
		into <- prometheus.MustNewConstMetric(prometheus.NewDesc(g.name, g.help, g.labels, nil), prometheus.GaugeValue, float64(sum), series.labels[:len(g.labels)]...)
	}
}
