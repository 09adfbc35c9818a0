package config

import (
	"slices"
	"time"

	"golang.org/x/text/currency"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

func (c *Compiled) judgeTariffs() {
	for _, declared := range c.Spec.Tariffs {
		verdict := c.judge(v1.KindTariff, &declared, "Accepted")
		if _, err := currency.ParseISO(declared.Spec.Currency); err != nil && declared.Spec.Currency != "" {
			Fail(verdict, "BadCurrency", "there is no currency %s; use its code from ISO 4217, such as EUR", declared.Spec.Currency)
		}
		judgePrices(verdict, declared.Spec.Prices)
		for _, change := range declared.Spec.Changes {
			judgePrices(verdict, change.Prices)
		}
	}
	energy := c.Spec.Household.Spec.Energy
	if energy == nil || energy.Tariff == "" || slices.ContainsFunc(c.Spec.Tariffs, func(t v1.Tariff) bool { return t.Name == energy.Tariff }) {
		return
	}
	for _, verdict := range c.Verdicts {
		if verdict.GetKind() == v1.KindHousehold {
			Fail(verdict, "TariffMissing", "spec.energy.tariff is %q, and there is no such Tariff; declare it", energy.Tariff)
		}
	}
}

func judgePrices(verdict *resourcesv1.Verdict, prices v1.Prices) {
	judgeTiers(verdict, prices.Tiers)
	for _, rate := range prices.Rates {
		judgeTiers(verdict, rate.Tiers)
		if rate.Season == nil {
			continue
		}
		for _, day := range []v1.MonthDay{rate.Season.First, rate.Season.Last} {
			if _, err := time.Parse("01-02", string(day)); err != nil {
				Fail(verdict, "BadSeason", "the season of %q names %s, and no year has that day; write the month and then the day", rate.Name, day)
			}
		}
	}
}

func judgeTiers(verdict *resourcesv1.Verdict, tiers []v1.Tier) {
	for i, tier := range tiers {
		if slices.ContainsFunc(tiers[:i], func(other v1.Tier) bool { return other.Above == tier.Above }) {
			Fail(verdict, "BadTiers", "two tiers start above %v kWh; keep one", tier.Above)
		}
	}
}
