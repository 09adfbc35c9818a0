package turn

import (
	"slices"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/telemetry"
)

// gauges counts satellites and engines by their state.
func (t *Turn) gauges() []telemetry.Reading {
	settings, connected, engines := t.Settings.Now(), t.hub.Health(), t.engines.Health()
	readings := []telemetry.Reading{telemetry.Satellites.Of(0, "ready"), telemetry.Satellites.Of(0, "faulty"), telemetry.Satellites.Of(0, "disconnected")}
	for _, satellite := range settings.GetSatellites() {
		state := "ready"
		if i := slices.IndexFunc(connected, func(health *householdv1.SatelliteHealth) bool { return health.GetName() == satellite.GetName() }); i < 0 {
			state = "disconnected"
		} else if connected[i].GetProblem() != "" {
			state = "faulty"
		}
		readings = append(readings, telemetry.Satellites.Of(1, state))
	}
	for _, engine := range settings.GetEngines() {
		if !engine.GetActive() {
			continue
		}
		answers := slices.ContainsFunc(engines, func(health *householdv1.EngineHealth) bool {
			return health.GetAnswering() && health.GetKind() == engine.GetKind() && health.GetName() == engine.GetName()
		})
		readings = append(readings, telemetry.Engines.If(answers, engine.GetRole(), "answering"), telemetry.Engines.If(!answers, engine.GetRole(), "silent"))
	}
	return readings
}
