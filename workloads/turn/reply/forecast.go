package reply

import (
	"cmp"
	"slices"
	"strings"
	"time"

	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// The chances of rain, in percent, from which it is possible and likely.
const possible, likely = 20, 50

// outlook is the forecast for an hour or a day.
type outlook struct {
	*weatherv1.Conditions
	start  time.Time
	hourly bool
}

// outlooks returns the hours of a span within one day, as far as there are hours, and otherwise its days.
func (w Writer) outlooks(span plan.Span, weather *weatherv1.GetWeatherResponse) (all []outlook) {
	hours := weather.GetHours()
	if span.Period == plan.Day && (span.Part != "" || span.Shift == 0) && len(hours) > 0 && !hours[len(hours)-1].GetStart().AsTime().Add(time.Hour).Before(span.Until) {
		for _, hour := range hours {
			if start := hour.GetStart().AsTime(); !start.Before(span.From) && start.Before(span.Until) {
				all = append(all, outlook{hour.GetConditions(), start, true})
			}
		}
		return all
	}
	for _, day := range weather.GetDays() {
		if ahead := int(day.GetDaysAhead()); ahead >= w.daysAhead(span.From) && (ahead <= w.daysAhead(span.Until.Add(-time.Second)) && span.Period != plan.Day || ahead == span.Shift && span.Period == plan.Day) {
			all = append(all, outlook{day.GetConditions(), w.Now.AddDate(0, 0, ahead), false})
		}
	}
	return all
}

func (w Writer) daySpan(ahead int) plan.Span {
	from := time.Date(w.Now.Year(), w.Now.Month(), w.Now.Day()+ahead, 0, 0, 0, 0, w.Now.Location())
	return plan.Span{Period: plan.Day, Shift: ahead, From: from, Until: from.AddDate(0, 0, 1)}
}

// Forecast answers a question about the weather to come.
func (w Writer) Forecast(report *plan.Report, weather *weatherv1.GetWeatherResponse) (sentences []string) {
	unit, spans := weather.GetUnits().GetTemperature(), []plan.Span{report.Span}
	general := report.Topic == plan.Forecast && report.Subject == ""
	if report.Span.IsZero() {
		if spans[0] = w.daySpan(0); report.Topic == plan.Forecast {
			spans = append(spans, w.daySpan(1))
		} else if report.Topic == plan.Low {
			spans[0].Part, spans[0].From, spans[0].Until = "night", spans[0].From.Add(18*time.Hour), spans[0].Until.Add(6*time.Hour)
		}
	}
	if now := weather.GetNow(); general && spans[0].Period == plan.Day && spans[0].Shift == 0 && spans[0].Part == "" && now != nil && now.Temperature != nil {
		sentences = append(sentences, w.Say("answer.weather.temperature", w.sky(now.GetCondition()), w.measure(now.GetTemperature(), 0, unit)))
	}
	for i, span := range spans {
		outlooks := w.outlooks(span, weather)
		if len(outlooks) > 0 && !outlooks[0].hourly {
			// A whole day's figures are not those of its morning.
			span.Part = ""
		}
		switch {
		case len(outlooks) == 0:
			sentences = append(sentences, w.Say("forecast.none", w.span(span)))
		case report.Topic != plan.Forecast:
			sentences = append(sentences, w.extreme(report.Topic, span, outlooks, unit))
		case !general:
			sentences = append(sentences, w.expected(report.Subject, span, outlooks, i == 0 && len(spans) == 1))
		case span.Period == plan.Day:
			sentences = append(sentences, w.overview(w.span(span), outlooks, unit))
		default:
			for i, day := range outlooks[:min(len(outlooks), 7)] {
				sentences = append(sentences, w.overview(w.day(day.start), outlooks[i:i+1], unit))
			}
		}
	}
	if weather.GetStale() && weather.GetReadAt() != nil {
		sentences = append(sentences, w.Say("forecast.stale", w.roughly(w.Now.Sub(weather.GetReadAt().AsTime()))))
	}
	return sentences
}

func (w Writer) sky(condition string) string { return w.value(nil, house.Text(condition)) }

// temperatures lists those that are known. A day's one figure is its highest, and says nothing of its lowest.
func temperatures(outlooks []outlook) (highs, lows []float64) {
	for _, o := range outlooks {
		if o.Conditions == nil {
			continue
		}
		if o.Temperature != nil {
			highs = append(highs, o.GetTemperature())
		}
		if o.Low != nil {
			lows = append(lows, o.GetLow())
		} else if o.hourly && o.Temperature != nil {
			lows = append(lows, o.GetTemperature())
		}
	}
	return highs, lows
}

func wettest(outlooks []outlook) outlook {
	return slices.MaxFunc(outlooks, func(a, b outlook) int { return cmp.Compare(a.GetPrecipitationChance(), b.GetPrecipitationChance()) })
}

func (w Writer) extreme(topic plan.Topic, span plan.Span, outlooks []outlook, unit string) string {
	switch highs, lows := temperatures(outlooks); {
	case topic == plan.High && highs != nil:
		return w.Say("forecast.high", w.span(span), w.measure(slices.Max(highs), 0, unit))
	case topic == plan.Low && lows != nil:
		return w.Say("forecast.low", w.span(span), w.measure(slices.Min(lows), 0, unit))
	}
	return w.Say("forecast.no_figure", w.span(span))
}

// overview gives the commonest sky, the temperatures and the chance of rain in one sentence.
func (w Writer) overview(when string, outlooks []outlook, unit string) string {
	counts, commonest := map[string]int{}, ""
	for _, o := range outlooks {
		if counts[o.GetCondition()]++; counts[o.GetCondition()] > counts[commonest] {
			commonest = o.GetCondition()
		}
	}
	var parts []string
	if commonest != "" {
		parts = append(parts, w.sky(commonest))
	}
	switch highs, lows := temperatures(outlooks); {
	case highs == nil:
	case lows == nil || decimal(slices.Min(lows), 0) == decimal(slices.Max(highs), 0):
		parts = append(parts, w.Lang.Say("forecast.up_to", w.measure(slices.Max(highs), 0, unit)))
	default:
		parts = append(parts, w.Lang.Say("forecast.between", decimal(slices.Min(lows), 0), w.measure(slices.Max(highs), 0, unit)))
	}
	if chance := wettest(outlooks).GetPrecipitationChance(); chance >= possible {
		parts = append(parts, w.Lang.Say("forecast.with_chance", w.measure(chance, 0, "%")))
	}
	return w.Say("forecast.overview", when, strings.Join(parts, ", "))
}

// expected says whether a kind of weather is forecast. Only a question about one span gets a yes or a no.
func (w Writer) expected(kind string, span plan.Span, outlooks []outlook, direct bool) string {
	yes, no := "answer.yes", "answer.no"
	if kind == plan.SkyDry {
		kind, yes, no = plan.SkyRainy, no, yes
	}
	say := func(key, sentence string) string {
		if direct {
			return w.Say(key, sentence)
		}
		return w.capitalised(sentence)
	}
	name, conditions := w.Lang.Say("forecast.kind."+kind), strings.Fields(w.Lang.Say("sky."+kind))
	found := slices.DeleteFunc(slices.Clone(outlooks), func(o outlook) bool {
		return !slices.Contains(conditions, o.GetCondition()) && (kind != plan.SkyRainy || o.GetPrecipitationChance() < likely || o.GetCondition() == "snowy")
	})
	if len(found) == 0 {
		if chance := wettest(outlooks).GetPrecipitationChance(); kind == plan.SkyRainy && chance >= possible {
			return w.Say("forecast.possible", w.measure(chance, 0, "%"), w.span(span))
		}
		if last := outlooks[len(outlooks)-1].start; span.Period != plan.Day && w.daysAhead(last) < w.daysAhead(span.Until)-1 {
			return w.Say("forecast.absent.so_far", name, w.day(last))
		}
		return say(no, w.Lang.Say("forecast.absent", name, w.span(span)))
	}
	when := w.span(span)
	switch {
	case span.Period != plan.Day:
		days := make([]string, len(found))
		for i, day := range found {
			days[i] = w.day(day.start)
		}
		when = w.list(days, "and", maxNames)
	case found[0].hourly && found[0].start.After(w.Now):
		when = w.Lang.Say("forecast.from", when, w.clock(found[0].start))
	}
	if chance := wettest(found).GetPrecipitationChance(); kind == plan.SkyRainy && chance > 0 {
		return say(yes, w.Lang.Say("forecast.present.chance", name, when, w.measure(chance, 0, "%")))
	}
	return say(yes, w.Lang.Say("forecast.present", name, when))
}
