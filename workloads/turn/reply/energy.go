package reply

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// noticeableGap is how much unrecorded time is worth a sentence.
const noticeableGap = 15 * time.Minute

func decimal(number float64, places int) string {
	scale := math.Pow10(places)
	if number = math.Round(number*scale) / scale; number == 0 {
		// It may be a negative zero.
		return "0"
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// measure says a number with its unit, to at most so many places.
func (w Writer) measure(number float64, places int, unit string) string {
	said := decimal(number, places)
	if key := w.first("unit."+unit+"."+said, "unit."+unit); w.Lang.Has(key) {
		return w.Lang.Say(key, said)
	}
	return strings.TrimSpace(said + " " + unit)
}

func (w Writer) watts(watts float64) string {
	if watts = math.Abs(watts); watts >= 1000 {
		return w.measure(watts/1000, 1, "kW")
	}
	return w.measure(watts, 0, "W")
}

// money says an amount without its sign: "12 euros 40", "35 cents". A price keeps a tenth of a cent.
func (w Writer) money(amount, currency string, price bool) string {
	number, _ := strconv.ParseFloat(strings.TrimPrefix(amount, "-"), 64)
	key := "money." + currency
	if !w.Lang.Has(key) {
		return w.measure(number, 2, currency)
	}
	counted := func(count string, form int) string {
		return w.Lang.Say("count", count, w.form(key, form+map[bool]int{false: 1}[count == "1"]))
	}
	cents := int(math.Round(number * 100))
	switch {
	case cents < 100:
		return counted(decimal(number*100, map[bool]int{true: 1}[price]), 2)
	case cents%100 == 0:
		return counted(strconv.Itoa(cents/100), 0)
	}
	return w.Lang.Say("and", counted(strconv.Itoa(cents/100), 0), counted(strconv.Itoa(cents%100), 2))
}

// signed picks a reply's wording for a credit.
func signed(key, amount string) string {
	if strings.HasPrefix(amount, "-") {
		return key + ".credit"
	}
	return key
}

func (w Writer) modelled(modelled bool) string {
	if !modelled {
		return ""
	}
	return w.Say("energy.modelled")
}

// Energy answers a question about the present.
func (w Writer) Energy(topic plan.Topic, s *energyv1.GetSummaryResponse) []string {
	switch topic {
	case plan.Bill:
		return w.bill(s)
	case plan.Hungriest:
		return w.hungriest(s.GetDevices())
	case plan.Price:
		return w.price(s)
	case plan.BaseLoad:
		return w.baseLoad(s)
	}
	now := s.GetNow()
	if now == nil {
		return []string{w.Say("energy.no_reading")}
	}
	sentences := []string{w.Say(map[bool]string{true: "energy.exporting", false: "energy.using"}[now.GetWatts() < 0], w.watts(now.GetWatts()))}
	switch cost := now.GetCostPerHour(); {
	case cost != "":
		sentences = append(sentences, w.Say(signed("energy.hourly", cost), w.money(cost, s.GetCurrency(), false)))
	case topic == plan.Cost:
		sentences = append(sentences, w.Say("energy.no_price"))
	}
	return append(sentences, w.modelled(now.GetModelled()))
}

func (w Writer) bill(s *energyv1.GetSummaryResponse) []string {
	spent, projection := s.GetPeriod().GetCost(), s.GetProjection()
	if spent == "" {
		return []string{w.Say("energy.no_price")}
	}
	soFar := w.Say(signed("energy.so_far", spent), w.money(spent, s.GetCurrency(), false))
	if projection == nil {
		return []string{w.Say("energy.too_early"), soFar, w.modelled(s.GetPeriod().GetModelled())}
	}
	lastDay := s.GetPeriod().GetEnd().AsTime().Add(-time.Second).In(w.Now.Location()).Format(w.Lang.Say("format.month_day"))
	return []string{
		w.Say(signed("energy.bill", projection.GetCost()), w.money(projection.GetCost(), s.GetCurrency(), false), lastDay), soFar,
		w.modelled(projection.GetModelled()), w.gap("energy.estimated", projection.GetMissingSeconds()),
	}
}

func (w Writer) gap(key string, seconds uint32) string {
	if gap := time.Duration(seconds) * time.Second; gap >= noticeableGap {
		return w.Say(key, w.roughly(gap))
	}
	return ""
}

func (w Writer) hungriest(devices []*energyv1.DeviceDemand) []string {
	devices = slices.DeleteFunc(devices, func(d *energyv1.DeviceDemand) bool { return d.GetDemand().GetWatts() < 1 })
	if len(devices) == 0 {
		return []string{w.Say("energy.no_devices")}
	}
	items := make([]string, min(len(devices), fewNames))
	for i := range items {
		demand := devices[i].GetDemand()
		items[i] = w.Lang.Say(map[bool]string{true: "energy.device.modelled", false: "energy.device"}[demand.GetModelled()], w.the(devices[i].GetName()), w.watts(demand.GetWatts()))
	}
	if len(items) == 1 {
		return []string{w.Say("energy.most", items[0])}
	}
	return []string{w.Say("energy.most", items[0]), w.Say("energy.then", w.list(items[1:], "and", fewNames))}
}

func (w Writer) price(s *energyv1.GetSummaryResponse) []string {
	now, next := s.GetPrice(), s.GetNextPrice()
	if now == nil {
		return []string{w.Say("energy.no_price")}
	}
	perUnit := func(p *energyv1.Price) (said string, number float64) {
		number, _ = strconv.ParseFloat(p.GetPerKwh(), 64)
		return w.Lang.Say(signed("energy.per_unit", p.GetPerKwh()), w.money(p.GetPerKwh(), s.GetCurrency(), true)), number
	}
	price, present := perUnit(now)
	sentences := []string{w.Say("energy.price", price)}
	switch later, coming := perUnit(next); {
	case next != nil:
		key := map[bool]string{true: "energy.falls", false: "energy.rises"}[coming < present]
		sentences = append(sentences, w.Say(key, later, w.soon(next.GetFrom().AsTime())))
		if cheapest := s.GetCheapestPrice(); cheapest.GetFrom().AsTime().After(next.GetFrom().AsTime()) {
			lowest, _ := perUnit(cheapest)
			sentences = append(sentences, w.Say("energy.cheapest", lowest, w.soon(cheapest.GetFrom().AsTime())))
		}
		return sentences
	case now.GetLive():
		return append(sentences, w.Say("energy.live"))
	}
	return append(sentences, w.Say("energy.flat"))
}

func (w Writer) baseLoad(s *energyv1.GetSummaryResponse) []string {
	switch load := s.GetBaseLoad(); {
	case load == nil:
		return []string{w.Say("energy.no_base")}
	case load.GetCostPerYear() == "":
		return []string{w.Say("energy.base", w.watts(load.GetWatts()))}
	default:
		return []string{w.Say("energy.base.cost", w.watts(load.GetWatts()), w.money(load.GetCostPerYear(), s.GetCurrency(), false))}
	}
}

// Used tells of a span's electricity and its cost, and of what those leave out.
func (w Writer) Used(span plan.Span, history *energyv1.GetHistoryResponse) []string {
	usage, when := history.GetTotal(), w.span(span)
	if usage.GetRecordedSeconds() == 0 {
		return []string{w.Say("energy.unrecorded", when)}
	}
	used := w.measure(usage.GetImportedKwh(), 1, "kWh")
	sentences := []string{w.Say("energy.used", when, used)}
	if cost := usage.GetCost(); cost != "" {
		sentences[0] = w.Say(signed("energy.spent", cost), when, used, w.money(cost, history.GetCurrency(), false))
	}
	const noticeable = 0.05
	if usage.GetExportedKwh() >= noticeable {
		sentences = append(sentences, w.Say("energy.exported", w.measure(usage.GetExportedKwh(), 1, "kWh")))
	}
	if usage.GetCost() != "" && usage.GetUnpricedKwh() >= noticeable {
		sentences = append(sentences, w.Say("energy.unpriced", w.measure(usage.GetUnpricedKwh(), 1, "kWh")))
	}
	return append(sentences, w.modelled(usage.GetModelled()), w.gap("energy.missing", usage.GetMissingSeconds()))
}
