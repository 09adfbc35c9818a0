package parse

import (
	"slices"
	"time"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	// morning is the hour at which a mute "until the morning" ends.
	morning = 7
	aWhile  = time.Hour
)

// mute reads a request about Nova's own microphones. A "mute" that names none is left to the media.
func (r *reader) mute(words []language.Word) (out outcome) {
	if !slices.ContainsFunc(words, func(w language.Word) bool { return r.lang.Listed("mute.word", w.Stem) }) {
		return out
	}
	for _, form := range []struct {
		key string
		op  plan.Op
	}{{"mute.start", plan.OpStart}, {"mute.start.loose", plan.OpStart}, {"mute.status", plan.OpStatus}, {"mute.end", plan.OpCancel}} {
		if r.lang.Match(form.key, words, func(slots language.Slots) bool {
			m := plan.Mute{Op: form.op}
			timed, ok := r.muteTerms(&m, slots["first"], slots["where"], slots["rest"], slots["last"])
			switch {
			case !ok, form.key == "mute.start.loose" && !timed && m.Zones == nil:
				return false
			case form.op == plan.OpCancel:
				// No other reading may be tried, which could unmute a loudspeaker instead.
				out = closed(cannot(plan.NoUnmute, "", ""))
				out.grade = settled
				return true
			case m.Zones == nil && slices.ContainsFunc(words, func(w language.Word) bool { return r.lang.Listed("mute.all", w.Text) }):
				m.Zones = []string{""}
			case m.Zones == nil:
				m.Zones = []string{r.Zone}
			}
			out = done(plan.Step{Mute: &m})
			// What comes after the mute is not heard, and only an adult can shorten it.
			out.thin = form.op == plan.OpStart && !timed
			return true
		}) {
			break
		}
	}
	return out
}

func (o *outcome) unmutes() bool { return o.Problem != nil && o.Problem.Kind == plan.NoUnmute }

// muteTerms reads where and for how long, in any order, and reports whether that took every word.
func (r *reader) muteTerms(m *plan.Mute, parts ...[]language.Word) (timed, ok bool) {
	for _, words := range parts {
		for len(words) > 0 {
			length := 0
			if !timed {
				m.Length, length = r.muteLength(words)
				timed = length > 0
			}
			if length == 0 {
				length = r.mutePlace(m, words)
			}
			if length == 0 {
				return false, false
			}
			words = words[length:]
		}
	}
	return timed, true
}

// muteLength gives zero for a mute that is for good.
func (r *reader) muteLength(words []language.Word) (lasts time.Duration, length int) {
	if mark, delay, length := r.delay(words); length > 0 && mark.Role == language.Span {
		return delay, length
	}
	for length = len(words); length > 0; length-- {
		switch {
		case r.lang.Is("mute.for_good", words[:length]):
			return 0, length
		case r.lang.Is("mute.a_while", words[:length]):
			return aWhile, length
		case r.lang.Is("mute.overnight", words[:length]):
			return clock{hour: morning, half: "am"}.next(r.Now).Sub(r.Now), length
		}
	}
	return 0, 0
}

// mutePlace takes one place from the start of the words, with the small words before it.
func (r *reader) mutePlace(m *plan.Mute, words []language.Word) int {
	for at := 0; at < len(words); {
		if zone, length := r.zoneAt(words[at:]); length > 0 {
			m.Zones = appendNew(m.Zones, zone)
			return at + length
		}
		for end := len(words); end > at; end-- {
			switch {
			case r.lang.Is("mute.house", words[at:end]):
				m.Zones = appendNew(m.Zones, "")
				return end
			case r.lang.Is("mute.here", words[at:end]):
				m.Zones = appendNew(m.Zones, r.Zone)
				return end
			}
		}
		if !r.lang.Is("mute.link", words[at:at+1]) {
			break
		}
		at++
	}
	return 0
}
