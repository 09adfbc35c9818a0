package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Tariff is what electricity costs.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Tariff struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Its prices.
	// +required
	Spec TariffSpec `json:"spec"`

	// Ready means that every moment has a price.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (t *Tariff) Common() *CommonStatus { return &t.Status }

// TariffList is a list of Tariffs.
// +kubebuilder:object:root=true
type TariffList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Tariff `json:"items"`
}

// TariffSpec gives prices as the bill does, tax included, in the currency's main unit: 0.2431 for
// 24.31 cents.
type TariffSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// The currency's three letters, such as EUR. Home Assistant's when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=3
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Z]{3}$')",message="use the currency's three capital letters, such as EUR"
	Currency string `json:"currency,omitempty"`

	Prices `json:",inline"`

	// New prices, each from a date. Add one when the retailer changes its prices, so that earlier
	// days keep theirs. Each is complete in itself, and takes nothing from the prices before it.
	// +optional
	// +listType=map
	// +listMapKey=from
	// +kubebuilder:validation:MaxItems=64
	Changes []PriceChange `json:"changes,omitempty"`
}

// PriceChange replaces all of a tariff's prices from a date.
type PriceChange struct {
	// The first day with these prices, such as 2027-04-01.
	// +required
	// +kubebuilder:validation:Format=date
	// +kubebuilder:validation:MaxLength=10
	From string `json:"from"`

	Prices `json:",inline"`
}

// Decimal is a number that Nova takes exactly as it is written, to 15 significant digits.
// +kubebuilder:validation:Minimum=-1000000
// +kubebuilder:validation:Maximum=1000000
type Decimal float64

// Prices are all that a retailer charges and pays.
// +kubebuilder:validation:XValidation:rule="has(self.price) || has(self.live)",message="set price, the price of a kWh whenever no rate applies, or name a live price's sensor"
// +kubebuilder:validation:XValidation:rule="!has(self.live) || !has(self.tiers)",message="set tiers or live, not both"
type Prices struct {
	// The price of a kWh whenever no rate applies, such as 0.2431. Beside a live price, it stands in
	// while the sensor has none.
	// +optional
	Price *Decimal `json:"price,omitempty"`

	// What is charged for each day, whatever is used.
	// +optional
	DailyCharge *Decimal `json:"dailyCharge,omitempty"`

	// What you are paid for a kWh that you export.
	// +optional
	ExportPrice *Decimal `json:"exportPrice,omitempty"`

	// Other prices for certain hours, weekdays or seasons. The first that matches applies.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=24
	Rates []Rate `json:"rates,omitempty"`

	// Prices that take over from price once so much has been used.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Tiers []Tier `json:"tiers,omitempty"`

	// Whether tiers count the use of each day or of each billing period. The period when empty.
	// +optional
	// +kubebuilder:validation:Enum=day;period
	TiersPer string `json:"tiersPer,omitempty"`

	// A sensor that gives the price whenever no rate applies.
	// +optional
	Live *LivePrice `json:"live,omitempty"`

	// A sensor that gives what you are paid for exports. exportPrice stands in while it has none.
	// +optional
	LiveExport *LivePrice `json:"liveExport,omitempty"`
}

// TiersPerDay is the value of Prices.TiersPer that starts the count again each midnight.
const TiersPerDay = "day"

// Rate is a price for certain times.
// +kubebuilder:validation:XValidation:rule="has(self.from) == has(self.until)",message="set both from and until, or neither for the whole day"
type Rate struct {
	// What the bill calls it, such as "Peak".
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// The price of a kWh.
	// +required
	Price Decimal `json:"price"`

	// When it starts, on the local clock.
	// +optional
	From ClockTime `json:"from,omitempty"`

	// When it ends. A time that is no later than from is on the next day.
	// +optional
	Until ClockTime `json:"until,omitempty"`

	// The days on which it starts. Every day when empty.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=7
	// +kubebuilder:validation:items:Enum=monday;tuesday;wednesday;thursday;friday;saturday;sunday
	Days []string `json:"days,omitempty"`

	// The part of each year in which it applies. All year when empty.
	// +optional
	Season *Season `json:"season,omitempty"`

	// Prices that take over from this rate's once so much has been used, at whatever rate.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Tiers []Tier `json:"tiers,omitempty"`

	// What you are paid for a kWh exported at these times, if that differs.
	// +optional
	ExportPrice *Decimal `json:"exportPrice,omitempty"`
}

// Season is a part of every year. It may run across New Year.
type Season struct {
	// Its first day, as month and day: 11-01 for the first of November.
	// +required
	First MonthDay `json:"first"`

	// Its last day: 03-31 for the end of March.
	// +required
	Last MonthDay `json:"last"`
}

// MonthDay is a day of every year, such as 11-01.
// +kubebuilder:validation:MaxLength=5
// +kubebuilder:validation:XValidation:rule="self.matches('^(0[1-9]|1[0-2])-[0-3][0-9]$')",message="write the month and then the day, such as 03-31"
type MonthDay string

// Tier is the price of what is used beyond an amount.
type Tier struct {
	// The kWh after which it applies.
	// +required
	// +kubebuilder:validation:XValidation:rule="self > 0.0",message="set above to more than 0; price covers the first kWh"
	Above Decimal `json:"above"`

	// The price of each further kWh.
	// +required
	Price Decimal `json:"price"`
}

// LivePrice is a price that Home Assistant knows.
type LivePrice struct {
	// The sensor, such as sensor.electricity_price.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Sensor string `json:"sensor"`

	// Its unit, such as p/kWh or EUR/MWh. The sensor's own when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=31
	Unit string `json:"unit,omitempty"`

	// Multiplies the sensor's price: 1.25 adds a tax of 25%.
	// +optional
	Factor *Decimal `json:"factor,omitempty"`

	// Is then added for each kWh, as for network fees.
	// +optional
	Markup *Decimal `json:"markup,omitempty"`
}
