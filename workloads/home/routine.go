package home

import "context"

func (h *Home) wireRoutine(context.Context, Options) error { return nil }
