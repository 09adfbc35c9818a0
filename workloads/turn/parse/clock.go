package parse

import (
	"math"
	"strconv"
	"time"

	"nova.home.arpa/nova/internal/language"
)

// atClock marks a delay that was said as a time of day.
const atClock = "clock"

// longest keeps absurd numbers from overflowing. Home sets the real limit, and says so.
const longest = 1000 * 24 * time.Hour

// duration reads "an hour and a half" or "1 minute 45 seconds", or gives a length of zero.
func (r *reader) duration(words []language.Word) (total time.Duration, length int) {
	lexicon := r.lang.Timers
	seconds, lastUnit := 0.0, math.Inf(1)
	for at := 0; at < len(words); {
		joined := false
		if length > 0 {
			_, n := lexicon.Take(language.And, words[at:])
			// Recognisers write "3 hours in 10 minutes".
			if _, in := lexicon.Take(language.In, words[at:]); n == 0 && r.Heard {
				n = in
			}
			at, joined = at+n, n > 0
		}
		count, n := r.count(words[at:])
		if n == 0 {
			break
		}
		at += n
		for _, role := range []language.Role{language.Article, language.Degree} {
			_, n = lexicon.Take(role, words[at:])
			at += n
		}
		value, n := lexicon.Take(language.Seconds, words[at:])
		unit := numberOf(value)
		if n == 0 || unit >= lastUnit {
			// "An hour and a half", or "one hour thirty".
			if last := words[at-1]; n == 0 && length > 0 && last.Fraction {
				seconds, length = seconds+count*lastUnit, at
			} else if n == 0 && length > 0 && last.IsNumber && !joined && lastUnit > 1 && count < 60 {
				seconds, length = seconds+count*lastUnit/60, at
			}
			break
		}
		at += n
		seconds, lastUnit, length = seconds+count*unit, unit, at
	}
	if seconds < 0 {
		return 0, 0
	}
	return time.Duration(math.Round(min(seconds, longest.Seconds()))) * time.Second, length
}

func (r *reader) count(words []language.Word) (float64, int) {
	if len(words) > 0 && words[0].IsNumber {
		return words[0].Number, 1
	}
	value, length := r.lang.Timers.Take(language.Number, words)
	return numberOf(value), length
}

// clock is a time of day as it was said.
type clock struct {
	hour, minute int
	// half is "am", "pm", or empty when either could be meant.
	half string
	// marked says that it is surely a time, and no mere number.
	marked bool
}

// clock reads "7", "seven thirty pm", "quarter to eight" or "noon", or gives a length of zero.
func (r *reader) clock(words []language.Word) (c clock, length int) {
	lexicon := r.lang.Timers
	offset := 0
	if len(words) > 2 && words[0].IsNumber {
		minutes := words[0].Number
		if words[0].Fraction {
			minutes *= 60
		}
		if sign, n := lexicon.Take(language.Past, words[1:]); n > 0 && sign != "0" && minutes > 0 && minutes <= 30 && r.hourAt(words[1+n:]) {
			direction, _ := strconv.Atoi(sign)
			offset, length, c.marked = direction*int(minutes), 1+n, true
		}
	}
	if len(words) > 1 && words[0].Fraction && words[0].Number == 0.5 && words[1].IsNumber && words[1].Number <= 12 && len(r.lang.List("bare.half")) > 0 {
		sign, _ := lexicon.Take(language.Past, r.lang.Words(r.lang.List("bare.half")[0]))
		direction, _ := strconv.Atoi(sign)
		offset, length, c.marked = direction*30, 1, true
	}
	if hour, n := lexicon.Take(language.Hour, words[length:]); n > 0 {
		c.hour, _ = strconv.Atoi(hour)
		c.half, c.marked, c.minute = map[bool]string{true: "pm", false: "am"}[c.hour == 12], true, offset
		return c, length + n
	}
	if length == len(words) || !words[length].IsNumber || words[length].Fraction || words[length].Number < 0 || words[length].Number > 2400 {
		return c, 0
	}
	// Recognisers write 7:30 as 7.30 or 730 too.
	whole, part := math.Modf(words[length].Number)
	c.hour, c.minute = int(whole), int(math.Round(part*100))
	if c.hour >= 100 && part == 0 {
		c.hour, c.minute = c.hour/100, c.hour%100
	}
	length++
	if sign, n := lexicon.Take(language.Past, words[length:]); sign == "0" && length+n < len(words) {
		length += n
	}
	if length < len(words) && words[length].IsNumber && c.minute == 0 && words[length].Number < 60 && words[length].Number >= 0 {
		c.minute, c.marked = int(words[length].Number), true
		length++
	}
	for length < len(words) {
		half, n := lexicon.Take(language.Half, words[length:])
		if n == 0 {
			break
		}
		if length, c.marked = length+n, true; half != "any" {
			c.half = half
		}
	}
	if c.hour > 23 || c.minute > 59 {
		return c, 0
	}
	c.minute += offset
	return c, length
}

