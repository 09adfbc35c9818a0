package home

import (
	"context"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/health"
	"nova.home.arpa/nova/workloads/home/weather"
	"nova.home.arpa/nova/workloads/home/workspace"
)

func (h *Home) wireWeather(_ context.Context, options Options) error {
	deps := weather.Deps{House: h.state.House.Now, Settings: h.weatherSettings, Attributes: h.link.Attributes, Ask: h.link.Ask}
	if options.Outside != nil {
		deps.Outside = outsidev1.NewTileServiceClient(options.Outside)
	}
	h.weather = weather.New(deps)
	h.serve(h.weather, weather.Callers)

	machines := &workspace.Service{Resources: h.resources, Live: &h.state.Compiled, Health: h.account}
	h.serve(&health.Service{
		House: h.state.House.Now, Verdicts: h.account.Verdicts, Machines: machines.PlainMachines,
		Ping: func(ctx context.Context) error { return h.link.Ask(ctx, "ping", nil, nil) },
	}, health.Callers)
	return nil
}

func (h *Home) weatherSettings() weather.Settings {
	settings := weather.Settings{Location: h.location()}
	if compiled := h.state.Compiled.Now(); compiled != nil {
		settings.TemperatureUnit = compiled.Settings.GetTemperatureUnit()
		settings.Latitude, settings.Longitude = compiled.Learned.Latitude, compiled.Learned.Longitude
		if declared := compiled.Spec.Household.Spec.Weather; declared != nil {
			settings.WeatherSettings = *declared
		}
	}
	return settings
}
