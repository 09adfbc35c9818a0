package home

import "context"

func (h *Home) wireWorkspace(context.Context, Options) error { return nil }