func (r *reader) hourAt(words []language.Word) bool {
	_, named := r.lang.Timers.Take(language.Hour, words)
	return named > 0 || len(words) > 0 && words[0].IsNumber
}

// eitherHalf reports whether the time could be in the morning or after noon.
func (c clock) eitherHalf() bool { return c.half == "" && c.hour >= 1 && c.hour <= 12 }

// next returns the first moment after from at which the clock reads so.
func (c clock) next(from time.Time) time.Time {
	hours := []int{c.hour % 12, c.hour%12 + 12}
	switch {
	case c.hour > 12 || c.hour == 0:
		hours = []int{c.hour}
	case c.half == "am":
		hours = hours[:1]
	case c.half == "pm":
		hours = hours[1:]
	}
	for day := 0; ; day++ {
		for _, hour := range hours {
			if at := time.Date(from.Year(), from.Month(), from.Day()+day, hour, c.minute, 0, 0, from.Location()); at.After(from) {
				return at
			}
		}
	}
}

// dayStart returns the last moment before the day that lies some days ahead.
func dayStart(now time.Time, days int) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, -1, now.Location())
}

// delay reads when a command is for, as "in ten minutes" or "at 9 pm", or for how long.
func (r *reader) delay(words []language.Word) (mark language.Mark, delay time.Duration, length int) {
	lexicon := r.lang.Timers
	if _, n := lexicon.Take(language.In, words); n > 0 {
		if delay, length = r.duration(words[n:]); length > 0 {
			length += n
			_, n = lexicon.Take(language.Delay, words[length:])
			return language.Mark{Role: language.Delay}, delay, length + n
		}
	}
	if _, n := lexicon.Take(language.Span, words); n > 0 {
		// "For a second" is no measure.
		if delay, length = r.duration(words[n:]); delay > time.Second {
			return language.Mark{Role: language.Span}, delay, length + n
		}
	}
	if delay, length = r.duration(words); length > 0 {
		if _, n := lexicon.Take(language.Delay, words[length:]); n > 0 {
			return language.Mark{Role: language.Delay}, delay, length + n
		}
	}
	day, length := lexicon.Take(language.Day, words)
	when, n := lexicon.Take(language.When, words[length:])
	if n == 0 {
		return mark, 0, 0
	}
	c, taken := r.clock(words[length+n:])
	length += n + taken
	_, unit := r.lang.Devices.Take(language.Unit, words[length:])
	if taken == 0 || unit > 0 || !c.marked && words[length-1].Number > 12 {
		return mark, 0, 0
	}
	if later, n := lexicon.Take(language.Day, words[length:]); n > 0 {
		day, length = later, length+n
	}
	from := r.Now
	if days, _ := strconv.Atoi(day); days > 0 {
		from = dayStart(r.Now, days)
	}
	if mark = (language.Mark{Role: language.Delay, Value: atClock}); when == "until" {
		mark.Role = language.Span
	}
	return mark, c.next(from).Sub(r.Now), length
}
