package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	monitorv1 "nova.home.arpa/nova/api/proto/nova/monitor/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	usualEvery   = time.Hour
	fetchTimeout = 45 * time.Second
	// firstRetry doubles up to the Monitor's own pace. retrySoon is for trouble within the house.
	firstRetry, retrySoon = 5 * time.Minute, 20 * time.Second
)

var (
	errOutsideAway = errors.New("outside, the workload that fetches it, is not answering")
	errNoSearch    = errors.New("a query needs a SearXNG; set spec.outside.search.url in the Household")
)

// watch is one Monitor, with its settings as they were when it started.
type watch struct {
	*Service
	name    string
	spec    v1.MonitorSpec
	outside *v1.OutsideSettings
	health  latest.Value[health]
	asked   chan chan<- *monitorv1.CheckMonitorResponse
	ended   chan struct{}
	// stop waits for it to end.
	stop func()
}

type health struct {
	read, changed time.Time
	problem       string
}

func (s *Service) start(ctx context.Context, name string, spec v1.MonitorSpec, outside *v1.OutsideSettings) *watch {
	ctx, cancel := context.WithCancel(ctx)
	w := &watch{Service: s, name: name, spec: spec, outside: outside, asked: make(chan chan<- *monitorv1.CheckMonitorResponse), ended: make(chan struct{})}
	w.stop = func() {
		cancel()
		<-w.ended
	}
	go func() {
		defer close(w.ended)
		w.run(ctx)
	}()
	return w
}

// run keeps to the schedule across a restart.
func (w *watch) run(ctx context.Context) {
	every, retry := w.spec.Every.Or(usualEvery), firstRetry
	last, _ := w.last(ctx) // The check at once that follows an error reports it.
	w.health.Set(health{read: last.At, changed: last.Changed})
	wait := min(time.Until(last.At.Add(every)), every)
	for {
		var asker chan<- *monitorv1.CheckMonitorResponse
		select {
		case <-ctx.Done():
			return
		case asker = <-w.asked:
		case <-time.After(wait):
		}
		response, err := w.check(ctx)
		switch h := w.health.Now(); {
		case err == nil:
			wait, retry = every, firstRetry
		case ctx.Err() != nil:
			response = &monitorv1.CheckMonitorResponse{Problem: "the reading was interrupted; try again"}
		default:
			if wait = retrySoon; !errors.Is(err, errOutsideAway) {
				wait, retry = min(retry, every), min(2*retry, every)
				if h.problem == "" {
					slog.Warn("a monitor cannot be read", "monitor", w.name, "problem", err)
				}
			}
			h.problem, response = err.Error(), &monitorv1.CheckMonitorResponse{Problem: err.Error()}
			w.health.Set(h)
		}
		if asker != nil {
			asker <- response
		}
	}
}

// check tells of a change before it stores the reading, so that a crash between the two loses nothing.
func (w *watch) check(ctx context.Context) (*monitorv1.CheckMonitorResponse, error) {
	items, err := w.fetch(ctx)
	observation := Observation{Monitor: w.name, Title: w.spec.DisplayName, At: time.Now(), Worked: err == nil, To: w.audience()}
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, errOutsideAway) && !errors.Is(err, errNoSearch) {
			err = errors.Join(err, w.deps.Observe(ctx, observation))
		}
		return nil, err
	}
	last, err := w.last(ctx)
	if err != nil {
		return nil, fmt.Errorf("load its last reading: %w", err)
	}
	items = containing(items, w.spec.Containing)
	compare := compareEntries
	if w.spec.Page != nil {
		compare = comparePage
	}
	next, summary, fact := compare(last, items)
	next.Source, next.Person, next.At, next.Changed = sourceOf(w.spec), w.spec.Person, observation.At, last.Changed
	// What changed since a backup was taken has been told already.
	first := last.At.IsZero() || last.At.Before(w.deps.Restored)
	if summary != "" && !first {
		next.Changed = next.At
		observation.Summary, observation.Key = summary, fmt.Sprintf("monitor/%s/%d/%s", w.name, last.At.UnixMilli(), digest(summary))
	}
	if fact != "" && (first || summary != "") {
		if err := w.deps.Record(ctx, Fact{Monitor: w.name, Subject: w.subject(), Value: fact, Person: w.spec.Person}); err != nil {
			return nil, fmt.Errorf("keep what it says: %w", err)
		}
	}
	if err := w.deps.Observe(ctx, observation); err != nil {
		return nil, fmt.Errorf("tell of its change: %w", err)
	}
	if err := save(ctx, w.db, w.name, next); err != nil {
		return nil, fmt.Errorf("store its reading: %w", err)
	}
	w.health.Set(health{read: next.At, changed: next.Changed})
	response := &monitorv1.CheckMonitorResponse{Change: observation.Summary}
	for _, item := range items {
		response.Findings = append(response.Findings, &monitorv1.Finding{Text: item.GetText(), Link: item.GetLink()})
	}
	return response, nil
}

func (w *watch) subject() string {
	if w.spec.Page != nil {
		return w.spec.DisplayName
	}
	return "the latest from " + w.spec.DisplayName
}

func (w *watch) audience() message.To {
	switch {
	case len(w.spec.Tell) > 0:
		return message.To{People: w.spec.Tell}
	case w.spec.Person != "":
		return message.To{People: []string{w.spec.Person}}
	}
	return message.To{Owners: true}
}

func (w *watch) fetch(ctx context.Context) (items []*outsidev1.SourceItem, err error) {
	search := w.outside.SearchServer()
	switch {
	case w.spec.Query != nil && search == nil:
		return nil, errNoSearch
	case w.deps.Sources == nil:
		return nil, errOutsideAway
	}
	select {
	case w.slots <- struct{}{}:
		defer func() { <-w.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if w.spec.Query != nil {
		var found *outsidev1.SearchResponse
		found, err = w.deps.Search.Search(ctx, &outsidev1.SearchRequest{Url: search.URL, Query: w.spec.Query.Text, Language: search.Language, AllowedAddresses: w.outside.Allowed()})
		for _, result := range found.GetResults() {
			text := cmp.Or(result.GetTitle(), result.GetText())
			items = append(items, &outsidev1.SourceItem{Id: digest(cmp.Or(result.GetUrl(), text)), Text: text, Detail: result.GetText(), Link: result.GetUrl()})
		}
	} else {
		request := &outsidev1.ReadSourceRequest{Url: w.spec.URL(), AllowedAddresses: w.outside.Allowed()}
		if w.spec.Page != nil {
			request.Selector = w.spec.Page.Selector
		}
		var read *outsidev1.ReadSourceResponse
		read, err = w.deps.Sources.ReadSource(ctx, request)
		items = read.GetItems()
	}
	switch refusal := status.Convert(err); refusal.Code() {
	case codes.OK:
		return items, nil
	case codes.Aborted:
		return nil, errors.New(refusal.Message())
	default:
		return nil, errOutsideAway
	}
}

func containing(items []*outsidev1.SourceItem, phrases []string) []*outsidev1.SourceItem {
	return slices.DeleteFunc(items, func(item *outsidev1.SourceItem) bool {
		text := strings.ToLower(item.GetText() + " " + item.GetDetail())
		return len(phrases) > 0 && !slices.ContainsFunc(phrases, func(phrase string) bool {
			return strings.Contains(text, strings.ToLower(strings.Join(strings.Fields(phrase), " ")))
		})
	})
}
