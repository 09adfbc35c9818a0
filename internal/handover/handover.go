// Package handover changes a household's synthesis engine: it drains, unloads, loads, warms and
// switches, and goes back when that fails. It reads nothing and writes nothing. Its whole memory is a
// VoiceStatus, so the operator and nova up both resume a change from what they stored.
package handover

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	// drainTime allows for the stand-by's own first download, which a drain waits for.
	drainTime = 2 * time.Minute
	// loadTime allows for a first download of 8 GB at 20 Mbit/s.
	loadTime = time.Hour
	// warmTime allows for CUDA to compile its kernels.
	warmTime   = 10 * time.Minute
	switchTime = time.Minute
	// troubleTime is how long a load may wait for a card, a node or an image.
	troubleTime = time.Minute
	// Recheck is how soon Step is due again while there is a deadline.
	Recheck = 10 * time.Second
)

// World is all that a step depends on.
type World struct {
	// Declared holds the household's TTSEngines, and Chosen names the one that its profile asks for.
	Declared map[string]v1.EngineSource
	Chosen   string
	// Defaults is whether Nova may run the small CPU voice unasked.
	Defaults bool
	// Resident is how the status's resident engine does, if it is hosted.
	Resident Instance
	// Turn is nil while turn is silent.
	Turn *resourcesv1.VoiceProgress
}

// Instance is the pods or the process of a hosted engine.
type Instance struct {
	// Present is whether anything of it may still hold memory.
	Present bool
	// Up is whether its model is loaded.
	Up bool
	// Problem says why it is not, and Outlook what to expect.
	Problem string
	Outlook Outlook
}

// Outlook is what waiting does for an engine that is not up.
type Outlook int

// The outlooks.
const (
	// Starting is a download or a load under way.
	Starting Outlook = iota
	// Queued waits for something that will end, such as a training. That time is not counted.
	Queued
	// Troubled lacks something that seldom comes unaided, such as room on a card.
	Troubled
	// Broken does not start however long it is given.
	Broken
)

// Step makes at most one move. The caller runs what Running then lists, observes afresh and steps
// again. A status that comes back equal needs no write.
func Step(status v1.VoiceStatus, world World, now time.Time) v1.VoiceStatus {
	m := machine{VoiceStatus: *status.DeepCopy(), world: world, now: now}
	m.step()
	return m.VoiceStatus
}

type machine struct {
	v1.VoiceStatus
	world World
	now   time.Time
}

func (m *machine) step() {
	m.Chosen = m.world.Chosen
	if !m.world.allows(m.LastGood) {
		m.LastGood = nil
	}
	chosen := m.world.engine(m.Chosen)
	if m.RolledBack != nil && (m.LastGood == nil || !Same(&m.RolledBack.From, chosen)) {
		m.RolledBack = nil
	}
	target := chosen
	if m.RolledBack != nil {
		target = m.LastGood
	}
	instance, turn := m.instance(), m.progress()
	switch {
	case m.Resident == nil:
		m.load(target)
	case m.Phase == v1.VoiceUnloading:
		if !instance.Present {
			m.load(target)
		}
	case !Same(m.Resident, target):
		m.drain(instance, turn)
	case m.Phase == v1.VoiceDraining && Same(m.Resident, m.LastGood):
		// The change was taken back in time.
		m.enter(v1.VoiceSwitching)
	case m.Phase == v1.VoiceDraining:
		m.enter(v1.VoiceLoading)
	case m.Phase == v1.VoiceSwitching:
		if turn.GetSwitched() || m.overdue(switchTime) {
			m.enter(v1.VoiceReady)
		}
	case m.Phase != v1.VoiceReady:
		m.await(instance, turn)
	}
	// Once started, the stand-by stays until the change is over: it may be in the middle of a reply.
	m.StandBy = m.world.Defaults && (!small(target) || m.Phase != v1.VoiceReady && (m.StandBy || !Same(m.Resident, target)))
}

func (m *machine) load(target *v1.VoiceEngine) {
	if m.Resident = target.DeepCopy(); target != nil {
		m.Loads++
		m.enter(v1.VoiceLoading)
		return
	}
	m.enter(v1.VoiceFailed)
	if m.Failure = "no TTSEngine is chosen: name one in the VoiceProfile's spec.ttsEngine"; m.Chosen != "" {
		m.Failure = fmt.Sprintf("there is no TTSEngine named %s", m.Chosen)
	}
}

