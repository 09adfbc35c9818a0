package home

import "context"

func (h *Home) wireEnergy(context.Context, Options) error { return nil }
