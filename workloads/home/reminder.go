package home

import "context"

func (h *Home) wireReminder(context.Context, Options) error { return nil }
