package weather_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/weather"
)

type object = map[string]any

// station stands for Home Assistant, with one weather entity that is shown and one that is not.
type station struct {
	settings  weather.Settings
	features  float64
	unit      string
	forecasts func(kind string) []object
	away      bool
	asked     int
}

func newStation(t *testing.T, zone string, features float64, forecasts func(kind string) []object) *station {
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	return &station{settings: weather.Settings{Location: location, TemperatureUnit: "°C"}, features: features, unit: "°C", forecasts: forecasts}
}

func (s *station) deps() weather.Deps {
	device := func(id string, shown bool) *housev1.Device {
		return &housev1.Device{
			Id: strings.ReplaceAll(id, "_", "-"), EntityId: id, Kind: house.KindWeather, Shown: shown, Available: true,
			Capabilities: []*housev1.Capability{{Name: house.Condition, Value: house.Text("fog")}},
		}
	}
	return weather.Deps{
		Settings: func() weather.Settings { return s.settings },
		House: func() *house.House {
			return house.New(nil, []*housev1.Device{device("weather.beach_hut", false), device("weather.home", true)}, &housev1.Link{Up: !s.away})
		},
		Attributes: func(string) object {
			if s.away {
				return nil
			}
			return object{"supported_features": s.features, "temperature_unit": s.unit, "wind_bearing": "sw"}
		},
		Ask: func(_ context.Context, _ string, fields object, result any) error {
			s.asked++
			entries := s.forecasts(fields["service_data"].(object)["type"].(string))
			if entries == nil {
				return errors.New("the integration failed")
			}
			answer, _ := json.Marshal(object{"response": object{fields["target"].(object)["entity_id"].(string): object{"forecast": entries}}})
			return json.Unmarshal(answer, result)
		},
	}
}

func get(t *testing.T, service *weather.Service) *weatherv1.GetWeatherResponse {
	t.Helper()
	response, err := service.GetWeather(t.Context(), &weatherv1.GetWeatherRequest{})
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func summary(days []*weatherv1.Day) string {
	figure := func(value *float64) any {
		if value == nil {
			return "?"
		}
		return *value
	}
	var parts []string
	for _, day := range days {
		c := day.GetConditions()
		parts = append(parts, fmt.Sprintf("+%d %s %v/%v", day.GetDaysAhead(), c.GetCondition(), figure(c.Temperature), figure(c.Low)))
	}
	return strings.Join(parts, ", ")
}

// The simulated clock starts at midnight in UTC on 1 January 2000, which is 19:00 the day before in New York.
func TestDaysComeFromWhateverTheEntityOffers(t *testing.T) {
	entry := func(at, condition string, temperature any, more ...any) object {
		made := object{"datetime": at, "condition": condition, "temperature": temperature}
		for i := 0; i < len(more); i += 2 {
			made[more[i].(string)] = more[i+1]
		}
		return made
	}
	for name, test := range map[string]struct {
		features   float64
		unit, want string
		entries    []object
	}{
		"days at local noon, one of them past": {1, "°C", "+0 fog 4/1, +1 sunny 6/?", []object{
			entry("1999-12-30T17:00:00+00:00", "hail", 9), entry("1999-12-31T17:00:00+00:00", "fog", 4, "templow", 1), entry("2000-01-01T17:00:00+00:00", "sunny", "6"),
		}},
		"dates written as midnight in UTC": {1, "°C", "+1 sunny 6/?, +2 fog ?/?", []object{
			entry("2000-01-01T00:00:00Z", "sunny", 6), entry("2000-01-02", "fog", nil), entry("soon", "hail", 1),
		}},
		"half days in Fahrenheit": {4, "°F", "+0 clear-night ?/0, +1 sunny 10/-5", []object{
			entry("1999-12-31T18:00:00-05:00", "clear-night", 32, "is_daytime", false),
			entry("2000-01-01T06:00:00-05:00", "sunny", 50, "is_daytime", true), entry("2000-01-01T18:00:00-05:00", "cloudy", 23, "is_daytime", false),
		}},
		"hours, of which the last day is cut short": {2, "°C", "+1 rainy 8/2", []object{
			entry("2000-01-01T06:00:00-05:00", "sunny", 2), entry("2000-01-01T12:00:00-05:00", "sunny", 8), entry("2000-01-01T18:00:00-05:00", "rainy", 5),
			entry("2000-01-02T03:00:00-05:00", "fog", 1),
		}},
		"nothing": {0, "°C", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newStation(t, "America/New_York", test.features, func(string) []object { return test.entries })
				s.unit = test.unit
				got := get(t, weather.New(s.deps()))
				if summary(got.GetDays()) != test.want || got.GetProblem() != "" || got.GetNow().GetWindBearing() != 225 {
					t.Errorf("got %q in %v, want %q", summary(got.GetDays()), got, test.want)
				}
			})
		})
	}
}

