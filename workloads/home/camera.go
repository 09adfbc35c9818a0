package home

import "context"

func (h *Home) wireCamera(context.Context, Options) error { return nil }
