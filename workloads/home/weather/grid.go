package weather

import (
	"math"

	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
)

const (
	// radarZoom is RainViewer's closest, and the map's widest.
	radarZoom = 7
	lastZoom  = 10
	// A view is the house's tile and those that touch it. As the set depends on that tile alone, a
	// server learns nothing finer.
	tilesInView = 9

	equatorKilometers = 40_075
	// Web Mercator ends here.
	maxLatitude = 85.05
)

// views are all that may be fetched. There are none for a house that has no place.
func views(settings Settings) []*weatherv1.View {
	if settings.Latitude == 0 && settings.Longitude == 0 || math.Abs(settings.Latitude) > maxLatitude || !settings.UsesOutside() {
		return nil
	}
	latitude := settings.Latitude * math.Pi / 180
	east, south := (settings.Longitude+180)/360, (1-math.Asinh(math.Tan(latitude))/math.Pi)/2
	var all []*weatherv1.View
	for zoom := radarZoom; zoom <= lastZoom; zoom++ {
		view := &weatherv1.View{Zoom: uint32(zoom), TileKilometers: math.Ldexp(equatorKilometers*math.Cos(latitude), -zoom)}
		if settings.Map {
			view.Map = around(east, south, zoom, 1)
		}
		if settings.Radar {
			view.Radar = around(east, south, radarZoom, math.Ldexp(1, zoom-radarZoom))
		}
		all = append(all, view)
	}
	return all
}

// around takes a place as shares of the world's width and height.
func around(east, south float64, zoom int, size float64) []*weatherv1.Tile {
	across := 1 << zoom
	x, y := east*float64(across), south*float64(across)
	var tiles []*weatherv1.Tile
	for row := max(int(y)-1, 0); row <= min(int(y)+1, across-1); row++ {
		for column := int(x) - 1; column <= int(x)+1; column++ {
			tiles = append(tiles, &weatherv1.Tile{
				Zoom: uint32(zoom), X: uint32((column + across) % across), Y: uint32(row),
				Left: (float64(column) - x) * size, Top: (float64(row) - y) * size, Size: size,
			})
		}
	}
	return tiles
}