func TestTodayAndThePresentHourComeFirstThroughAYear(t *testing.T) {
	for _, zone := range []string{"Europe/London", "America/Los_Angeles", "Pacific/Auckland"} {
		synctest.Test(t, func(t *testing.T) {
			var s *station
			s = newStation(t, zone, 3, func(kind string) (entries []object) {
				now := time.Now().In(s.settings.Location)
				for i := -1; i < 3; i++ {
					at := now.Truncate(time.Hour).Add(time.Duration(i) * time.Hour)
					if kind == "daily" {
						at = time.Date(now.Year(), now.Month(), now.Day()+i, 12, 0, 0, 0, now.Location())
					}
					entries = append(entries, object{"datetime": at.UTC().Format(time.RFC3339), "temperature": i})
				}
				return entries
			})
			service := weather.New(s.deps())
			for end := time.Now().AddDate(1, 0, 0); time.Now().Before(end); time.Sleep(5*time.Hour + 7*time.Minute) {
				got, now := get(t, service), time.Now().In(s.settings.Location)
				if summary(got.GetDays()) != "+0  0/?, +1  1/?, +2  2/?" || got.GetDays()[0].GetDate() != now.Format(time.DateOnly) ||
					!got.GetHours()[0].GetStart().AsTime().Equal(now.Truncate(time.Hour)) {
					t.Fatalf("at %v got %v", now, got)
				}
			}
		})
	}
}

func TestAForecastIsKeptAndThenMarkedStale(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		entries := []object{{"datetime": "2000-01-02T12:00:00Z", "temperature": 5}}
		s := newStation(t, "UTC", 1, func(string) []object { return entries })
		service := weather.New(s.deps())
		want := func(after time.Duration, asked int, stale bool, problem string) {
			t.Helper()
			time.Sleep(after)
			got := get(t, service)
			if s.asked != asked || got.GetStale() != stale || got.GetProblem() != problem || len(got.GetDays()) != 1 || got.GetNow().GetCondition() != "fog" {
				t.Errorf("after %d readings got %v, want %d readings, stale %v and the problem %q", s.asked, got, asked, stale, problem)
			}
		}
		want(0, 1, false, "")
		want(9*time.Minute, 1, false, "")
		entries = nil
		want(2*time.Minute, 2, false, "the weather service gave no forecast")
		want(time.Second, 2, false, "the weather service gave no forecast")
		want(time.Hour, 3, true, "the weather service gave no forecast")
		entries = []object{{"datetime": "2000-01-03T12:00:00Z"}}
		want(time.Minute, 4, false, "")
		s.away = true
		want(0, 4, true, "there is no connection to Home Assistant")
	})
}

func TestTheHouseholdChoosesTheDevice(t *testing.T) {
	s := newStation(t, "UTC", 0, nil)
	service := weather.New(s.deps())
	for chosen, want := range map[string]string{"": "weather.home", "weather.beach_hut": "weather.beach-hut", "weather.beach-hut": "weather.beach-hut"} {
		if s.settings.Device = chosen; get(t, service).GetDevice() != want {
			t.Errorf("%q chose %s, want %s", chosen, get(t, service).GetDevice(), want)
		}
	}
	s.settings.Device = "weather.gone"
	if _, err := service.GetWeather(t.Context(), &weatherv1.GetWeatherRequest{}); status.Code(err) != codes.NotFound || !strings.Contains(err.Error(), "weather.gone") {
		t.Errorf("a missing device gave %v, want NotFound with its name", err)
	}
}
