package home

import "context"

func (h *Home) wireWeather(context.Context, Options) error { return nil }
