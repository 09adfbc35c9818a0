// Package doctor gathers what each workload can check into one diagnosis, and holds the checks that
// one host and a cluster share.
package doctor

import (
	"cmp"
	"fmt"
	"strings"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
)

// Check is one finding.
type Check = doctorv1.Check

// ID names a surface. Scripts depend on each.
type ID string

// The surfaces.
const (
	Workloads     ID = "workloads"
	Manifests     ID = "manifests"
	HomeAssistant ID = "home-assistant"
	Storage       ID = "storage"
	Certificates  ID = "certificates"
	Driver        ID = "driver"
	RuntimeClass  ID = "runtime-class"
	Engines       ID = "engines"
	Satellites    ID = "satellites"
	Ingress       ID = "ingress"
	Clock         ID = "clock"
	SpokenTurn    ID = "spoken-turn"
)

// IDs is every surface, in a diagnosis's order.
var IDs = []ID{Workloads, Manifests, HomeAssistant, Storage, Certificates, Driver, RuntimeClass, Engines, Satellites, Ingress, Clock, SpokenTurn}

// InstallDriver is the remedy for a card without one.
const InstallDriver = "Install NVIDIA's driver, until nvidia-smi lists the card; a GTX 1070 needs branch 580 with the proprietary modules."

// Fails reports whether a finding fails the diagnosis.
func Fails(check *Check) bool { return check.GetVerdict() == doctorv1.Verdict_VERDICT_FAILED }

// About is what a finding concerns.
type About struct {
	ID      ID
	Subject string
}

// Of names one of a surface's several parts.
func (id ID) Of(subject string) About { return About{id, subject} }

// Whole is a surface that has no parts.
func (id ID) Whole() About { return About{ID: id} }

// Passed says what was seen to work.
func (a About) Passed(seen string, args ...any) *Check {
	return a.check(doctorv1.Verdict_VERDICT_PASSED, "", seen, args)
}

// Unused says why the household has no need of it.
func (a About) Unused(seen string, args ...any) *Check {
	return a.check(doctorv1.Verdict_VERDICT_UNUSED, "", seen, args)
}

// Unchecked says why nothing is known of it.
func (a About) Unchecked(seen string, args ...any) *Check {
	return a.check(doctorv1.Verdict_VERDICT_UNCHECKED, "", seen, args)
}

// Trouble is a failure or a warning, which becomes a Check only with its remedy.
type Trouble struct {
	about   About
	verdict doctorv1.Verdict
	seen    string
}

// Failed says what does not work.
func (a About) Failed(seen string, args ...any) Trouble {
	return Trouble{a, doctorv1.Verdict_VERDICT_FAILED, fmt.Sprintf(seen, args...)}
}

// Warning says what works, but not as asked or not for long.
func (a About) Warning(seen string, args ...any) Trouble {
	return Trouble{a, doctorv1.Verdict_VERDICT_WARNING, fmt.Sprintf(seen, args...)}
}

// Remedy says what to do.
func (t Trouble) Remedy(remedy string, args ...any) *Check {
	return t.about.check(t.verdict, fmt.Sprintf(remedy, args...), "%s", []any{t.seen})
}

// Explained makes a finding of a status message in Nova's form "cause; remedy". One that has no
// remedy gets the one given.
func (a About) Explained(message, otherwise string) *Check {
	cause, remedy := message, ""
	// A cause may quote another message, in brackets.
	if i := strings.LastIndex(message, "; "); i >= 0 && strings.Count(message[:i], "(") == strings.Count(message[:i], ")") {
		cause, remedy = message[:i], message[i+2:]
	}
	return a.Failed("%s", sentence(cause)).Remedy("%s", sentence(cmp.Or(remedy, otherwise)))
}

func (a About) check(verdict doctorv1.Verdict, remedy, seen string, args []any) *Check {
	// An error's text may hold any bytes, and protobuf carries only UTF-8.
	return &Check{
		Id: string(a.ID), Subject: a.Subject, Verdict: verdict,
		Seen: strings.ToValidUTF8(fmt.Sprintf(seen, args...), "?"), Remedy: strings.ToValidUTF8(remedy, "?"),
	}
}

func sentence(clause string) string {
	if clause = strings.TrimRight(clause, ". "); clause == "" {
		return ""
	}
	if first := clause[0]; 'a' <= first && first <= 'z' {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	if strings.HasSuffix(clause, "?") {
		return clause
	}
	return clause + "."
}
