package plan

import housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"

// Query is a question that Nova answers from what it knows.
type Query struct {
	Kind Asking
	// Readings are what the question is about.
	Readings []Reading
	// Noun is what the answer calls one of them, and Zone the id of the zone asked about.
	Noun, Zone string
	// State is the word for what Readings are tested for, such as "open".
	State string
	// Days is how far from today the date or the weather is asked for.
	Days int
}

// Asking is a kind of question.
type Asking string

// The kinds of question.
const (
	AskValue   Asking = "value" // say each reading
	AskAll     Asking = "all"   // do all of them pass their test?
	AskAny     Asking = "any"
	AskWhich   Asking = "which"
	AskCount   Asking = "count"
	AskWhere   Asking = "where"
	AskWhy     Asking = "why" // from the journal
	AskPlaying Asking = "playing"
	AskItems   Asking = "items"
	AskWeather Asking = "weather"
	AskTime    Asking = "time"
	AskDate    Asking = "date"
)

// Reading names one capability of one device, and optionally a test of its value.
type Reading struct {
	Device     string
	Capability string
	Test       *Test
}

// Test passes for any of Is, or for a number beyond a bound. Not turns it around.
type Test struct {
	Is           []*housev1.Value
	Above, Below *float64
	Not          bool
}
