package weather

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	forecastKeptFor = 10 * time.Minute
	staleAfter      = time.Hour
	// forecastTimeout is short, because someone may be waiting for a spoken answer.
	forecastTimeout = 4 * time.Second
)

// The bits of a weather entity's supported_features.
const (
	offersDaily = 1 << iota
	offersHourly
	offersTwiceDaily
)

var (
	errAway        = errors.New("there is no connection to Home Assistant")
	errUnreachable = errors.New("the weather service can't be reached")
	errUnanswered  = errors.New("the weather service gave no forecast")
)

// forecast is what an entity gave at one reading, in its own units.
type forecast struct {
	attributes          fields
	hours, halves, days []fields
}

// GetWeather implements WeatherService.
func (s *Service) GetWeather(ctx context.Context, request *weatherv1.GetWeatherRequest) (*weatherv1.GetWeatherResponse, error) {
	now, settings := s.deps.House(), s.deps.Settings()
	device, err := choose(now, cmp.Or(request.GetDevice(), settings.Device))
	if err != nil {
		return nil, err
	}
	read := s.forecasts.get(ctx, device.GetEntityId(), func(ctx context.Context) (forecast, error) { return s.read(ctx, device) })
	at := time.Now().In(settings.Location)
	from := converter{read.value.attributes.text("temperature_unit"), settings.TemperatureUnit}
	response := &weatherv1.GetWeatherResponse{
		Device: device.GetId(), DeviceName: device.GetName(),
		Hours: hoursOf(read.value, from, at), Days: daysOf(read.value, from, at), Stale: !now.Link().GetUp(),
	}
	if !read.readAt.IsZero() {
		response.ReadAt = timestamppb.New(read.readAt)
		response.Stale = response.GetStale() || at.Sub(read.readAt) > staleAfter
	}
	if !now.Link().GetUp() {
		response.Problem = errAway.Error()
	} else if read.err != nil {
		response.Problem = read.err.Error()
	}

	attributes := read.value.attributes
	if live := s.deps.Attributes(device.GetEntityId()); live != nil && device.GetAvailable() {
		attributes = live
	}
	response.Now = present(device, attributes, settings.TemperatureUnit)
	response.Attribution = attributes.text("attribution")
	response.Units = &weatherv1.Units{
		Temperature: cmp.Or(settings.TemperatureUnit, attributes.text("temperature_unit")),
		WindSpeed:   attributes.text("wind_speed_unit"), Precipitation: attributes.text("precipitation_unit"),
	}
	return response, nil
}

// choose finds the named device, or else the best that there is.
func choose(now *house.House, name string) (*housev1.Device, error) {
	rank := func(device *housev1.Device) int {
		switch {
		case device.GetShown() && device.GetAvailable():
			return 3
		case device.GetShown():
			return 2
		case device != nil:
			return 1
		}
		return 0
	}
	var best *housev1.Device
	for _, device := range now.Devices() {
		named := name == "" || name == device.GetId() || name == device.GetEntityId()
		if device.GetKind() == house.KindWeather && named && rank(device) > rank(best) {
			best = device
		}
	}
	switch {
	case best != nil:
		return best, nil
	case !now.Link().GetUp():
		return nil, status.Error(codes.FailedPrecondition, errAway.Error())
	case name != "":
		return nil, status.Errorf(codes.NotFound, "there is no weather device called %s", name)
	}
	return nil, status.Error(codes.NotFound, "there is no weather service yet; add one in Home Assistant, such as Met.no")
}

func (s *Service) read(ctx context.Context, device *housev1.Device) (forecast, error) {
	entity := device.GetEntityId()
	read := forecast{attributes: s.deps.Attributes(entity)}
	switch {
	case read.attributes == nil:
		return read, errAway
	case !device.GetAvailable():
		return read, errUnreachable
	}
	ctx, cancel := context.WithTimeout(ctx, forecastTimeout)
	defer cancel()
	features, _ := read.attributes["supported_features"].(float64)
	offered := int(features)
	if offered&offersDaily != 0 {
		offered &^= offersTwiceDaily
	}
	asked, failed := 0, 0
	for _, kind := range []struct {
		feature int
		name    string
		into    *[]fields
	}{{offersDaily, "daily", &read.days}, {offersTwiceDaily, "twice_daily", &read.halves}, {offersHourly, "hourly", &read.hours}} {
		if offered&kind.feature == 0 {
			continue
		}
		var answer struct {
			Response map[string]struct {
				Forecast []fields `json:"forecast"`
			} `json:"response"`
		}
		err := s.deps.Ask(ctx, "call_service", map[string]any{
			"domain": "weather", "service": "get_forecasts", "target": map[string]any{"entity_id": entity},
			"service_data": map[string]any{"type": kind.name}, "return_response": true,
		}, &answer)
		asked++
		if *kind.into = answer.Response[entity].Forecast; len(*kind.into) == 0 {
			failed++
			slog.Debug("no forecast", "entity", entity, "type", kind.name, "cause", err)
		}
	}
	// Days without hours are still worth having.
	if asked > 0 && failed == asked {
		return read, errUnanswered
	}
	return read, nil
}

// present takes from the house what it has, since that outlasts Home Assistant's absence.
func present(device *housev1.Device, attributes fields, unit string) *weatherv1.Conditions {
	if !device.GetAvailable() {
		return nil
	}
	conditions := attributes.conditions(converter{attributes.text("temperature_unit"), unit})
	conditions.Condition = house.Capability(device, house.Condition).GetValue().GetText()
	for name, into := range map[string]**float64{
		house.Temperature: &conditions.Temperature, house.Humidity: &conditions.Humidity, house.WindSpeed: &conditions.WindSpeed,
	} {
		if value := house.Capability(device, name).GetValue(); value != nil {
			*into = new(value.GetNumber())
		}
	}
	return conditions
}
