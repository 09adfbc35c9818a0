- selector: nova.weather.v1.WeatherService.GetWeather
  get: /api/v1/weather
- selector: nova.weather.v1.WeatherService.GetMap
  get: /api/v1/weather/map
- selector: nova.weather.v1.WeatherService.ListRadarFrames
  get: /api/v1/weather/radar
