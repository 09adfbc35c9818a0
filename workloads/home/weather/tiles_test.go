package weather_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/weather"
)

// outside records what it is asked for, and reaches nothing.
type outside struct {
	asked []string
	err   error
}

func (o *outside) FetchTile(_ context.Context, request *outsidev1.FetchTileRequest, _ ...grpc.CallOption) (*outsidev1.FetchTileResponse, error) {
	o.asked = append(o.asked, request.GetUrl())
	return &outsidev1.FetchTileResponse{Image: []byte(request.GetUrl())}, o.err
}

func (o *outside) FetchRadarIndex(_ context.Context, request *outsidev1.FetchRadarIndexRequest, _ ...grpc.CallOption) (*outsidev1.FetchRadarIndexResponse, error) {
	o.asked = append(o.asked, request.GetUrl())
	index := &outsidev1.FetchRadarIndexResponse{}
	for ago := int64(12); ago >= 0; ago-- {
		index.Frames = append(index.Frames, &outsidev1.RadarFrame{Time: time.Now().Unix() - ago*600, Url: "radar/{z}/{x}/{y}"})
	}
	return index, o.err
}

func mapAt(latitude, longitude float64, o *outside) *weather.Service {
	return weather.New(weather.Deps{Outside: o, Settings: func() weather.Settings {
		return weather.Settings{WeatherSettings: v1.WeatherSettings{Map: true, Radar: true}, Latitude: latitude, Longitude: longitude}
	}})
}

func viewsAt(t *testing.T, latitude, longitude float64) []*weatherv1.View {
	response, err := mapAt(latitude, longitude, nil).GetMap(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return response.GetViews()
}

func names(views []*weatherv1.View) (all []string) {
	for _, view := range views {
		for _, tile := range slices.Concat(view.GetMap(), view.GetRadar()) {
			all = append(all, fmt.Sprintf("%d/%d/%d", tile.GetZoom(), tile.GetX(), tile.GetY()))
		}
	}
	return all
}

func TestTheMapIsCentredOnTheHouse(t *testing.T) {
	closest := viewsAt(t, 51.5074, -0.1278)[3]
	middle, radar := closest.GetMap()[4], closest.GetRadar()[4]
	if middle.GetX() != 511 || middle.GetY() != 340 || math.Abs(middle.GetLeft()+0.636) > 0.01 || math.Abs(middle.GetTop()+0.506) > 0.01 {
		t.Errorf("London is at %v, want 0.636 across and 0.506 down the tile 10/511/340", middle)
	}
	if radar.GetZoom() != 7 || radar.GetSize() != 8 || math.Abs(radar.GetLeft()-(middle.GetLeft()-7)) > 1e-9 || math.Abs(radar.GetTop()-(middle.GetTop()-4)) > 1e-9 {
		t.Errorf("the radar has %v, want zoom 7 drawn eight times as large and in line with %v", radar, middle)
	}
	if fiji := names(viewsAt(t, -16.8, 179.99)); !slices.Contains(fiji, "7/0/70") || !slices.Contains(fiji, "7/127/70") {
		t.Errorf("Fiji has %v, want tiles on both sides of the date line", fiji)
	}
	if nowhere := viewsAt(t, 0, 0); nowhere != nil {
		t.Errorf("a house with no place has %v", nowhere)
	}
}

func TestHousesInOneTileAskForTheSameTiles(t *testing.T) {
	if west, east := names(viewsAt(t, 51.6, -0.34)), names(viewsAt(t, 51.41, -0.01)); !slices.Equal(west, east) {
		t.Errorf("%v differs from %v, and so tells a server more", west, east)
	}
}

func TestTheRadarIsReadEveryFiveMinutesAndOutlastsItsServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := &outside{}
		service := mapAt(51.5, -0.1, o)
		want := func(after time.Duration, asked int, stale bool) []int64 {
			t.Helper()
			time.Sleep(after)
			got, err := service.ListRadarFrames(t.Context(), nil)
			if err != nil || len(o.asked) != asked || got.GetStale() != stale || len(got.GetFrames()) != 6 {
				t.Fatalf("after %d readings got %v, %v; want %d readings, six frames and stale %v", len(o.asked), got, err, asked, stale)
			}
			return got.GetFrames()
		}
		want(0, 1, false)
		want(4*time.Minute, 1, false)
		frames := want(time.Minute, 2, false)
		if _, err := service.GetTile(t.Context(), &weatherv1.GetTileRequest{Frame: frames[0] - 1200, Zoom: 7, X: 63, Y: 42}); status.Code(err) != codes.NotFound {
			t.Errorf("a frame from over an hour ago gave %v, want NotFound", err)
		}
		o.err = status.Error(codes.Aborted, "the server can't be reached")
		want(31*time.Minute, 3, true)
		want(59*time.Second, 3, true)
	})
}
