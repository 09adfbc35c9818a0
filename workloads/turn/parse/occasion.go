package parse

import (
	"strconv"
	"time"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The periods that only a repeat or a distance is counted in.
const (
	periodMinute    plan.Period = "minute"
	periodHour      plan.Period = "hour"
	periodFortnight plan.Period = "fortnight"
)

const partNight = "night"

// occasion is a time as it was said, sorted into parts: "every other Tuesday at seven".
type occasion struct {
	// after is a length from now, and ahead a number of periods: "in three weeks".
	after time.Duration
	ahead int

	clock    clock
	hasClock bool
	part     string

	// days counts from today.
	days    int
	hasDays bool
	// weekdays has a bit for each, from Sunday.
	weekdays uint8
	month    time.Month
	year     int
	// weekLater is the "a week on" of "a week on Tuesday".
	weekLater bool
	// nth is a day of the month, or beside a weekday which of the month's. The last is -1.
	nth int

	period  plan.Period
	shift   int
	shifted bool
	// count is the number of periods in a repeat, or in "the next three days".
	count   int
	repeats bool
	// present says that "now" was said.
	present bool
}

func (o *occasion) dated() bool {
	return o.hasDays || o.weekdays != 0 || o.month != 0 || o.nth != 0 || o.period != ""
}

func (o *occasion) timed() bool { return o.dated() || o.hasClock || o.after > 0 || o.part != "" }

// extended returns the occasion with as many of the words as say more of it, and how many do.
func (r *reader) extended(o occasion, words []language.Word) (whole occasion, length int) {
	whole = o
	var last language.Role
	for at := 0; at < len(words); {
		role, n := r.takeOccasionPart(&o, words[at:], last)
		if n == 0 {
			break
		}
		switch at, last = at+n, role; role {
		case language.At, language.For, language.In, language.Article, language.Filler, language.Every, language.Shift, language.Number:
			// These promise more.
		default:
			whole, length = o, at
		}
	}
	return whole, length
}

// takeOccasionPart returns a length of zero for words that are no part of a time, or contradict it.
func (r *reader) takeOccasionPart(o *occasion, words []language.Word, last language.Role) (language.Role, int) {
	if last == language.In || last == language.At || last == language.For {
		if n := r.takeDistance(o, words); n > 0 {
			return language.Delay, n
		}
	}
	if words[0].IsNumber {
		return r.takeOccasionNumber(o, words, last)
	}
	if _, named := r.lang.Timers.Take(language.Hour, words); named > 0 {
		return language.Hour, r.takeTimeOfDay(o, words, language.At)
	}
	var room [4]language.Sense
	senses := r.lang.Dates.AppendSenses(room[:0], words)
	if len(senses) == 0 {
		return language.Delay, r.takeDistanceFromNow(o, words)
	}
	role := senses[0].Marks[0].Role
	if last == language.Article && role != language.Ordinal && role != language.Month && role != language.Shift || last == language.In && role != language.Month {
		return 0, 0
	}
	for _, mark := range senses[0].Marks {
		if !o.mark(mark, last) {
			return 0, 0
		}
	}
	if mark := senses[0].Marks[len(senses[0].Marks)-1]; role == language.Every && mark.Role != language.Degree || mark.Value == "now" {
		// "Daily" and "now" need nothing after them.
		role = map[bool]language.Role{true: language.Every, false: language.Period}[mark.Role == language.Every]
	}
	return role, senses[0].Length
}

// takeDistance reads "twenty minutes" or "three weeks".
func (r *reader) takeDistance(o *occasion, words []language.Word) int {
	if o.after > 0 || o.dated() && !o.repeats {
		return 0
	}
	length, n := r.duration(words)
	count, counted := r.count(words)
	if period, unit := r.lang.Dates.Take(language.Period, words[counted:]); counted > 0 && unit > 0 && counted+unit >= n && count == float64(int(count)) &&
		count >= 1 && count < 1000 && o.period == "" && period != string(periodMinute) && period != string(periodHour) && period != string(plan.Weekend) {
		o.period, o.ahead = plan.Period(period), int(count)
		return counted + unit
	}
	if length == 0 || o.hasClock {
		return 0
	}
	o.after = length
	return n
}

// takeDistanceFromNow reads "an hour from now".
func (r *reader) takeDistanceFromNow(o *occasion, words []language.Word) int {
	trial := *o
	n := r.takeDistance(&trial, words)
	if _, tail := r.lang.Dates.Take(language.Delay, words[n:]); n > 0 && tail > 0 {
		*o = trial
		return n + tail
	}
	return 0
}

func (r *reader) takeOccasionNumber(o *occasion, words []language.Word, last language.Role) (language.Role, int) {
	const earliestYear, latestYear, longestMonth = 2000, 2200, 31
	number := int(words[0].Number)
	whole := float64(number) == words[0].Number && number > 0
	next, length := r.lang.Dates.First(words[1:])
	of := next
	if next.Role == language.Filler {
		of, _ = r.lang.Dates.First(words[1+length:])
	}
	_, half := r.lang.Timers.Take(language.Half, words[1:])
	switch {
	case !whole:
	case next.Role == language.Ordinal && (next.Value == "0" || number%10 == 0):
		// "The 18th", or "the twenty first".
		if day := number + int(numberOf(next.Value)); day <= longestMonth && agree(&o.nth, day) {
			return language.Ordinal, 1 + length
		}
		return 0, 0
	case number <= longestMonth && o.nth == 0 && (of.Role == language.Month && last != language.At || last == language.Month && (half == 0 || next.Role == language.Part)):
		o.nth = number
		return language.Ordinal, 1
	case number >= earliestYear && number < latestYear && o.month != 0 && last != language.At && o.year == 0:
		o.year = number
		return language.Month, 1
	case (last == language.Every || last == language.Shift) && next.Role == language.Period && number < 1000 && o.count == 0:
		o.count = number
		return language.Number, 1
	}
	if n := r.takeDistanceFromNow(o, words); n > 0 {
		return language.Delay, n
	}
	return language.Hour, r.takeTimeOfDay(o, words, last)
}

func (r *reader) takeTimeOfDay(o *occasion, words []language.Word, last language.Role) int {
	// "Tonight" names a day too, which a clock would lose.
	for i := 1; i < min(len(words), 6); i++ {
		if mark, _ := r.lang.Dates.First(words[i:]); mark.Role == language.Day || mark.Role == language.Part {
			words = words[:i]
			break
		}
	}
	c, n := r.clock(words)
	announced := last == language.At || last == language.For
	if n == 0 || o.hasClock || o.after > 0 || !announced && (last == language.Article || last == language.In || c.half == "" && (!c.marked || last == 0)) {
		return 0
	}
	o.clock, o.hasClock = c, true
	return n
}

func (o *occasion) mark(mark language.Mark, last language.Role) bool {
	number := 0
	if mark.Value != "" && mark.Value[0] <= '9' {
		number, _ = strconv.Atoi(mark.Value)
	}
	switch mark.Role {
	case language.Day:
		if o.hasDays || o.after > 0 || !o.repeats && o.dated() {
			return false
		}
		o.days, o.hasDays = number, true
	case language.Part:
		return o.after == 0 && agree(&o.part, mark.Value)
	case language.Weekday:
		for _, digit := range mark.Value {
			o.weekdays |= 1 << (digit - '0')
		}
		return o.after == 0 && !o.hasDays
	case language.Month:
		return o.after == 0 && (!o.hasDays || o.repeats) && agree(&o.month, time.Month(number))
	case language.Ordinal:
		return number != 0 && o.after == 0 && !o.hasDays && agree(&o.nth, number)
	case language.Period:
		// A bare "week" is a word like any other.
		period := plan.Period(mark.Value)
		return o.after == 0 && (o.repeats || o.shifted || o.nth != 0 || period == plan.Weekend || period == plan.Billing || last == 0 || last == language.For) &&
			(!o.hasDays || o.repeats) && agree(&o.period, period)
	case language.Shift:
		o.shift, o.shifted = number, true
	case language.Every:
		o.repeats = true
	case language.Degree:
		o.count = 2
	case language.Filler:
		o.present = o.present || mark.Value == "now"
	case language.Delay:
		o.weekLater = o.weekLater || mark.Value == "week"
		return last == language.Delay || mark.Value == "week"
	}
	return true
}

// plain reports whether the occasion's period has a word that says which one is meant.
func (o *occasion) plain() bool {
	if o.weekLater {
		return o.weekdays != 0 && !o.repeats
	}
	return o.period == "" || o.repeats || o.shifted || o.ahead > 0 || o.nth != 0 && o.period == plan.Month || o.period == plan.Weekend || o.period == plan.Billing
}

// occasionOf reads words that say a time and nothing else.
func (r *reader) occasionOf(o occasion, words []language.Word) (occasion, bool) {
	o, n := r.extended(o, words)
	return o, n == len(words) && o.timed() && o.plain()
}
