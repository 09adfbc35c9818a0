package language

// Role is the part that a phrase plays in a sentence.
type Role uint8

// The roles.
const (
	Unknown Role = iota // a word that means nothing here

	// Words that describe a device.

	Noun  // a sort of device
	Place // a sort of room, or a zone of the house
	Name  // a word of a device's name; in the data, words that may stand for one another

	// Words that say which devices.

	Scope // here, there or the house
	All   // "all"; with the value "house" it reaches beyond the room
	Everything
	Pronoun
	Article
	Except
	Terse   // a word that people also say to each other: with no target it counts only by itself
	Implied // the sort of device that a verb is for

	// Words that say what to do.

	Verb // commands, but does not say what: "set"
	Act
	Lean   // an act, unless other words say otherwise: "cut", but "cut the volume down"
	State  // "on", "locked"
	Way    // up or down
	Degree // how far: small or large
	Property
	Hint  // a property that a word only suggests: "warmer"
	Level // a percentage, min or max
	Number
	Unit
	Color // red, green and blue in hexadecimal
	White // kelvin
	Choice
	Complaint // the way and property that would help: "too dark"
	Delay
	Span // for how long

	// Words of questions.

	Ask
	Be
	Asking // means nothing in a question, and is no part of a command
	Compare
	Sky // a kind of weather
	Day // days from today

	// Words that join and soften.

	In
	To
	By
	And
	Or
	If
	When
	Not
	Please
	Want
	Ensure  // turns a statement into a wish: "make sure"
	Modal   // makes a request of a passive: "can the lamp be dimmed"
	Filler  // means nothing, anywhere
	Loose   // means nothing, unless it stands where a name would
	Chatter // means nothing, and suggests talk among people
	Also    // carries the last request over: "what about"
	Correction
	Misheard // the word that a recogniser may have written this for

	// Words of timers and alarms.

	Anchor // timer, alarm or command
	Op
	Named
	For
	At
	Seconds // a unit of time
	Half    // am or pm
	Hour    // "noon"
	Past    // 1 for "past", -1 for "to"; in a question, the past tense
	Weekday // digits from Sunday as 0
	Every

	// Words of dates.

	Month
	Ordinal // -1 for "last", and 0 for the ending of "18th"
	Period  // a day, week, weekend, month or year
	Shift   // how many periods from the present one
	Part    // of a day

	// Words that mark talk as no request.

	Cue
)

var roleNames = [...]string{
	Noun: "noun", Place: "place", Name: "name", Scope: "scope", All: "all", Everything: "everything",
	Pronoun: "pronoun", Article: "article", Except: "except", Terse: "terse", Implied: "implied", Verb: "verb", Act: "act",
	Lean: "lean", State: "state", Way: "way", Degree: "degree", Property: "property", Hint: "hint",
	Level: "level", Number: "number", Unit: "unit", Color: "color", White: "white", Choice: "choice",
	Complaint: "complaint", Delay: "delay", Span: "span", Ask: "ask", Be: "be", Asking: "asking",
	Compare: "compare", Sky: "sky", Day: "day", In: "in", To: "to", By: "by",
	And: "and", Or: "or", If: "if", When: "when", Not: "not", Please: "please",
	Want: "want", Ensure: "ensure", Modal: "modal", Filler: "filler", Loose: "loose", Chatter: "chatter", Also: "also",
	Correction: "correction", Misheard: "misheard", Anchor: "anchor", Op: "op", Named: "named", For: "for",
	At: "at", Seconds: "seconds", Half: "half", Hour: "hour", Past: "past", Weekday: "weekday",
	Every: "every", Month: "month", Ordinal: "ordinal", Period: "period", Shift: "shift", Part: "part", Cue: "cue",
}

// Describes reports whether words of this role pick out devices by what they are called.
func (r Role) Describes() bool { return r == Noun || r == Place || r == Name }
