package home

import "context"

func (h *Home) wireClimate(context.Context, Options) error { return nil }
