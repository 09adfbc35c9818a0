package parse

import (
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// draft is a request for a new reminder, sorted into parts.
type draft struct {
	// more is the rest of a text that the time broke into: "ring Jo at five about the party".
	text, more []language.Word
	when       occasion
	zone       string
}

// newReminder reads a request for a reminder. One with a length and no text is left to be a timer.
func (r *reader) newReminder(words, core []language.Word) outcome {
	d, found := r.draft(words, core)
	if !found || len(d.text) == 0 && d.when.after > 0 {
		return outcome{}
	}
	return r.remind(d, core)
}

func (r *reader) draft(words, core []language.Word) (d draft, found bool) {
	for _, key := range []string{"reminder.new", "reminder.set", "reminder.other"} {
		found = r.lang.Match(key, core, func(slots language.Slots) (ok bool) {
			d = draft{}
			for _, lead := range [][]language.Word{slots["before"], slots["often"]} {
				if lead != nil {
					if d.when, ok = r.occasionOf(d.when, lead); !ok {
						return false
					}
				}
			}
			return r.sortDraft(&d, slots["rest"], key)
		})
		if found {
			break
		}
	}
	if !found {
		found = r.lang.Match("reminder.whole", words, func(slots language.Slots) (ok bool) {
			d = draft{}
			if when := slots["when"]; when != nil {
				if d.when, ok = r.occasionOf(d.when, when); !ok {
					return false
				}
			}
			return r.sortDraft(&d, slots["rest"], "reminder.whole")
		})
	}
	// In "remind me at five to say thank you", the courtesy is not meant for Nova.
	if end := len(d.text) - 1; end >= 0 && d.text[end].End == core[len(core)-1].End && !d.text[end].Pause {
		from := slices.IndexFunc(words, func(w language.Word) bool { return w.Start == d.text[0].Start })
		if tail := words[min(from+len(d.text), len(words)):]; len(tail) > 0 && r.lang.Listed("telling", d.text[0].Text) && !r.lang.Is("consent", tail) {
			d.text = words[from:]
		}
	}
	return d, found
}

// sortDraft takes a time and a room from the start of the words, and a time from their end.
func (r *reader) sortDraft(d *draft, rest []language.Word, key string) bool {
	rest = r.afterRoom(d, rest)
	if when, n := r.extended(d.when, rest); n > 0 && when.timed() && when.plain() {
		d.when, rest = when, r.afterRoom(d, rest[n:])
	}
	if key == "reminder.other" {
		// Who is to be reminded stays in the text: "the kids to brush their teeth".
		if !slices.ContainsFunc(rest[min(1, len(rest)):min(5, len(rest))], func(w language.Word) bool { return r.lang.Is("reminder.link", []language.Word{w}) }) {
			return false
		}
	}
	linked := false
	for n := r.linkLength(rest); n > 0; n = r.linkLength(rest) {
		rest, linked = rest[n:], true
	}
	for at := 1; at < len(rest); at++ {
		// The "evening" of "parents' evening" is no time.
		mark, length := r.lang.Dates.First(rest[at:])
		if mark.Role == language.Filler || (mark.Role == language.Part || mark.Role == language.Period) && length == 1 || mark.Role == language.For && key != "reminder.set" || r.lang.Listed("before.object", rest[at-1].Text) {
			continue
		}
		if when, ok := r.occasionOf(d.when, rest[at:]); ok && !when.present {
			d.when, rest = when, rest[:at]
			break
		}
	}
	for at := 1; at < len(rest) && !d.when.timed(); at++ {
		if when, n := r.extended(d.when, rest[at:]); (when.hasClock || when.after > 0) && r.linkLength(rest[at+n:]) > 0 && at+n+1 < len(rest) &&
			!r.lang.Listed("before.object", rest[at-1].Text) && !r.lang.Listed("before.length", rest[at].Text) && !r.lang.Listed("before.length", rest[at+n].Text) {
			d.when, d.more, rest = when, rest[at+n:], rest[:at]
		}
	}
	if len(rest) > 0 && !linked && !d.when.timed() && key == "reminder.new" {
		// "Remind me what the capital of Peru is."
		if mark, _ := r.lang.Devices.First(rest); mark.Role != language.Unknown || len(rest) > 1 {
			return false
		}
	}
	if len(rest) > 0 && !d.when.timed() && r.lang.Listed("recalling", rest[0].Text) {
		// "Remind me of when the shop shuts" asks to be told now.
		return false
	}
	d.text = rest
	return !d.when.present && (len(rest) == 0 || linked || !r.lang.Listed("not.reminder", rest[0].Text))
}

// afterRoom takes "in the kitchen" as where the reminder is to sound.
func (r *reader) afterRoom(d *draft, words []language.Word) []language.Word {
	_, in := r.lang.Dates.Take(language.In, words)
	_, article := r.lang.Devices.Take(language.Article, words[in:])
	if in == 0 || d.zone != "" {
		return words
	}
	if zone, n := r.zoneAt(words[in+article:]); n > 0 {
		d.zone = zone
		return words[in+article+n:]
	}
	return words
}

// linkLength counts the words that lead into a reminder's text: "to", "that I need to".
func (r *reader) linkLength(words []language.Word) int {
	for n := min(4, len(words)); n > 0; n-- {
		if r.lang.Is("reminder.link", words[:n]) {
			return n
		}
	}
	return 0
}

// remind turns a draft into a step, or asks for what it lacks.
func (r *reader) remind(d draft, words []language.Word) outcome {
	o, text := d.when, strings.TrimSpace(r.said(d.text)+" "+r.said(d.more))
	o.settle()
	reminder := &plan.Reminder{Op: plan.OpStart, Text: text, Zone: d.zone, Rule: o.rule()}
	lacks := func(missing plan.Missing, joint string) outcome {
		out := r.askFor(missing, words[len(words)-1].End)
		out.grade, out.Ask.Quoted, out.Ask.After = stuck, text, ""
		out.Ask.Before += " " + r.lang.Say(joint)
		return out
	}
	switch {
	case text == "":
		return lacks(plan.MissingSubject, "word.to")
	case o.after > 0:
		reminder.Length = o.after
	case o.repeats && !o.hasClock && (o.period == periodHour || o.period == periodMinute):
		unit := map[plan.Period]time.Duration{periodHour: time.Hour, periodMinute: time.Minute}[o.period]
		reminder.Length = time.Duration(max(o.count, 1)) * unit
	case !o.timed(), o.shifted && !o.repeats && o.weekdays == 0 && o.nth == 0:
		return lacks(plan.MissingWhen, "word.at")
	case !o.hasClock && (o.ahead == 0 || o.part != ""):
		return lacks(plan.MissingTime, "word.at")
	default:
		switch reminder.Start = o.first(r.Now); {
		case reminder.Start.IsZero():
			return cannot(plan.NoSuchDate, "", "")
		case !reminder.Start.After(wall(r.Now)):
			return cannot(plan.Bygone, "", "")
		}
	}
	return done(plan.Step{Reminder: reminder, Words: r.said(words)})
}

// changeReminder reads words that can only be about reminders that exist.
func (r *reader) changeReminder(words, core []language.Word) (out outcome) {
	for _, form := range []struct {
		key string
		op  plan.Op
	}{
		{"reminder.complete", plan.OpComplete}, {"reminder.snooze", plan.OpSnooze}, {"reminder.cancel_all", plan.OpCancelAll}, {"reminder.cancel", plan.OpCancel},
	} {
		if reminder := r.picked(form.key, form.op, core); reminder != nil {
			if reminder.Text == "" && form.op == plan.OpCancel {
				reminder.ID = r.Memory.Reminder
			}
			return done(plan.Step{Reminder: reminder, Words: r.said(words)})
		}
	}
	return out
}

// picked returns the operation on a reminder that the words ask for in one of a key's forms, or nil.
func (r *reader) picked(key string, op plan.Op, words []language.Word) (reminder *plan.Reminder) {
	r.lang.Match(key, words, func(slots language.Slots) bool {
		length, until, ok := r.lengthOf(slices.Concat(slots["length"], slots["unit"]))
		text := slots["text"]
		if _, article := r.lang.Devices.Take(language.Article, text); !ok || article == len(text) && article > 0 || len(text) > 0 && r.lang.Listed("item.barred", text[0].Text) {
			return false
		}
		// In "I haven't fed the cat, tick it off", the deed is more than a verb.
		if len(slots["deed"]) > 1 {
			return false
		}
		// A request of its own may follow, and its words are no part of a name.
		if slices.ContainsFunc(text[:max(len(text)-1, 0)], func(w language.Word) bool { return w.Pause }) {
			return false
		}
		reminder = &plan.Reminder{Op: op, Text: r.said(text), Length: length, Until: until}
		return true
	})
	return reminder
}

// lengthOf reads "for ten minutes", "in an hour" or "until six", and no words as no length.
func (r *reader) lengthOf(words []language.Word) (length time.Duration, until, ok bool) {
	if len(words) == 0 {
		return 0, false, true
	}
	mark, lead := r.lang.Timers.First(words)
	if mark.Role != language.For && mark.Role != language.In && mark.Role != language.By && mark.Role != language.Span {
		lead = 0
	}
	if length, n := r.duration(words[lead:]); length > 0 && lead+n == len(words) {
		return length, false, true
	}
	if when, n := r.lang.Timers.Take(language.When, words); when == "until" {
		words = slices.Concat(r.lang.Words(r.lang.Say("word.at")), words[n:])
	}
	o, ok := r.occasionOf(occasion{}, words)
	if !ok || o.repeats {
		return 0, false, false
	}
	if hours, named := partHours[o.part]; named && !o.hasClock {
		// Some way into the morning or the evening.
		o.clock, o.hasClock = clock{hour: hours[0] + 2, half: map[bool]string{true: "am"}[hours[0] < 12]}, true
	}
	at := o.first(r.Now)
	length = time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), 0, 0, r.Now.Location()).Sub(r.Now)
	// Rounded down, "until seven" would be confirmed as 6:59.
	return (length + time.Second - 1).Truncate(time.Second), true, length > 0
}

