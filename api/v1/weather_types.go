package v1

// The outside services that the map uses unless others are named.
const (
	DefaultMapURL           = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
	DefaultMapAttribution   = "© OpenStreetMap contributors"
	DefaultRadarURL         = "https://api.rainviewer.com/public/weather-maps.json"
	DefaultRadarAttribution = "Radar by RainViewer"
)

// WeatherSettings choose the forecast, and whether a map is fetched from outside the house.
type WeatherSettings struct {
	// The weather device whose forecast is shown and spoken, such as weather.home. When empty, the
	// first that is on the panel.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Device string `json:"device,omitempty"`

	// Shows a map around the house. This leaves the house: OpenStreetMap, or the server in mapURL,
	// learns your internet address, and a square 20 to 40 km wide in which you live.
	// +optional
	Map bool `json:"map,omitempty"`

	// Shows rain radar. This leaves the house: RainViewer, or the server in radarURL, learns your
	// internet address, a square 150 to 300 km wide in which you live, and when someone looks at the radar.
	// +optional
	Radar bool `json:"radar,omitempty"`

	// Another server of map tiles, such as https://tiles.example.org/{z}/{x}/{y}.png.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/{}]+/') && self.contains('{z}') && self.contains('{x}') && self.contains('{y}')",message="give an http or https address with {z}, {x} and {y} after the host"
	MapURL string `json:"mapURL,omitempty"`

	// Whom that server asks you to credit, shown on the map.
	// +optional
	// +kubebuilder:validation:MaxLength=200
	MapCredit string `json:"mapCredit,omitempty"`

	// Another server's list of radar frames, in RainViewer's format.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/]+')",message="give an http or https address"
	RadarURL string `json:"radarURL,omitempty"`
}

// UsesOutside reports whether anything is fetched from beyond the house. The settings may be nil.
func (w *WeatherSettings) UsesOutside() bool { return w != nil && (w.Map || w.Radar) }
