package watch

import (
	"fmt"
	"math"
	"slices"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
)

const (
	quarter = 15 * time.Minute
	// A stretch of two hours is longer than a freezer's cycle or a wash's heating.
	stretch, quartersInDay = 8, 96
	// A week holds the washing and the Sunday roast.
	knownDays, keptDays = 7, 28
	// A draw is high when every quarter of a stretch is this far above the highest stretch before.
	highFactor, highMargin = 1.3, 20
	// One that never fell under steadyWatts has stopped when it is under this share of its lowest.
	steadyWatts, stoppedShare = 10, 0.2
	// visibleWatts is the least that the house's own meter can bear out.
	visibleWatts = 200
)

// Draw is what is remembered of a power sensor, in watts.
type Draw struct {
	// Days are the last whole ones, and Today is the one under way.
	Days  []Day `json:"days,omitempty"`
	Today Day   `json:"today"`

	quarters []float64
	sum      float64
	covered  time.Duration
}

// Day has the highest and the lowest mean of its stretches.
type Day struct {
	Peak      float64 `json:"peak"`
	Floor     float64 `json:"floor"`
	Stretches int     `json:"stretches"`
}

func (d *Draw) add(watts float64, passed time.Duration) {
	d.sum, d.covered = d.sum+watts*float64(passed), d.covered+passed
	if d.covered < quarter {
		return
	}
	d.quarters = append(d.quarters[max(0, len(d.quarters)-stretch+1):], d.sum/float64(d.covered))
	d.sum, d.covered = 0, 0
	if len(d.quarters) < stretch {
		return
	}
	mean := d.mean()
	if d.Today.Stretches == 0 {
		d.Today = Day{Peak: mean, Floor: mean}
	}
	d.Today = Day{max(d.Today.Peak, mean), min(d.Today.Floor, mean), d.Today.Stretches + 1}
	if d.Today.Stretches == quartersInDay {
		d.Days, d.Today = append(d.Days[max(0, len(d.Days)-keptDays):], d.Today), Day{}
	}
}

func (d *Draw) mean() (mean float64) {
	for _, watts := range d.quarters {
		mean += watts / float64(len(d.quarters))
	}
	return mean
}

// usual leaves out the last day, into which what is unusual may already have run.
func (d *Draw) usual() (usual Day, known bool) {
	if d == nil || len(d.Days) <= knownDays || len(d.quarters) < stretch {
		return Day{}, false
	}
	usual = d.Days[0]
	for _, day := range d.Days[:len(d.Days)-1] {
		usual.Peak, usual.Floor = max(usual.Peak, day.Peak), min(usual.Floor, day.Floor)
	}
	return usual, true
}

func (w *Watcher) draws(scene Scene) (found []Finding) {
	var read []*housev1.Device
	for _, sensor := range scene.each(scene.Index.meters) {
		watts, known := Reading(sensor)
		if w.Draws[sensor.GetId()] == nil {
			w.Draws[sensor.GetId()] = &Draw{}
		}
		if draw := w.Draws[sensor.GetId()]; known {
			draw.add(watts, scene.Passed)
			read = append(read, sensor)
		} else {
			draw.quarters = nil
		}
	}
	for _, sensor := range read {
		draw, name := w.Draws[sensor.GetId()], sensor.GetName()
		usual, known := draw.usual()
		// Solar panels and batteries make any figure usual.
		if !known || usual.Floor < 0 {
			continue
		}
		f := about(v1.WatchUnusualPower, sensor, budget.Medium)
		f.Direct, f.WouldChange = false, "It goes back to its usual, or someone says that it is meant."
		switch {
		case slices.Min(draw.quarters) > highFactor*usual.Peak+highMargin:
			f.Statement = fmt.Sprintf("%s has read about %.0f watts for two hours, far above its usual.", name, math.Round(draw.mean()/10)*10)
			f.Question, f.Past = f.Statement+" Is that meant?", name+" read far above its usual."
			f.Advice, f.Innocent = "See whether something was left on or is stuck.", "Something new may be plugged in."
			f.Reports = append(f.Reports, w.meterOn(scene, sensor, draw.mean()-usual.Peak)...)
		case usual.Floor >= steadyWatts && slices.Max(draw.quarters) < stoppedShare*usual.Floor:
			f.Statement = name + " has read next to nothing for two hours, which it never does."
			f.Question, f.Past = f.Statement+" Is that meant?", name+" read next to nothing for a while."
			f.Advice, f.Innocent = "See whether it has been switched off or has failed.", "It may have been switched off on purpose."
		default:
			f.Statement = ""
		}
		if lasted, due := w.overdue(scene, spell{watch: v1.WatchUnusualPower, subject: sensor.GetId(), so: f.Statement != ""}); due {
			f.Lasted = lasted + stretch*quarter
			found = append(found, f)
		}
	}
	return found
}

// meterOn is what the house's meter has to say of a sensor's excess, if anything.
func (w *Watcher) meterOn(scene Scene, sensor *housev1.Device, excess float64) []corroborate.Report {
	whole, meter := w.Draws[scene.Meter], scene.House.Device(scene.Meter)
	switch usual, known := whole.usual(); {
	case !known || usual.Floor < 0 || meter == sensor:
		return nil
	case whole.mean() < 0.8*w.Draws[sensor.GetId()].mean():
		return []corroborate.Report{against(meter)}
	case excess >= visibleWatts && slices.Min(whole.quarters) >= usual.Floor+excess/2:
		return []corroborate.Report{reportOf(meter)}
	default:
		return nil
	}
}
