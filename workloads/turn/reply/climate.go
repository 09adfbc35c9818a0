package reply

import (
	"strings"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
)

// doing says what the planner does in a zone, why, and until when.
func (w Writer) doing(t *climatev1.Thermostat) string {
	key := "climate." + strings.ToLower(strings.TrimPrefix(t.GetState().String(), "STATE_"))
	until := ""
	if t.GetUntil() != nil && w.Lang.Has(key+".until") {
		key, until = key+".until", w.soon(t.GetUntil().AsTime())
	}
	doing := w.Lang.Say(key, w.the(t.GetZoneName()), until)
	if t.GetReason() == "" {
		return w.Say("climate.doing", doing)
	}
	return w.Say("climate.because", doing, t.GetReason())
}

// Thermostat tells all of how a zone's temperature is being held.
func (w Writer) Thermostat(t *climatev1.Thermostat) []string {
	sentences := []string{w.doing(t)}
	switch target := w.measure(t.GetTarget(), 1, t.GetUnit()); {
	case t.Temperature != nil && t.GetOn():
		sentences = append(sentences, w.Say("climate.reads.target", w.measure(t.GetTemperature(), 1, t.GetUnit()), target))
	case t.Temperature != nil:
		sentences = append(sentences, w.Say("climate.reads", w.measure(t.GetTemperature(), 1, t.GetUnit())))
	}
	if t.GetOffAt() != nil {
		sentences = append(sentences, w.Say("climate.off_at", w.soon(t.GetOffAt().AsTime())))
	}
	return sentences
}

// Held says why a thermostat does not act on its setting, or nothing when it does.
func (w Writer) Held(t *climatev1.Thermostat) string {
	switch t.GetState() {
	case climatev1.State_STATE_WAITING_TO_HEAT, climatev1.State_STATE_WAITING_TO_COOL, climatev1.State_STATE_SUSPENDED, climatev1.State_STATE_UNABLE:
		return w.doing(t)
	default:
		return ""
	}
}

// Resumed confirms that Nova controls a zone's temperature.
func (w Writer) Resumed(response *climatev1.ResumeControlResponse) []string {
	t := response.GetThermostat()
	if !response.GetWasSuspended() {
		return []string{w.Say("climate.not_suspended", w.the(t.GetZoneName())), w.doing(t)}
	}
	return []string{w.Say("climate.resumed", w.the(t.GetZoneName())), w.Held(t)}
}

// OffTimerCancelled confirms it, or says that there was none.
func (w Writer) OffTimerCancelled(response *climatev1.CancelOffTimerResponse) string {
	key := map[bool]string{true: "climate.timer.cancelled", false: "climate.timer.none"}[response.GetCancelled()]
	return w.Say(key, w.the(response.GetThermostat().GetZoneName()))
}
