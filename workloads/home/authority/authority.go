// Package authority decides who may do what. It reads nothing but its arguments, and the journal
// keeps those as JSON, so that any decision can be made again.
package authority

import (
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Asker is all that is known of whoever is behind a request. Someone unknown has no name, and the
// rights of anyone in the house.
type Asker struct {
	// At is the moment of asking, on the household's clock.
	At        time.Time         `json:"at"`
	Assurance housev1.Assurance `json:"assurance"`
	// Spoke is set for the steps of a routine that words started.
	Spoke  bool             `json:"spoke,omitempty"`
	Name   string           `json:"name,omitempty"`
	Until  time.Time        `json:"until,omitzero"`
	Limits *v1.PersonLimits `json:"limits,omitempty"`
	Grants []v1.Grant       `json:"grants,omitempty"`
	// Used counts each grant's uses. It is nil when they could not be read.
	Used map[string]int `json:"used"`
	// Voice is the Person whom the words sounded like, if they are not the one signed in. It brings their
	// limits, and none of their rights or grants.
	Voice       string           `json:"voice,omitempty"`
	VoiceLimits *v1.PersonLimits `json:"voiceLimits,omitempty"`
	// OutsideText says that a stranger's words may have steered the request.
	OutsideText bool `json:"outsideText,omitempty"`
}

// Act is one change to one device.
type Act struct {
	Device     string `json:"device"`
	Capability string `json:"capability"`
	// Through is the group by which the device was reached, if any.
	Through string `json:"through,omitempty"`
	// Places has, for each device that changes, its zone and those around it. A scene has several.
	Places [][]string `json:"places,omitempty"`
	// Routine is set for starting one, whose steps are each judged in their turn.
	Routine     bool `json:"routine,omitempty"`
	Unexposed   bool `json:"unexposed,omitempty"`
	Sensitive   bool `json:"sensitive,omitempty"`
	SwitchesOff bool `json:"switchesOff,omitempty"`
	// SecuresLater is set for a delayed command that locks, closes or arms something sensitive.
	SecuresLater bool `json:"securesLater,omitempty"`
	// WrongWay says why words may never do it.
	WrongWay string `json:"wrongWay,omitempty"`
	// ApprovedBy is the adult whose approval of exactly this is still unspent.
	ApprovedBy string `json:"approvedBy,omitempty"`
}

// Answer is the gist of a ruling.
type Answer string

// The answers.
const (
	Allowed Answer = "allowed"
	Held    Answer = "held"
	Refused Answer = "refused"
)

// Ruling is a decision and its cause.
type Ruling struct {
	Answer Answer `json:"answer"`
	// Reason is a speakable clause.
	Reason string `json:"reason"`
	// Grant is the one that an allowed act uses, or that a held one will once it is confirmed.
	Grant string `json:"grant,omitempty"`
}

func (r Ruling) String() string { return string(r.Answer) + ", as " + r.Reason }

// Grounds are the facts behind a request's outcomes, and what was made of them.
type Grounds struct {
	Asker Asker `json:"asker"`
	// Cases has an entry for each outcome, in their order. It is nil for one that took no decision.
	Cases []*Case `json:"cases"`
}

// Case is an act and the ruling on it.
type Case struct {
	Act    Act    `json:"act"`
	Ruling Ruling `json:"ruling"`
}

const needsTap = "it needs a tap from a signed-in adult"

// Decide rules on an act. A name narrows what words may do, and never lets them do what is
// sensitive, since a voice can be recorded.
func Decide(asker Asker, act Act) Ruling {
	tapped, confirmed := asker.Assurance == housev1.Assurance_ASSURANCE_TAPPED, asker.Assurance == housev1.Assurance_ASSURANCE_CONFIRMED
	heard := !tapped && !confirmed && asker.Assurance != housev1.Assurance_ASSURANCE_TOUCHED
	barred, voiceBarred := barredBy(asker.Limits, act, asker.At), barredBy(asker.VoiceLimits, act, asker.At)
	grant, lapse := asker.grantFor(act)
	switch {
	case heard && act.Unexposed:
		return Ruling{Answer: Refused, Reason: "it is not exposed to voice"}
	case (heard || asker.Spoke) && act.WrongWay != "":
		return Ruling{Answer: Refused, Reason: act.WrongWay}
	case voiceBarred != "":
		return Ruling{Answer: Refused, Reason: voiceBarred}
	case barred != "" && grant == "":
		return Ruling{Answer: Refused, Reason: lapse + barred}
	case asker.OutsideText && act.ApprovedBy == "":
		return Ruling{Answer: Held, Reason: "text from outside the house was part of it, so " + needsTap}
	case !act.Sensitive && barred == "":
		return Ruling{Answer: Allowed, Reason: "it is ordinary"}
	case act.Sensitive && tapped:
		return Ruling{Answer: Allowed, Reason: "an adult tapped it"}
	case act.Sensitive && act.ApprovedBy != "":
		return Ruling{Answer: Allowed, Reason: act.ApprovedBy + " approved it"}
	case !act.Sensitive, confirmed && grant != "":
		return Ruling{Answer: Allowed, Reason: "the grant " + grant + " covers it", Grant: grant}
	case heard || grant == "":
		return Ruling{Answer: Held, Reason: lapse + needsTap}
	default:
		return Ruling{Answer: Held, Reason: "the grant " + grant + " covers it only once it is confirmed", Grant: grant}
	}
}