// orReminder notes the reminder that words of another grammar may mean instead: "snooze", "mark the
// bins as done". Where no other grammar has them, they mean it outright.
func (r *reader) orReminder(best outcome, core []language.Word) outcome {
	for _, form := range []struct {
		key string
		op  plan.Op
	}{
		{"reminder.snooze.loose", plan.OpSnooze}, {"reminder.snooze.named", plan.OpSnooze}, {"reminder.complete.loose", plan.OpComplete},
		{"reminder.complete.told", plan.OpComplete}, {"reminder.snooze.told", plan.OpSnooze},
	} {
		reminder := r.picked(form.key, form.op, core)
		switch step := (plan.Step{Reminder: reminder, Words: r.said(core)}); {
		case reminder == nil:
			continue
		case best.grade > guessed, strings.HasSuffix(form.key, ".told"):
			// "The bins are done" is only talk, unless such a reminder is due.
			best.Rather = &step
		default:
			best = done(step)
		}
		break
	}
	return best
}

// reminded reads what leans on the reminder that was just made: "cancel it", "no, at eight".
func (r *reader) reminded(words []language.Word) outcome {
	core := r.trim(words)
	reminder := r.picked("reminder.recent.cancel", plan.OpCancel, core)
	if reminder == nil {
		reminder = r.picked("reminder.recent.later", plan.OpSnooze, core)
	}
	if reminder != nil {
		reminder.ID = r.Memory.Reminder
		return done(plan.Step{Reminder: reminder})
	}
	lead := r.correctionLength(words)
	if r.lang.Match("reminder.recent.move", r.trim(words[lead:]), func(slots language.Slots) bool {
		words = slots["when"]
		return true
	}) {
		lead = 0
	} else if lead == 0 {
		return outcome{}
	}
	when, ok := r.occasionOf(occasion{}, slices.Concat(r.lang.Words(r.lang.Say("word.at")), words[lead:]))
	last, lastWords := r.reading(r.Memory.Words)
	d, found := last.draft(lastWords, lastWords)
	if !ok || !found {
		return outcome{}
	}
	d.when = d.when.corrected(when)
	out := last.remind(d, lastWords)
	if !out.doable() {
		return outcome{}
	}
	out.Undo = true
	return out
}

