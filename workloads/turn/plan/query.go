package plan

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// Query is a question that Nova answers from what it knows.
type Query struct {
	Kind Asking
	// Readings are what the question is about.
	Readings []Reading
	// Noun is what the answer calls one of them, and Zone the id of the zone asked about.
	Noun, Zone string
	// State is the word for what Readings are tested for, such as "open".
	State string
	// Unmet says that this is the condition of a command, which did not hold.
	Unmet bool
	// Past says that the question is about what has been, which the readings do not tell.
	Past bool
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

// Passes tests the reading against the house. Known is false when the device gives no value.
func (r Reading) Passes(h *house.House) (passes, known bool) {
	capability := house.Capability(h.Device(r.Device), r.Capability)
	// A cover that is part open has a position, and no value for being open or closed.
	if position := house.Capability(h.Device(r.Device), house.Position); r.Capability == house.Open && capability.GetValue() == nil && position.GetValue() != nil {
		capability = &housev1.Capability{Value: house.On(position.GetValue().GetNumber() > 0)}
	}
	if capability.GetValue().GetKind() == nil || r.Test == nil {
		return false, false
	}
	passes = slices.ContainsFunc(r.Test.Is, func(v *housev1.Value) bool { return house.Holds(capability, v) })
	if number, ok := capability.GetValue().GetKind().(*housev1.Value_Number); ok {
		passes = passes || r.Test.Above != nil && number.Number > *r.Test.Above ||
			r.Test.Below != nil && number.Number < *r.Test.Below
	}
	return passes != r.Test.Not, true
}

// Holds answers an AskAll or AskAny question. A reading that is unknown does not pass.
func (q *Query) Holds(h *house.House) bool {
	passing := 0
	for _, reading := range q.Readings {
		if passes, _ := reading.Passes(h); passes {
			passing++
		}
	}
	return passing == len(q.Readings) || q.Kind == AskAny && passing > 0
}
