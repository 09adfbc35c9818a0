package icalendar

import "testing"

func TestEveryWindowsZoneIsInTheDatabase(t *testing.T) {
	for id, name := range windowsZones {
		if got := locate(id); got == nil || got.String() != name {
			t.Errorf("%s gave %v, want %s", id, got, name)
		}
	}
}
