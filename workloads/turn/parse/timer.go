package parse

import (
	"slices"
	"strconv"
	"time"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The values of anchor marks.
const (
	anchorTimer   = "timer"
	anchorAlarm   = "alarm"
	anchorCommand = "command"
)

// maxNameWords keeps a sentence that merely has "timer" in it from passing as a timer's name.
const maxNameWords = 3

// timerWords is a sentence about timers or alarms, sorted into parts.
type timerWords struct {
	anchor string
	ops    []plan.Op
	all    bool
	plural bool
	// another says that the last operation was said as "another".
	another bool
	// own is a length that is said of the timer, as in "the 5 minute timer". Amount is any other.
	own, amount time.Duration
	// directed says that "to", "by" or "from" was said, as it is of a change.
	directed bool
	// shortens says that the verb cannot mean cancelling, as "remove" can. Reminds says that it was "remind me".
	shortens, reminds bool
	// resets says that a change needs no new length, and shifts that it was said as a difference.
	resets, shifts bool
	// silences says that the verb may only mean to stop a ringing.
	silences bool
	name     []language.Word
	zone     string
	// zoneFirst says that the zone came before the anchor, where it may be a name.
	zoneFirst []language.Word
	clock     clock
	hasClock  bool
	// from is the time that an alarm is to be moved from.
	from     *clock
	half     string
	days     int
	weekdays []time.Weekday
	repeats  bool
}

// timer reads a sentence about a timer, an alarm or a delayed command.
func (r *reader) timer(words []language.Word) outcome {
	w := timerWords{days: -1}
	for i := range words {
		if anchor, length := r.lang.Timers.Take(language.Anchor, words[i:]); length > 0 && w.anchor != anchorAlarm {
			w.anchor = anchor
		}
	}
	implicit := w.anchor == ""
	timing := implicit && len(words) > 0 && r.lang.Listed("timing", words[0].Text)
	if implicit && !timing && r.Memory.Timer == nil {
		return outcome{}
	}
	if !r.sortTimerWords(&w, words) {
		return outcome{}
	}
	end := words[len(words)-1].End
	var out outcome
	switch {
	case w.anchor == anchorAlarm && (w.amount+w.own == 0 || w.has(plan.OpSnooze)):
		out = r.alarm(&w, words)
	case !implicit, timing && w.amount > 0 && len(w.ops) == 0:
		out = r.countdown(&w, end)
	case w.has(plan.OpChange) && w.amount == 0 && !w.resets:
	case r.Memory.Timer != nil && len(w.ops) > 0 && !w.has(plan.OpStart) && w.name == nil && w.zone == "":
		// "Cancel it", "add five minutes": the timer last spoken of.
		if out = r.countdown(&w, end); out.doable() && out.Steps[0].Timer != nil {
			out.Steps[0].Timer.Which = *r.Memory.Timer
		}
	}
	if out.doable() {
		out.Steps[0].Words = r.said(words)
	}
	return out
}

func (w *timerWords) has(op plan.Op) bool { return slices.Contains(w.ops, op) }

func (r *reader) anchorAt(words []language.Word) bool {
	_, length := r.lang.Timers.Take(language.Anchor, words)
	return length > 0
}

func (r *reader) sortTimerWords(w *timerWords, words []language.Word) bool {
	// last is the role of the last word that was no filler, and ofTimer says that it was "timer for".
	var last language.Role
	ofTimer := false
	for at := 0; at < len(words); {
		rest := words[at:]
		role, length := r.takeTimerPart(w, rest, last, ofTimer)
		if length == 0 {
			return false
		}
		if at += length; role != language.Filler {
			ofTimer, last = role == language.For && last == language.Anchor, role
		}
	}
	return true
}

func (r *reader) takeTimerPart(w *timerWords, words []language.Word, last language.Role, ofTimer bool) (language.Role, int) {
	if length, n := r.duration(words); n > 0 {
		if _, more := r.lang.Timers.Take(language.Degree, words[1:]); more > 0 {
			w.ops = append(w.ops, plan.OpAdd)
		}
		beforeAnchor := r.anchorAt(words[n:]) || r.nameLength(words[n:]) > 0 && r.anchorAt(words[n+r.nameLength(words[n:]):])
		if !beforeAnchor && len(w.ops) > 0 && last == language.Op && w.another {
			// "Another two minutes" is more of the same timer.
			w.ops[len(w.ops)-1] = plan.OpAdd
		}
		part := &w.amount
		if (beforeAnchor || ofTimer) && w.own == 0 {
			part = &w.own
		}
		if !agree(part, length) {
			return 0, 0
		}
		return language.Seconds, n
	}
	if n := r.takeClock(w, words, last); n > 0 {
		return language.Hour, n
	}
	if words[0].IsNumber && len(words) == 1 && w.own+w.amount == 0 && words[0].Number > 0 && words[0].Number < 1000 {
		w.amount = time.Duration(words[0].Number * float64(time.Minute))
		return language.Seconds, 1
	}
	if zone, n := r.zoneAt(words); n > 0 && last != language.Named && w.zone == "" && (last == language.In || last == language.For || r.anchorAt(words[n:])) {
		if w.zone = zone; last != language.In && last != language.For {
			w.zoneFirst = words[:n]
		}
		return language.Place, n
	}
	if last == language.Named || last == language.To && (w.own+w.amount > 0 || w.reminds) && !w.has(plan.OpAdd) && w.has(plan.OpStart) && !r.ownsTimerWord(words) {
		// Whatever follows "called" or "remind me to" is the name, up to its length.
		n := 1
		for n < len(words) && !r.lengthAt(words[n:]) && (!w.reminds || !r.onlyTime(words[n:])) {
			n++
		}
		w.name = words[:n]
		return language.Name, n
	}
	if _, n := r.lang.Timers.Take(language.To, words); n > 0 && w.reminds && w.name == nil {
		// In "remind me to ring Jo", it is not the timer that rings.
		w.directed = true
		return language.To, n
	}
	senses := slices.DeleteFunc(r.lang.Timers.Senses(words), func(s language.Sense) bool { return !timerRoles[s.Marks[0].Role] })
	if mark, n := r.lang.Devices.First(words); (len(senses) == 0 || n > senses[0].Length) && (mark.Role == language.Please || mark.Role == language.Want || mark.Value == "here") {
		if mark.Value == "here" {
			w.zone = r.Zone
		}
		return language.Filler, n
	}
	if len(senses) > 0 {
		for _, mark := range senses[0].Marks {
			w.mark(mark, words[senses[0].Length-1])
		}
		return senses[0].Marks[0].Role, senses[0].Length
	}
	if mark, n := r.lang.Devices.First(words); mark.Role == language.Filler {
		return language.Filler, n
	}
	n := r.nameLength(words)
	mark, _ := r.lang.Devices.First(words)
	trails := last == language.Anchor && len(w.ops) > 0 && n == 1 && w.anchor != anchorAlarm && mark.Role == language.Unknown
	follows := last == language.For || trails || r.Memory.Ask != nil && r.Memory.Ask.For == plan.MissingTimer
	if n == 0 || w.name != nil || !follows && !r.anchorAt(words[n:]) {
		return 0, 0
	}
	w.name = words[:n]
	return language.Name, n
}

func (r *reader) takeClock(w *timerWords, words []language.Word, last language.Role) int {
	moves := w.anchor == anchorAlarm && w.has(plan.OpChange)
	if moves && last == language.By {
		// "From 7 to 8" is two times, and not seven minutes to eight.
		words = words[:max(1, slices.IndexFunc(words, func(word language.Word) bool {
			_, to := r.lang.Timers.Take(language.To, []language.Word{word})
			return to > 0
		}))]
	}
	c, n := r.clock(words)
	switch {
	case n == 0, w.anchor != anchorAlarm && !c.marked && (!w.reminds || last != language.At):
		return 0
	case !w.hasClock:
	case !moves || w.from != nil:
		return 0
	case last == language.To:
		w.from = new(w.clock)
	default:
		w.from = &c
		return n
	}
	w.clock, w.hasClock = c, true
	return n
}

// onlyTime reports whether the words say a day or a time of day, and nothing else.
func (r *reader) onlyTime(words []language.Word) (timed bool) {
	var last language.Role
	for len(words) > 0 {
		mark, n := r.lang.Timers.First(words)
		switch c, length := r.clock(words); {
		case length > 0 && (c.marked || last == language.At):
			timed, n = true, length
		case mark.Role == language.Day, mark.Role == language.Weekday, mark.Role == language.Half:
			timed = true
		case mark.Role != language.At && !r.lang.Listed("before.day", words[0].Text):
			return false
		}
		words, last = words[max(n, 1):], mark.Role
	}
	return timed
}

// timerRoles are those that stand by themselves, and not only inside a length or a time.
var timerRoles = map[language.Role]bool{
	language.Anchor: true, language.Op: true, language.Filler: true, language.All: true, language.Named: true, language.For: true,
	language.To: true, language.By: true, language.In: true, language.At: true, language.Half: true, language.Day: true,
	language.Every: true, language.Weekday: true, language.And: true,
}

func (r *reader) ownsTimerWord(words []language.Word) bool {
	mark, _ := r.lang.Timers.First(words)
	return mark.Role == language.Anchor || mark.Role == language.Filler && slices.ContainsFunc(words, func(w language.Word) bool { return r.anchorAt([]language.Word{w}) })
}

// lengthAt reports whether the words begin with a length, or with "for" or "in" and a length.
func (r *reader) lengthAt(words []language.Word) bool {
	if mark, n := r.lang.Timers.First(words); mark.Role == language.For || mark.Role == language.In || mark.Role == language.By || mark.Role == language.To {
		words = words[n:]
	}
	_, n := r.duration(words)
	return n > 0
}

// nameLength counts the words, up to a name's most, that mean nothing to a timer.
func (r *reader) nameLength(words []language.Word) int {
	for n, word := range words {
		mark, _ := r.lang.Timers.First(words[n:])
		_, negation := r.lang.Devices.Take(language.Not, words[n:])
		if timerRoles[mark.Role] || word.IsNumber || negation > 0 || n == maxNameWords {
			return n
		}
	}
	return len(words)
}

func (w *timerWords) mark(mark language.Mark, word language.Word) {
	switch mark.Role {
	case language.Anchor:
		w.plural = w.plural || word.Plural()
	case language.Op:
		w.ops, w.another = append(w.ops, plan.Op(mark.Value)), false
	case language.Implied:
		w.resets = true
	case language.Terse:
		w.silences = true
	case language.Also:
		w.another = true
	case language.All:
		w.all = true
	case language.To, language.By:
		w.shifts = w.shifts || mark.Value == "difference"
		w.directed, w.shortens = true, w.shortens || mark.Value == "only"
	case language.Named:
		w.reminds = w.reminds || mark.Value == "reminder"
	case language.Half:
		w.half = mark.Value
	case language.Day:
		w.days, _ = strconv.Atoi(mark.Value)
	case language.Every:
		w.repeats = true
	case language.Weekday:
		for _, digit := range mark.Value {
			w.weekdays = appendNew(w.weekdays, time.Weekday(digit-'0'))
		}
	}
}

// op works out the one operation that the words agree on.
func (w *timerWords) op() plan.Op {
	length := w.own + w.amount
	changes := w.amount > 0 || w.own > 0 && w.directed && !w.has(plan.OpStatus)
	switch {
	case w.has(plan.OpSnooze):
		return plan.OpSnooze
	case len(w.ops) > 0 && w.ops[0] == plan.OpStatus:
		return plan.OpStatus
	case w.has(plan.OpSubtract) && (w.amount > 0 || w.shortens):
		return plan.OpSubtract
	case w.has(plan.OpAdd) && changes && !w.has(plan.OpStart) || w.has(plan.OpAdd) && w.own > 0 && w.amount > 0:
		return plan.OpAdd
	case w.has(plan.OpCancel), w.has(plan.OpSubtract):
		return plan.OpCancel
	case w.has(plan.OpPause):
		return plan.OpPause
	case w.has(plan.OpResume):
		return plan.OpResume
	case w.has(plan.OpStatus) && !w.has(plan.OpStart), w.plural && len(w.ops) == 0 && length == 0:
		return plan.OpStatus
	case w.has(plan.OpAdd) && length == 0 && w.directed:
		return plan.OpAdd
	case w.has(plan.OpChange) && !w.reminds:
		return plan.OpChange
	}
	return plan.OpStart
}

func (r *reader) countdown(w *timerWords, end int) outcome {
	timer := &plan.Timer{Op: w.op(), Delayed: w.anchor == anchorCommand}
	if w.hasClock && w.clock.half == "" && timer.Op == plan.OpStart && !w.reminds {
		// "1:30" could be a time of day, or either of two lengths.
		out := r.askFor(plan.MissingDuration, len(r.Text))
		out.Ask.Before = r.lang.Say("timer")
		return out
	}
	dated, unmeasured := w.days >= 0 || len(w.weekdays) > 0, timer.Op == plan.OpStart && w.own+w.amount == 0
	switch {
	case timer.Op == plan.OpStart && (w.repeats || len(w.weekdays) > 1 || w.reminds && w.all):
		return cannot(plan.Repeating, "", "")
	case unmeasured && w.hasClock:
		w.amount = r.firstRinging(w).Sub(r.Now).Round(time.Second)
	case unmeasured && w.reminds && w.name != nil:
		out := r.askFor(plan.MissingWhen, end)
		if out.grade = stuck; dated || w.half != "" {
			out.Ask.For, out.Ask.Before = plan.MissingTime, out.Ask.Before+" "+r.lang.Say("word.at")
		}
		return out
	case w.hasClock, dated:
		return outcome{}
	}
	name := r.said(w.name)
	timer.Which = plan.Which{Name: name, Zone: w.zone, Length: w.own}
	switch timer.Op {
	case plan.OpStart:
		// A reminder for an occasion is more than a timer can be.
		if timer.Delayed || w.own > 0 && w.amount > 0 || w.reminds && w.own+w.amount == 0 {
			return outcome{}
		}
		if w.reminds && name != "" {
			return done(plan.Step{Reminder: &plan.Reminder{Op: plan.OpStart, Text: name, Length: w.own + w.amount, Zone: w.zone}})
		}
		timer.Length, timer.Name, timer.Which = w.own+w.amount, name, plan.Which{Zone: w.zone}
		if w.zoneFirst != nil && name == "" {
			// "A kitchen timer" is a sort of timer, and rings where it was set.
			timer.Name, timer.Which.Zone = r.said(w.zoneFirst), ""
		}
	case plan.OpChange:
		if timer.Length = w.amount; w.amount == 0 && w.directed {
			timer.Length, timer.Which.Length = w.own, 0
		}
	case plan.OpAdd, plan.OpSubtract:
		if timer.Length = w.amount; w.amount == 0 {
			timer.Length, timer.Which.Length = w.own, 0
		}
	default:
		timer.Which.Length = max(w.own, w.amount)
		if timer.Op == plan.OpCancel && (w.all || w.plural) {
			timer.Op = plan.OpCancelAll
		}
		timer.All = w.all || w.plural
	}
	if timer.Op == plan.OpChange && w.shifts {
		// "Change it by five minutes" does not say which way.
		return outcome{}
	}
	if timer.Length == 0 && (timer.Op == plan.OpChange && !w.resets || timer.Op == plan.OpStart || timer.Op == plan.OpAdd || timer.Op == plan.OpSubtract) {
		out := r.askFor(plan.MissingDuration, end)
		out.grade = stuck
		return out
	}
	out := done(plan.Step{Timer: timer})
	if w.reminds && timer.Op == plan.OpStart {
		// "Remind me in ten minutes", just after one has sounded.
		out.Rather = &plan.Step{Reminder: &plan.Reminder{Op: plan.OpSnooze, Length: timer.Length}}
	}
	return out
}
