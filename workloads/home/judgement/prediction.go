package judgement

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	// A prediction this sure, either way, was wrong if it went the other way.
	sure = 0.7
	// predictedMatters is how many of the open matters get a prediction each morning.
	predictedMatters = 3
	// A dry day counts only if Nova saw this share of it.
	seenShare                  = 0.8
	outlookFor, weatherTimeout = 10 * time.Minute, 3 * time.Second
)

var wetWeather = []string{"rainy", "pouring", "lightning-rainy", "snowy-rainy", "snowy", "hail"}

// prediction is made in the morning and scored the next.
type prediction struct {
	ID          string    `json:"id"`
	Text        string    `json:"text"`
	Probability float64   `json:"probability"`
	Made        time.Time `json:"made"`
	Scored      time.Time `json:"scored,omitzero"`
	Happened    *bool     `json:"happened,omitempty"`

	// Watch and Key are set for one that a matter will still be open.
	Watch v1.WatchName `json:"watch,omitempty"`
	Key   string       `json:"key,omitempty"`

	// Forecaster is set for one that it will rain before Until.
	Forecaster string        `json:"forecaster,omitempty"`
	Until      time.Time     `json:"until,omitzero"`
	Seen       time.Duration `json:"seen,omitempty"`
	Rained     bool          `json:"rained,omitempty"`
}

// outlook is the last answer to whether rain is near.
type outlook struct {
	asked time.Time
	rain  *corroborate.Report
}

// forecast is nil when there is none that is current.
func (s *Service) forecast(ctx context.Context) *weatherv1.GetWeatherResponse {
	ctx, cancel := context.WithTimeout(ctx, weatherTimeout)
	defer cancel()
	weather, err := s.deps.Weather(ctx, &weatherv1.GetWeatherRequest{})
	if err != nil || weather.GetStale() {
		return nil
	}
	return weather
}

// chanceOfRain is the highest of any hour before a time, from 0 to 1.
func chanceOfRain(weather *weatherv1.GetWeatherResponse, before time.Time) (chance float64, given bool) {
	for _, hour := range weather.GetHours() {
		if conditions := hour.GetConditions(); hour.GetStart().AsTime().Before(before) && conditions != nil && conditions.PrecipitationChance != nil {
			chance, given = max(chance, conditions.GetPrecipitationChance()/100), true
		}
	}
	return chance, given
}

func (s *Service) rainAhead(ctx context.Context, at moment) *corroborate.Report {
	if !at.setting(v1.WatchRainOnOpenWindow).Enabled() {
		return nil
	}
	if at.now.Sub(s.outlook.asked).Abs() >= outlookFor {
		weather := s.forecast(ctx)
		s.outlook = outlook{asked: at.now}
		if chance, _ := chanceOfRain(weather, at.now.Add(2*time.Hour)); chance >= sure {
			s.outlook.rain = &corroborate.Report{Source: weather.GetDevice(), Origin: corroborate.Forecast}
		}
	}
	return s.outlook.rain
}

// followRain notes the weather for the forecasts that wait on it.
func (s *Service) followRain(scene watch.Scene) {
	for _, p := range s.predictions.records {
		device := scene.House.Device(p.Forecaster)
		condition := house.Capability(device, house.Condition).GetValue()
		if condition == nil || !scene.House.Live(device) || !scene.Now.Before(p.Until) {
			continue
		}
		if p.Seen += scene.Passed; !p.Rained && slices.Contains(wetWeather, condition.GetText()) {
			p.Rained = true
			s.predictions.put(p.ID, p)
		}
	}
}

// expected reports whether Nova has said that the matter will probably be so.
func (s *Service) expected(m *matter) bool {
	for _, p := range s.predictions.records {
		if p.Happened == nil && p.Probability > 0.5 && p.Key == m.Key() {
			return true
		}
	}
	return false
}

func (s *Service) predict(ctx context.Context, at moment) {
	date := at.now.Format(time.DateOnly)
	weather, midnight := s.forecast(ctx), time.Date(at.now.Year(), at.now.Month(), at.now.Day()+1, 0, 0, 0, 0, at.Location)
	chance, given := chanceOfRain(weather, midnight)
	if days := weather.GetDays(); len(days) > 0 && days[0].GetDate() == date && days[0].GetConditions() != nil && days[0].GetConditions().PrecipitationChance != nil {
		chance, given = days[0].GetConditions().GetPrecipitationChance()/100, true
	}
	if id := date + "/rain"; given {
		s.predictions.put(id, &prediction{ID: id, Text: "Rain or snow before midnight.", Probability: chance, Made: at.now, Forecaster: weather.GetDevice(), Until: midnight})
	}
	open := slices.DeleteFunc(s.gravestFirst(), func(m *matter) bool { return m.private() || m.isAlarm() || !m.worthSummary(at) })
	for _, m := range open[:min(len(open), predictedMatters)] {
		// The chance is how often this watch's matters have lasted the day, with one of each sort to start from.
		lasted, all := 1.0, 2.0
		for _, p := range s.predictions.records {
			if p.Watch == m.Watch && p.Happened != nil {
				if all++; *p.Happened {
					lasted++
				}
			}
		}
		id := date + "/" + m.Key()
		s.predictions.put(id, &prediction{ID: id, Text: "Still so the next morning: " + m.Statement, Probability: math.Round(lasted/all*100) / 100, Made: at.now, Watch: m.Watch, Key: m.Key()})
	}
}

// score settles yesterday's predictions, and drops those whose outcome Nova did not see.
func (s *Service) score(at moment) {
	for _, p := range s.predictions.all() {
		if p.Happened != nil {
			continue
		}
		happened, seen := s.open[p.Key] != nil, at.house.Link().GetUp() && at.now.Sub(p.Made) < day+day/2
		if p.Forecaster != "" {
			happened, seen = p.Rained, p.Rained || float64(p.Seen) >= seenShare*float64(p.Until.Sub(p.Made))
		}
		if !seen {
			s.predictions.remove(p.ID)
			continue
		}
		p.Happened, p.Scored = &happened, at.now
		s.predictions.put(p.ID, p)
		why := "Nova goes by how often such things have lasted before."
		if p.Forecaster != "" {
			source := s.source(p.Forecaster)
			source.NoteForecast(ledger.Forecast{Probability: p.Probability, Happened: happened})
			s.sources.put(p.Forecaster, source)
			why = fmt.Sprintf("That was the forecast of %s, whose grade is %s.", at.nameOf(p.Forecaster), source.Grade())
		}
		if happened && 1-p.Probability >= sure || !happened && p.Probability >= sure {
			s.file(&judgementv1.Review{
				Id: "prediction/" + p.ID, Mistake: wrongPrediction, Watch: string(p.Watch), Expected: p.line(), Why: why,
				Happened: map[bool]string{true: "It was so.", false: "It was not so."}[happened], Keep: "Giving a chance, and not a promise, and scoring it.",
			}, at)
		}
	}
}

func (p *prediction) line() string {
	return fmt.Sprintf("%s (%.0f%% likely)", p.Text, 100*p.Probability)
}