// corrected returns the occasion with what another says in place of its own day or time.
func (o occasion) corrected(by occasion) occasion {
	switch {
	case by.after > 0, o.after > 0, by.dated() && by.hasClock:
		return by
	case by.dated():
		by.clock, by.hasClock, by.repeats = o.clock, o.hasClock, by.repeats || o.repeats && by.weekdays != 0
		if by.part == "" {
			by.part = o.part
		}
		return by
	case by.hasClock:
		if by.clock.half == "" && by.part == "" {
			by.clock.half, by.part = o.clock.half, o.part
		}
		o.clock = by.clock
	default:
		o.clock.half = ""
	}
	o.hasClock, o.part = o.hasClock || by.hasClock, by.part
	return o
}

// chosenReminder reads the answer to "which one", by its place or by some of its words.
func (r *reader) chosenReminder(words []language.Word) outcome {
	choices := r.Memory.Ask.Reminders
	if at := r.ordinal(words); at >= 0 && at < len(choices) {
		return done(plan.Step{Reminder: &choices[at]})
	}
	choices = slices.DeleteFunc(slices.Clone(choices), func(choice plan.Reminder) bool {
		return !r.lang.Mentions(choice.Text, r.said(r.bare(words)))
	})
	if len(choices) != 1 {
		return outcome{}
	}
	return done(plan.Step{Reminder: &choices[0]})
}
