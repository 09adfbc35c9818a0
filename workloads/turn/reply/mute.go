package reply

import (
	"strings"

	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
)

// Mute calls microphones muted only when every satellite has confirmed it, and names any that has not.
func (w Writer) Mute(m *mutev1.Mute) []string {
	lead, lasts := "mute.confirmed", w.Lang.Say("mute.for_good")
	if len(m.GetClosed()) == 0 || len(m.GetIgnored())+len(m.GetUnconfirmed()) > 0 || m.GetOpenPages() > 0 {
		lead, lasts = "mute.unconfirmed", w.Lang.Say("mute.for_good.unconfirmed")
	}
	if m.GetUntil() != nil {
		lasts = w.Lang.Say("mute.until", w.soon(m.GetUntil().AsTime().In(w.Now.Location())))
	}
	sentences := []string{w.Say(lead, w.mutedPlace(m.GetZone()), lasts)}
	doubt := func(key string, satellites []string) {
		var names []string
		for _, name := range satellites {
			names = append(names, w.Lang.Say("mute.satellite", strings.ReplaceAll(name, "-", " ")))
		}
		if len(names) > 0 {
			sentences = append(sentences, w.form(key, min(len(names)-1, 1), w.list(names, "and", maxNames)))
		}
	}
	doubt("mute.ignored", m.GetIgnored())
	doubt("mute.away", m.GetUnconfirmed())
	if m.GetOpenPages() > 0 {
		sentences = append(sentences, w.Say("mute.pages"))
	}
	return sentences
}

// NotMuted says that no mute touches a zone.
func (w Writer) NotMuted(zone string) string { return w.Say("mute.none", w.mutedPlace(zone)) }

func (w Writer) mutedPlace(zone string) string {
	switch {
	case zone == "":
		return w.Lang.Say("mute.house")
	case w.House.Zone(zone) == nil:
		return zone
	default:
		return w.zone(zone)
	}
}
