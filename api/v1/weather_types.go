package v1

// WeatherSettings is not filled in yet.
type WeatherSettings struct{}
