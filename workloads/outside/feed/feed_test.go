package feed_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/outside/feed"
)

func event(title string) string {
	return "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:" + title + "\nDTSTART:20270305T090000Z\nEND:VEVENT\nEND:VCALENDAR\n"
}

func multistatus(responses ...string) string {
	return `<multistatus xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav">` + strings.Join(responses, "") + `</multistatus>`
}

func response(href, properties string) string {
	return "<response><href>" + href + "</href><propstat><prop>" + properties + "</prop></propstat></response>"
}

func collection(href, name, component string) string {
	return response(href, "<displayname>"+name+"</displayname><resourcetype><collection/><C:calendar/></resourcetype>"+
		`<C:supported-calendar-component-set><C:comp name="`+component+`"/></C:supported-calendar-component-set>`)
}

func entries(files ...string) string {
	for i, file := range files {
		files[i] = response("entry.ics", "<C:calendar-data><![CDATA["+file+"]]></C:calendar-data>")
	}
	return multistatus(files...)
}

const home = "https://p42-caldav.example.com:443/7/calendars/"

// provider stands in for the whole network, and keeps its calendars on a numbered host as iCloud does.
type provider struct {
	t       *testing.T
	service *feed.Service
	// pages has the answers by "METHOD URL". A number is a status.
	pages map[string]any
	calls []time.Time
}

func newProvider(t *testing.T) *provider {
	p := &provider{t: t, pages: map[string]any{
		"GET https://feeds.example.com/term.ics":                 event("Sports day"),
		"PROPFIND https://caldav.example.com/.well-known/caldav": multistatus(response("/", "<current-user-principal><href>/7/principal/</href></current-user-principal>")),
		"PROPFIND https://caldav.example.com/7/principal/":       multistatus(response("/7/principal/", "<C:calendar-home-set><href>"+home+"</href></C:calendar-home-set>")),
		"PROPFIND " + home: multistatus(response("/7/calendars/", "<resourcetype><collection/></resourcetype>"),
			collection("/7/calendars/home/", "Home", "VEVENT"), collection("/7/calendars/work/", "Sam’s work", "VEVENT"), collection("/7/calendars/tasks/", "Reminders", "VTODO")),
		"PROPFIND " + home + "work/": multistatus(collection("/7/calendars/work/", "Sam’s work", "VEVENT")),
		"REPORT " + home + "home/":   entries(event("Dentist"), event("Invitation")),
		"REPORT " + home + "work/":   entries(event("Invitation"), event("Review")),
	}}
	p.service = &feed.Service{SecretsDir: t.TempDir(), Transport: p}
	p.saveSecret("password", "right\r\n")
	return p
}

