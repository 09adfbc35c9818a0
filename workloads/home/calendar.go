package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/calendar"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/purge"
)

func (h *Home) wireCalendar(ctx context.Context, options Options) error {
	readers := calendar.Readers{Ask: h.link.Ask}
	if options.Outside != nil {
		readers.Feeds = outsidev1.NewFeedServiceClient(options.Outside)
	}
	calendars, err := calendar.New(ctx, h.db, readers)
	if err != nil {
		return err
	}
	h.serve(calendars, calendar.Callers)
	h.erasers = append(h.erasers, purge.Eraser{What: "calendars as last read", Erase: calendars.Purge})
	h.account.Judges = append(h.account.Judges, func(verdict *resourcesv1.Verdict) {
		if verdict.GetKind() != v1.KindCalendar || !verdict.GetReady() {
			return
		}
		if reason, message := calendars.Health(verdict.GetName()); reason != "" {
			config.Fail(verdict, reason, "%s", message)
		} else {
			verdict.Message = message
		}
	})
	h.loops = append(h.loops, func(ctx context.Context) error {
		calendars.Run(ctx, func(yield func(calendar.Plan) bool) {
			for compiled := range h.state.Compiled.All(ctx) {
				listed := compiled.Calendars()
				if !yield(calendar.Plan{Calendars: listed.All, Partial: listed.Partial, Location: compiled.Location, PersonName: compiled.PersonName}) {
					return
				}
			}
		})
		return nil
	})
	return nil
}
