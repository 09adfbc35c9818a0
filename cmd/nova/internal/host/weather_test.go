package host_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

// await asks until a changed manifest shows in the answer.
func (v *visitor) await(route, words string, present bool) {
	v.t.Helper()
	for strings.Contains(v.want(route, "", http.StatusOK, "").body, words) != present {
		time.Sleep(20 * time.Millisecond)
	}
}

func TestOnlyTilesAroundTheHouseAreFetchedAndOnlyAfterAnOptIn(t *testing.T) {
	var fetched atomic.Int32
	frame := time.Now().Unix()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fetched.Add(1)
		if r.URL.Path == "/index.json" {
			fmt.Fprintf(w, `{"host":"http://%s","radar":{"past":[{"time":%d,"path":"/v2/radar/a1"}]}}`, r.Host, frame)
			return
		}
		_, _ = io.WriteString(w, "\x89PNG\r\n\x1a\n"+r.URL.Path)
	}))
	defer server.Close()
	settings := func(optIn string) string {
		return fmt.Sprintf(`{weather: {%s mapURL: "%s/{z}/{x}/{y}.png?key=secret", radarURL: "%[2]s/index.json"}}`, optIn, server.URL)
	}
	h := start(t, host.Options{}, [3]string{"Household", "home", settings("")})
	guest := h.person("guest")
	wantFetched := func(want int32) {
		t.Helper()
		if got := fetched.Load(); got != want {
			t.Errorf("the server has had %d requests, want %d", got, want)
		}
	}
	mapTile, radarTile := "GET weather/tile?zoom=10&x=512&y=340", fmt.Sprintf("GET weather/tile?zoom=7&x=64&y=42&frame=%d", frame)

	guest.want("GET weather", "", http.StatusOK, "daysAhead")
	guest.want("GET weather/map", "", http.StatusOK, "{}")
	guest.want("GET weather/radar", "", http.StatusBadRequest, "leaves the house")
	guest.want(mapTile, "", http.StatusNotFound, "")
	guest.want(radarTile, "", http.StatusNotFound, "")
	wantFetched(0)

	h.declare("Household", "home", settings("map: true,"))
	guest.await("GET weather/map", "views", true)
	for range 2 {
		if got := guest.want(mapTile, "", http.StatusOK, "/10/512/340.png").header.Get("Content-Type"); got != "image/png" {
			t.Errorf("a tile came as %q", got)
		}
	}
	guest.want(radarTile, "", http.StatusNotFound, "")
	guest.want("GET weather/tile?zoom=10&x=514&y=340", "", http.StatusNotFound, "around the house")
	guest.want("GET weather/tile?zoom=11&x=1024&y=681", "", http.StatusNotFound, "around the house")
	guest.want("GET weather/tile?zoom=ten", "", http.StatusBadRequest, "whole numbers")
	wantFetched(1)

	h.declare("Household", "home", settings("radar: true,"))
	guest.await("GET weather/map", `"radar"`, true)
	guest.want(radarTile, "", http.StatusOK, "/v2/radar/a1/256/7/64/42/")
	guest.want(radarTile+"0", "", http.StatusNotFound, "no picture from that time")
	guest.want(mapTile, "", http.StatusNotFound, "")
	wantFetched(3)
}