func (p *provider) saveSecret(name, content string) {
	if err := os.WriteFile(filepath.Join(p.service.SecretsDir, name), []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	p.calls = append(p.calls, time.Now())
	page := p.pages[r.Method+" "+r.URL.String()]
	if _, password, _ := r.BasicAuth(); r.Method != http.MethodGet && password != "right" {
		page = http.StatusUnauthorized
	}
	answer := httptest.NewRecorder()
	switch page := page.(type) {
	case string:
		fmt.Fprint(answer, page)
	case int:
		answer.WriteHeader(page)
	case time.Duration:
		<-r.Context().Done()
		return nil, r.Context().Err()
	default:
		answer.WriteHeader(http.StatusNotFound)
	}
	return answer.Result(), nil
}

// read gives the titles and the omissions, or else the error.
func (p *provider) read(request *outsidev1.ReadCalendarRequest) string {
	start := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	request.Start, request.End, request.TimeZone = timestamppb.New(start), timestamppb.New(start.AddDate(0, 1, 0)), "UTC"
	found, err := p.service.ReadCalendar(p.t.Context(), request)
	if err != nil {
		return status.Code(err).String() + ": " + status.Convert(err).Message()
	}
	var titles []string
	for _, o := range found.GetOccurrences() {
		titles = append(titles, o.GetTitle())
	}
	return strings.Join(append(titles, found.GetOmissions()...), ", ")
}

func (p *provider) want(request *outsidev1.ReadCalendarRequest, want string) {
	p.t.Helper()
	if got := p.read(request); got != want {
		p.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func account(address string, calendars ...string) *outsidev1.ReadCalendarRequest {
	return &outsidev1.ReadCalendarRequest{Source: &outsidev1.ReadCalendarRequest_Caldav{
		Caldav: &outsidev1.CalDav{Url: address, Username: "sam", PasswordSecret: "password", Calendars: calendars},
	}}
}

func published(address string) *outsidev1.ReadCalendarRequest {
	return &outsidev1.ReadCalendarRequest{Source: &outsidev1.ReadCalendarRequest_Ics{Ics: &outsidev1.Ics{Address: &outsidev1.Ics_Url{Url: address}}}}
}

func inSecret(ref string) *outsidev1.ReadCalendarRequest {
	return &outsidev1.ReadCalendarRequest{Source: &outsidev1.ReadCalendarRequest_Ics{Ics: &outsidev1.Ics{Address: &outsidev1.Ics_UrlSecret{UrlSecret: ref}}}}
}

const server = "https://caldav.example.com"

func TestAnAccountsCalendarsAreFoundAndChosen(t *testing.T) {
	p := newProvider(t)
	p.want(account(server), "Dentist, Invitation, Review")
	p.want(account(server, "sam's WORK"), "Invitation, Review")
	p.want(account(home+"work/"), "Invitation, Review")
	p.want(account(server, "Home", "Gym"), `Dentist, Invitation, the account has no calendar called "Gym"`)
	p.want(account(server, "Reminders"), `Aborted: the account has no calendar called "Reminders"; it has Home, Sam’s work`)
	p.want(account(server+"/mistyped/"), "Aborted: caldav.example.com does not serve CalDAV at that address")
}

func TestOneBadPartOfAnAccountCostsNoOther(t *testing.T) {
	p := newProvider(t)
	p.pages["REPORT "+home+"home/"] = entries("rubbish \x0b\xff", event("Dentist"))
	p.pages["REPORT "+home+"work/"] = http.StatusForbidden
	p.want(account(server), `Dentist, an entry of "Home" is left out, as it is not valid iCalendar, `+
		`the calendar "Sam’s work" is left out, as p42-caldav.example.com answered 403 Forbidden`)

	// A passing fault must not look like an empty calendar.
	p.pages["REPORT "+home+"work/"] = http.StatusServiceUnavailable
	p.want(account(server), "Aborted: p42-caldav.example.com answered 503 Service Unavailable")
}

func TestAHomeAtAnotherProviderIsNotSentThePassword(t *testing.T) {
	p := newProvider(t)
	p.pages["PROPFIND "+server+"/7/principal/"] = multistatus(response("/", "<C:calendar-home-set><href>https://example.org/</href></C:calendar-home-set>"))
	if got := p.read(account(server)); !strings.Contains(got, "points to https://example.org, and Nova will not send the password there") || len(p.calls) != 2 {
		t.Errorf("%d calls gave %q, want a refusal after 2", len(p.calls), got)
	}
}

func TestPublishedAddresses(t *testing.T) {
	p := newProvider(t)
	p.want(published("webcal://feeds.example.com/term.ics"), "Sports day")
	p.saveSecret("address", "\ufeffhttps://feeds.example.com/term.ics\r\n")
	p.want(inSecret("address"), "Sports day")
	p.want(inSecret("password"), "FailedPrecondition: its address must start with https://, webcal:// or http://")
	p.want(inSecret("../address"), `InvalidArgument: "../address" does not name a Secret`)
	p.want(inSecret("school/url"), "FailedPrecondition: the Secret school/url is missing; make it, or on one host save it as secrets/school/url in Nova's data directory")
	p.pages["GET https://feeds.example.com/page"] = "<html>"
	p.want(published("https://feeds.example.com/page"), "Aborted: what the address holds is not a calendar; use the one that ends in .ics or starts with webcal://")
}

func TestASilentServerIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(t)
		p.pages["GET https://feeds.example.com/term.ics"] = time.Hour
		p.want(published("https://feeds.example.com/term.ics"), "Aborted: feeds.example.com takes too long to answer")
	})
}

func TestAWrongPasswordIsTriedEverMoreRarelyAndARightOneAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProvider(t)
		p.saveSecret("password", "wrong")
		p.want(account(server), "Unauthenticated: caldav.example.com refused to let Nova in; "+
			"check the username and password, which at iCloud must be an app-specific one; Nova asks again at 00:15")
		for range 6 * 60 {
			time.Sleep(time.Minute)
			p.read(account(server))
		}
		var tried []string
		for _, at := range p.calls {
			tried = append(tried, at.UTC().Format("15:04"))
		}
		if want := []string{"00:00", "00:15", "00:45", "01:45", "03:45", "05:45"}; !slices.Equal(tried, want) {
			t.Errorf("tried at %v, want %v", tried, want)
		}
		p.saveSecret("password", "right")
		p.want(account(server), "Dentist, Invitation, Review")
	})
}

func TestAServerThatAsksForAPauseGetsOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const address, paused = "https://feeds.example.com/term.ics", "ResourceExhausted: feeds.example.com says that it is asked too often; Nova asks again at 00:15"
		p := newProvider(t)
		p.pages["GET "+address] = http.StatusTooManyRequests
		p.want(published(address), paused)
		p.pages["GET "+address] = event("Sports day")
		p.want(published(address), paused)
		time.Sleep(15 * time.Minute)
		p.want(published(address), "Sports day")
	})
}
