package home

import "nova.home.arpa/nova/internal/telemetry"

// gauges reads the link, the gate, and the state of devices and resources.
func (h *Home) gauges() []telemetry.Reading {
	view, unavailable := h.state.House.Now(), 0
	for _, device := range view.Devices() {
		if !device.GetAvailable() {
			unavailable++
		}
	}
	readings := []telemetry.Reading{
		telemetry.HomeAssistantUp.If(view.Link().GetUp()), telemetry.JournalWritable.If(h.gate.JournalError() == nil),
		telemetry.Devices.Of(len(view.Devices())-unavailable, "available"), telemetry.Devices.Of(unavailable, "unavailable"),
		telemetry.Gate.Length(h.gate.UnderWay()), telemetry.Approvals.Length(len(h.gate.Waiting.Now())),
	}
	for _, verdict := range h.account.Verdicts() {
		kind, ready := verdict.GetKind(), verdict.GetReady()
		readings = append(readings, telemetry.Resources.If(ready, kind, "ready"), telemetry.Resources.If(!ready, kind, "not_ready"))
	}
	return readings
}
