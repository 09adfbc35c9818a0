package caldav

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"nova.home.arpa/nova/workloads/outside/fetch"
)

const (
	namespaces = ` xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"`

	askPlace     = `<d:propfind` + namespaces + `><d:prop><d:current-user-principal/><d:resourcetype/><d:displayname/></d:prop></d:propfind>`
	askHome      = `<d:propfind` + namespaces + `><d:prop><c:calendar-home-set/></d:prop></d:propfind>`
	askCalendars = `<d:propfind` + namespaces + `><d:prop><d:resourcetype/><d:displayname/><c:supported-calendar-component-set/></d:prop></d:propfind>`
	// Servers expand series unevenly or not at all, so they are asked for whole.
	askEvents = `<c:calendar-query` + namespaces + `><d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter>` +
		`<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range start="%s" end="%s"/></c:comp-filter></c:comp-filter>` +
		`</c:filter></c:calendar-query>`
)

var errNotDAV = errors.New("its answer is not CalDAV")

// resource is one response of a multistatus. A property that the server lacks comes back empty, so
// the statuses need no reading.
type resource struct {
	Href       string      `xml:"href"`
	Name       []string    `xml:"propstat>prop>displayname"`
	Calendar   []struct{}  `xml:"propstat>prop>resourcetype>calendar"`
	Principal  []string    `xml:"propstat>prop>current-user-principal>href"`
	Homes      []string    `xml:"propstat>prop>calendar-home-set>href"`
	Components []component `xml:"propstat>prop>supported-calendar-component-set>comp"`
	Data       []string    `xml:"propstat>prop>calendar-data"`

	// from is the address that answered, against which hrefs resolve.
	from *url.URL
}

type component struct {
	Name string `xml:"name,attr"`
}

// holdsEvents is false for a list of reminders.
func (r resource) holdsEvents() bool {
	return len(r.Calendar) > 0 && (len(r.Components) == 0 || slices.Contains(r.Components, component{"VEVENT"}))
}

func (r resource) name() string { return strings.TrimSpace(strings.Join(r.Name, "")) }

func (r resource) resolve(href string) (*url.URL, error) {
	address, err := r.from.Parse(strings.TrimSpace(href))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.from.Hostname(), errNotDAV)
	}
	return address, nil
}

func ask(ctx context.Context, errand *fetch.Errand, method string, address *url.URL, depth, question string) ([]resource, error) {
	header := http.Header{"Depth": {depth}, "Content-Type": {"application/xml; charset=utf-8"}}
	body, from, err := errand.Do(ctx, method, address, header, xml.Header+question)
	if err != nil {
		return nil, err
	}
	var answer struct {
		XMLName   xml.Name   `xml:"multistatus"`
		Resources []resource `xml:"response"`
	}
	if xml.Unmarshal([]byte(strings.Map(legal, string(body))), &answer) != nil {
		return nil, fmt.Errorf("%s: %w", from.Hostname(), errNotDAV)
	}
	for i := range answer.Resources {
		answer.Resources[i].from = from
	}
	return answer.Resources, nil
}

// legal replaces what XML forbids. Servers pass it on from one event's notes, which would cost all the others.
func legal(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
		return ' '
	}
	return r
}