func (m *machine) drain(instance Instance, turn *resourcesv1.VoiceProgress) {
	switch {
	case !instance.Up && !turn.GetWarm():
		m.enter(v1.VoiceUnloading)
	case m.Phase != v1.VoiceDraining:
		m.enter(v1.VoiceDraining)
		m.overdue(drainTime)
	case turn.GetDrained() || m.overdue(drainTime):
		m.enter(v1.VoiceUnloading)
	}
}

// await follows an engine that has not made a sound yet.
func (m *machine) await(instance Instance, turn *resourcesv1.VoiceProgress) {
	switch {
	case instance.Up && turn.GetWarm():
		m.LastGood = m.Resident.DeepCopy()
		m.enter(v1.VoiceSwitching)
	case instance.Up && turn.GetFailure() != "":
		m.fail(turn.GetFailure())
	case !instance.Up && instance.Outlook == Broken:
		m.fail(instance.Problem)
	case m.Phase == v1.VoiceFailed:
		// It is left running, and is taken up if it ever warms.
	case instance.Up && m.Phase == v1.VoiceLoading:
		m.enter(v1.VoiceWarming)
	case !instance.Up && instance.Outlook == Queued, m.Phase == v1.VoiceWarming && m.world.Turn == nil:
		m.Deadline = nil
	case m.Phase == v1.VoiceWarming:
		if m.overdue(warmTime) {
			m.fail(fmt.Sprintf("it made no sound within %.0f minutes", warmTime.Minutes()))
		}
	case m.overdue(loadTime):
		m.fail(fmt.Sprintf("it did not load within %.0f minutes: %s", loadTime.Minutes(), cmp.Or(instance.Problem, "it is still starting")))
	case instance.Outlook == Troubled && m.Deadline.Sub(m.now) <= loadTime-troubleTime:
		m.fail(instance.Problem)
	}
}

// fail goes back only from the chosen engine, and only to another, so it cannot go round in a circle.
func (m *machine) fail(reason string) {
	if m.RolledBack == nil && m.LastGood != nil && !Same(m.LastGood, m.Resident) {
		m.RolledBack = &v1.VoiceRollback{From: *m.Resident.DeepCopy(), Reason: reason}
		m.enter(v1.VoiceUnloading)
		return
	}
	m.enter(v1.VoiceFailed)
	m.Failure = reason
}

func (m *machine) enter(phase v1.VoicePhase) { m.Phase, m.Deadline, m.Failure = phase, nil, "" }

// overdue starts the phase's clock if it is not running.
func (m *machine) overdue(allowed time.Duration) bool {
	if m.Deadline == nil {
		// The API server keeps whole seconds, and what is read back must equal what was written.
		m.Deadline = &metav1.Time{Time: m.now.Add(allowed).Truncate(time.Second)}
	}
	return !m.now.Before(m.Deadline.Time)
}

func (m *machine) instance() Instance {
	if m.Resident != nil && m.Resident.Spec.Hosted == nil {
		return Instance{Up: m.world.allows(m.Resident)}
	}
	return m.world.Resident
}

// progress is nil unless turn speaks of the present load.
func (m *machine) progress() *resourcesv1.VoiceProgress {
	if m.world.Turn.GetLoad() != Load(m.VoiceStatus) {
		return nil
	}
	return m.world.Turn
}

func (w World) engine(name string) *v1.VoiceEngine {
	if source, declared := w.Declared[name]; declared {
		return &v1.VoiceEngine{Name: name, Spec: source}
	}
	return nil
}

// allows reports whether an engine may be gone back to. One that was deleted may not, and neither
// may a server's old address, since what is said would be sent there.
func (w World) allows(engine *v1.VoiceEngine) bool {
	if engine == nil {
		return false
	}
	declared := w.engine(engine.Name)
	switch {
	case declared == nil:
		// The default leaves the manifests as soon as another engine is declared.
		return w.Defaults && IsDefault(*engine)
	case engine.Spec.Hosted == nil:
		return Same(engine, declared)
	default:
		return declared.Spec.Hosted != nil
	}
}

// Same reports whether two are one version of one engine, or both nil.
func Same(a, b *v1.VoiceEngine) bool { return reflect.DeepEqual(a, b) }
