package host_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"nova.home.arpa/nova/cmd/nova/internal/host"
)

// pages reads a whole list, two items at a time.
func (v *visitor) pages(route, list string) (items []string) {
	v.t.Helper()
	for token, first := "", true; first || token != ""; first = false {
		got := v.want("GET "+route+"pageSize=2&pageToken="+token, "", http.StatusOK, "")
		for _, item := range gjson.Get(got.body, list+"|@ugly").Array() {
			items = append(items, item.Raw)
		}
		token = got.field("nextPageToken")
	}
	return items
}

// logged waits for so many events of some types.
func (v *visitor) logged(types string, count int) gjson.Result {
	for {
		if events := gjson.Get(v.want("GET event-log?types="+types, "", http.StatusOK, "").body, "events"); len(events.Array()) >= count || v.t.Failed() {
			return events
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestAScriptsViewOfTheHousehold(t *testing.T) {
	h := start(t, host.Options{}, [3]string{"Device", "door", "{entity: lock.front_door, spoken: true}"})
	owner := h.person("owner")

	t.Run("an approval's story is in the log, without its words", func(t *testing.T) {
		for _, answer := range []string{"decline", "approve"} {
			h.person("child").want("POST say", `{"text":"unlock the front door please"}`, http.StatusOK, "VERDICT_NEEDS_APPROVAL")
			id := gjson.Get(owner.want("GET approvals", "", http.StatusOK, "").body, "approvals.0.id").String()
			owner.want("POST approvals/"+answer, `{"id":"`+id+`"}`, http.StatusOK, "")
		}
		events := owner.logged("approval.*&types=action.finished", 7)
		got := strings.NewReplacer(`"`, "", "approval.", "", "action.", "").Replace(events.Get("#.type|@ugly").Raw)
		if want := "[requested,finished,declined,requested,finished,approved,finished]"; got != want || strings.Contains(events.Raw, "please") {
			t.Errorf("got %s, want %s and no words: %s", got, want, events)
		}
		if last := events.Get("6.data.action"); last.Get("principal").String() != "child" || last.Get("outcomes.0.approvedBy").String() != "owner" {
			t.Errorf("got %s, want the child's request with the owner's tap", last)
		}
	})

	t.Run("pages add up to the whole list", func(t *testing.T) {
		for i := range 3 {
			owner.want("POST reminders", fmt.Sprintf(`{"requestId":"r%d","text":"bins %d","start":"2040-01-01T09:00"}`, i, i), http.StatusOK, "")
		}
		for route, list := range map[string]string{"activity?": "entries.#.id", "reminders?": "reminders.#.id", "event-log?types=approval.*&": "events.#.id"} {
			var whole []string
			for _, item := range gjson.Get(owner.want("GET "+route, "", http.StatusOK, "").body, list).Array() {
				whole = append(whole, item.Raw)
			}
			paged := owner.pages(route, list)
			if slices.Sort(whole); len(whole) < 3 || !slices.Equal(slices.Sorted(slices.Values(paged)), whole) {
				t.Errorf("%s gave %v in pages, and %v at once", route, paged, whole)
			}
		}
		first := owner.want("GET resources?pageSize=2", "", http.StatusOK, "nextPageToken")
		second, all := owner.want("GET resources?pageSize=2&pageToken="+first.field("nextPageToken"), "", http.StatusOK, ""), owner.want("GET resources", "", http.StatusOK, "")
		if got, want := gjson.Get(second.body, "resources.0.name").String(), gjson.Get(all.body, "resources.2.name").String(); got != want || got == "" {
			t.Errorf("the second page of resources starts with %q, want %q", got, want)
		}
		for _, route := range []string{"activity", "reminders", "event-log", "resources", "routines/runs", "calendar/events"} {
			owner.want("GET "+route+"?pageToken=2", "", http.StatusBadRequest, "BAD_PAGE_TOKEN")
		}
	})

	t.Run("nobody makes a webhook through Nova", func(*testing.T) {
		manifest := "apiVersion: nova.home.arpa/v1\nkind: Webhook\nmetadata: {name: out}\nspec: {url: 'http://127.0.0.1:1', signingSecretRef: {name: a, key: b}, events: [alert.raised]}"
		owner.want("POST import", `{"content":"`+base64.StdEncoding.EncodeToString([]byte(manifest))+`"}`, http.StatusOK, "cannot be changed through Nova")
		h.person("child").want("GET event-log", "", http.StatusForbidden, "RIGHT_MISSING")
	})
}
