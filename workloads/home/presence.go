package home

import "context"

func (h *Home) wirePresence(context.Context, Options) error { return nil }
