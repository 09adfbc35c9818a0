package home

import "context"

func (h *Home) wireCalendar(context.Context, Options) error { return nil }
