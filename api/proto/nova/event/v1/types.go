// Package eventv1 is the contract for the household's events, and the names of their types.
package eventv1

import (
	"slices"
	"strings"
)

// The types of event. A name is kept for good.
const (
	ActionFinished    = "action.finished"
	DeviceChanged     = "device.changed"
	ApprovalRequested = "approval.requested"
	ApprovalApproved  = "approval.approved"
	ApprovalDeclined  = "approval.declined"
	ApprovalLapsed    = "approval.lapsed"
	AlertRaised       = "alert.raised"
	AlertCleared      = "alert.cleared"
	WebhookParked     = "webhook.parked"
	NovaStarted       = "nova.started"
	// EventsLost stands where events are missing. It passes every filter.
	EventsLost = "events.lost"
)

// Types lists them all.
func Types() []string {
	return []string{
		ActionFinished, DeviceChanged, ApprovalRequested, ApprovalApproved, ApprovalDeclined, ApprovalLapsed,
		AlertRaised, AlertCleared, WebhookParked, NovaStarted, EventsLost,
	}
}

// Filter holds types, and families such as "approval.*". An empty one takes every event.
type Filter []string

// Takes reports whether events of a type pass.
func (f Filter) Takes(eventType string) bool {
	return len(f) == 0 || eventType == EventsLost || slices.ContainsFunc(f, func(pattern string) bool { return matches(pattern, eventType) })
}

// Unknown returns the first pattern that no type matches, if there is one.
func (f Filter) Unknown() (pattern string, found bool) {
	for _, pattern := range f {
		if !slices.ContainsFunc(Types(), func(known string) bool { return matches(pattern, known) }) {
			return pattern, true
		}
	}
	return "", false
}

func matches(pattern, eventType string) bool {
	family, _, _ := strings.Cut(eventType, ".")
	return pattern == eventType || pattern == family+".*"
}
