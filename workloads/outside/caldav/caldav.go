// Package caldav finds an account's calendars as RFC 6764 has it, and fetches their events. It
// makes its four requests itself: go-webdav keeps only the path of a calendar home, and iCloud's is
// on another host.
package caldav

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/workloads/outside/fetch"
)

const maxCalendars = 64

// Calendar is one of an account's.
type Calendar struct {
	Name    string
	address *url.URL
}

// Discover lists the calendars of events that the errand's login has, or the one that its address names.
func Discover(ctx context.Context, errand *fetch.Errand) ([]Calendar, error) {
	place, err := findPlace(ctx, errand)
	if err != nil {
		return nil, err
	}
	if place.holdsEvents() {
		return []Calendar{{place.name(), place.from}}, nil
	}
	principals, err := follow(ctx, errand, place, place.Principal[:1], "0", askHome)
	if err != nil {
		return nil, err
	}
	var calendars []Calendar
	for _, principal := range principals {
		members, err := follow(ctx, errand, principal, principal.Homes, "1", askCalendars)
		if err != nil {
			return nil, err
		}
		for _, member := range slices.DeleteFunc(members, func(r resource) bool { return !r.holdsEvents() }) {
			address, err := member.resolve(member.Href)
			if err != nil {
				return nil, err
			}
			calendars = append(calendars, Calendar{member.name(), address})
		}
	}
	if len(calendars) == 0 {
		return nil, fmt.Errorf("the account at %s has no calendar of events", errand.Start.Hostname())
	}
	return calendars, nil
}

// findPlace returns a calendar, or a resource that names the principal.
func findPlace(ctx context.Context, errand *fetch.Errand) (resource, error) {
	candidates := []*url.URL{errand.Start, errand.Start.ResolveReference(&url.URL{Path: "/.well-known/caldav"})}
	if strings.Trim(errand.Start.Path, "/") == "" {
		slices.Reverse(candidates)
	} else {
		// A mistyped calendar's address must not bring in all of the account's.
		candidates = append(candidates[:1], errand.Start.JoinPath(".well-known/caldav"))
	}
	failure := fmt.Errorf("%s does not serve CalDAV at that address", errand.Start.Hostname())
	for _, candidate := range candidates {
		found, err := ask(ctx, errand, "PROPFIND", candidate, "0", askPlace)
		refusal, answered := errors.AsType[*fetch.StatusError](err)
		switch {
		case err == nil && len(found) > 0 && (found[0].holdsEvents() || len(found[0].Principal) > 0):
			return found[0], nil
		case err == nil, errors.Is(err, errNotDAV):
		case !answered, refusal.Code == http.StatusUnauthorized, refusal.Code == http.StatusTooManyRequests:
			// Asking again with a wrong password only brings a lockout nearer.
			return resource{}, err
		case refusal.Code == http.StatusForbidden, refusal.Code >= http.StatusBadGateway, refusal.Code == http.StatusInternalServerError:
			failure = err
		}
	}
	return resource{}, failure
}

func follow(ctx context.Context, errand *fetch.Errand, from resource, hrefs []string, depth, question string) (all []resource, err error) {
	for _, href := range hrefs {
		address, err := from.resolve(href)
		if err != nil {
			return nil, err
		}
		found, err := ask(ctx, errand, "PROPFIND", address, depth, question)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Choose picks calendars by name, in any letter case, or all of them when no name is given. It fails
// only when no name matches, and otherwise returns those that do not.
func Choose(calendars []Calendar, names []string) (chosen []Calendar, missing []string, err error) {
	// A phone's keyboard curls the apostrophe in "Sam's".
	same := func(a, b string) bool {
		plain := strings.NewReplacer("’", "'").Replace
		return strings.EqualFold(plain(strings.TrimSpace(a)), plain(strings.TrimSpace(b)))
	}
	var all []string
	for _, calendar := range calendars {
		all = append(all, calendar.Name)
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return same(name, calendar.Name) }) {
			chosen = append(chosen, calendar)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(other string) bool { return same(name, other) }) {
			missing = append(missing, name)
		}
	}
	switch {
	case len(chosen) == 0:
		return nil, nil, fmt.Errorf("the account has no calendar called %q; it has %.300s", missing[0], strings.Join(all, ", "))
	case len(chosen) > maxCalendars:
		return nil, nil, fmt.Errorf("the account has more than %d calendars; name those to read", maxCalendars)
	}
	return chosen, missing, nil
}

// Files returns the iCalendar file of each event that may touch a span.
func (c Calendar) Files(ctx context.Context, errand *fetch.Errand, start, end time.Time) ([]string, error) {
	// The server reads dates, and times without a zone, in a zone of its own.
	const layout, slack = "20060102T150405Z", 24 * time.Hour
	found, err := ask(ctx, errand, "REPORT", c.address, "1", fmt.Sprintf(askEvents, start.Add(-slack).UTC().Format(layout), end.Add(slack).UTC().Format(layout)))
	var files []string
	for _, r := range found {
		if file := strings.TrimSpace(strings.Join(r.Data, "")); file != "" {
			files = append(files, file)
		}
	}
	return files, err
}
