package lookup

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	lookupv1 "nova.home.arpa/nova/api/proto/nova/lookup/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
)

type searches []*outsidev1.SearchRequest

func (s *searches) Search(_ context.Context, request *outsidev1.SearchRequest, _ ...grpc.CallOption) (*outsidev1.SearchResponse, error) {
	*s = append(*s, request)
	return &outsidev1.SearchResponse{}, nil
}

func service(lookup *v1.LookupSettings) (*Service, *searches) {
	made := &searches{}
	s := &Service{Compiled: &latest.Value[*config.Compiled]{}, House: &latest.Value[*house.House]{}, Search: made}
	spec := &config.Spec{People: []v1.Person{
		{ObjectMeta: metav1.ObjectMeta{Name: "sam"}, Spec: v1.PersonSpec{Role: v1.RoleAdult, DisplayName: "Samira Okafor"}},
		{ObjectMeta: metav1.ObjectMeta{Name: "kid"}, Spec: v1.PersonSpec{Role: v1.RoleChild, DisplayName: "Zoë"}},
		{ObjectMeta: metav1.ObjectMeta{Name: "lodger"}, Spec: v1.PersonSpec{Role: v1.RoleAdult, Until: &metav1.Time{Time: time.Unix(0, 0)}}},
	}}
	spec.Household.Spec.Outside = &v1.OutsideSettings{Search: &v1.SearchSettings{URL: "http://search.invalid"}, Lookup: lookup}
	s.Compiled.Set(&config.Compiled{Spec: spec})
	s.House.Set(house.New([]*housev1.Zone{{Id: "kitchen", Name: "Kitchen"}}, []*housev1.Device{
		{Id: "lock.front", Name: "Front Door", Spoken: true}, {Id: "person.robin", Name: "Robin", Kind: house.KindPerson},
	}, nil))
	return s, made
}

func refusal(t *testing.T, s *Service, asker, question string) string {
	response, err := s.LookUp(t.Context(), &lookupv1.LookUpRequest{Asker: asker, Question: question})
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(response.GetRefusal().String(), "REFUSAL_")
}

func TestNothingAboutTheHouseOrItsPeopleLeaves(t *testing.T) {
	s, made := service(&v1.LookupSettings{PerHour: 100})
	for _, question := range []string{
		"where is my passport", "when is Zoe's recital", "is Okafor at work", "what's Robin doing", "who unlocked the front door", "who was in the kitchen",
		"what is the wifi password", "where did I leave the remote", "how old is he", "whose number is 555-0199", "who is sam@example.com", "is anyone at home",
		"can you tell me what our rent is", "when does mum land", "why " + strings.Repeat("oh why ", 60),
	} {
		if got := refusal(t, s, "sam", question); got != "PRIVATE" || len(*made) > 0 {
			t.Fatalf("%q: got %s and %d searches", question, got, len(*made))
		}
	}
	for _, question := range []string{
		"how tall is the Eiffel Tower", "can you tell me who won the 1966 World Cup", "how long do I boil an egg", "who hosts Hell's Kitchen", "who is the president of the US",
		"what is a samosa", "do you know when the 2024 Olympics began",
	} {
		if got := refusal(t, s, "sam", question); got != "UNSPECIFIED" || (*made)[len(*made)-1].GetQuery() != question {
			t.Errorf("%q: got %s", question, got)
		}
	}
}

func TestWhoMayAskHowOftenAndHowSafely(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const question = "what is a quasar"
		if s, made := service(nil); refusal(t, s, "sam", question) != "OFF" || len(*made) > 0 {
			t.Error("it searched without being turned on")
		}
		s, made := service(&v1.LookupSettings{Askers: v1.AskersHousehold, PerHour: 2})
		var got []string
		for _, asker := range []string{"", "lodger", "kid", "sam", "owner"} {
			got = append(got, refusal(t, s, asker, question))
		}
		time.Sleep(time.Hour)
		if got := strings.Join(append(got, refusal(t, s, "owner", question)), " "); got != "ASKER ASKER UNSPECIFIED UNSPECIFIED TOO_MANY UNSPECIFIED" {
			t.Errorf("got %s", got)
		}
		if len(*made) != 3 || !(*made)[0].GetStrict() || (*made)[1].GetStrict() {
			t.Errorf("got %v, want three, with only the child's strict", *made)
		}
	})
}
