package simhouse

import (
	"encoding/json"
	"time"
)

// plannedEvent is an item of a calendar's attribute "planned". It has no date of its own, so that the
// demo's week is always this one.
type plannedEvent struct {
	Summary  string `json:"summary"`
	Location string `json:"location"`
	// InDays counts from today.
	InDays int `json:"in_days"`
	// At is a time such as "16:00". Without it the event lasts all day, for Days days.
	At      string `json:"at"`
	Minutes int    `json:"minutes"`
	Days    int    `json:"days"`
}

func calendarEvents(calendars []*entity, data Attributes) object {
	startText, _ := data["start_date_time"].(string)
	endText, _ := data["end_date_time"].(string)
	start, _ := time.Parse(time.RFC3339, startText)
	end, _ := time.Parse(time.RFC3339, endText)
	// The asker's offset stands for the house's time zone.
	now := time.Now().In(start.Location())
	response := object{}
	for _, calendar := range calendars {
		var planned []plannedEvent
		_ = json.Unmarshal(encode(calendar.Attributes["planned"]), &planned) // Without the attribute it is empty.
		events := []object{}
		for _, p := range planned {
			clock, _ := time.Parse("15:04", p.At)
			from := time.Date(now.Year(), now.Month(), now.Day()+p.InDays, clock.Hour(), clock.Minute(), 0, 0, now.Location())
			to, layout := from.Add(time.Duration(p.Minutes)*time.Minute), time.RFC3339
			if p.At == "" {
				to, layout = from.AddDate(0, 0, max(1, p.Days)), time.DateOnly
			}
			if from.Before(end) && to.After(start) {
				events = append(events, object{"summary": p.Summary, "location": p.Location, "start": from.Format(layout), "end": to.Format(layout)})
			}
		}
		response[calendar.EntityID] = object{"events": events}
	}
	return response
}
