package page_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	activityv1 "nova.home.arpa/nova/api/proto/nova/activity/v1"
	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/problem"
)

func itself(key page.Key) page.Key { return key }

func TestWhatStaysComesOnceWhateverElseChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfDistinct(rapid.Custom(func(t *rapid.T) page.Key {
			return page.Key{Number: rapid.Int64Range(-2, 2).Draw(t, "number"), Name: rapid.StringN(0, 3, -1).Draw(t, "name")}
		}), itself)
		staying := keys.Draw(t, "staying")
		request := &activityv1.ListActivityRequest{}
		var got []page.Key
		for round := 0; round == 0 || request.GetPageToken() != ""; round++ {
			request.PageSize = rapid.Uint32Range(1, 9).Draw(t, "size")
			passing := slices.DeleteFunc(keys.Draw(t, "passing"), func(key page.Key) bool { return round > 5 || slices.Contains(staying, key) })
			items, next, err := page.Of(request, page.Usual, slices.Concat(passing, staying), itself)
			if err != nil || len(items) > int(request.GetPageSize()) {
				t.Fatalf("got %d items (%v), want at most %d", len(items), err, request.GetPageSize())
			}
			got, request.PageToken = append(got, items...), next
		}
		got = slices.DeleteFunc(got, func(key page.Key) bool { return !slices.Contains(staying, key) })
		if want := slices.SortedFunc(slices.Values(staying), page.Key.Compare); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestATokenServesOnlyItsOwnListAndFilters(t *testing.T) {
	token := page.Token(&activityv1.ListActivityRequest{}, page.Key{Number: 7, Name: "a"})
	for name, request := range map[string]page.Request{
		"cut short":      &activityv1.ListActivityRequest{PageToken: token[:len(token)-2]},
		"made up":        &activityv1.ListActivityRequest{PageToken: "2"},
		"another filter": &activityv1.ListActivityRequest{PageToken: token, Device: "lamp"},
		"another list":   &energyv1.ListBillsRequest{PageToken: token},
	} {
		if _, err := page.After(request); problem.Of(err) != problem.BadPageToken {
			t.Errorf("a token that is %s gave %v", name, err)
		}
	}
}

func TestSizeHasAUsualValueAndALimit(t *testing.T) {
	for asked, want := range map[uint32]int{0: page.Usual, 7: 7, 1 << 31: page.Most} {
		if got := page.Size(&activityv1.ListActivityRequest{PageSize: asked}, page.Usual); got != want {
			t.Errorf("asking for %d gave %d, want %d", asked, got, want)
		}
	}
}
