// Package feed reads calendars from CalDAV servers and ICS addresses.
package feed

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/icalendar"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/outside/caldav"
	"nova.home.arpa/nova/workloads/outside/fetch"
)

const readTimeout = time.Minute

// Callers lists who may call the service.
var Callers = rpc.Callers{outsidev1.FeedService_ReadCalendar_FullMethodName: {pki.Home}}

// Service implements FeedService.
type Service struct {
	outsidev1.UnimplementedFeedServiceServer
	SecretsDir string
	// Transport takes the place of the network when it is set.
	Transport http.RoundTripper

	pauses pauses
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterFeedServiceServer(server, s) }

// ReadCalendar implements FeedService.
func (s *Service) ReadCalendar(ctx context.Context, request *outsidev1.ReadCalendarRequest) (*outsidev1.ReadCalendarResponse, error) {
	location, err := time.LoadLocation(request.GetTimeZone())
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	agenda := &icalendar.Agenda{Span: icalendar.Span{Start: request.GetStart().AsTime(), End: request.GetEnd().AsTime(), Location: location}}
	if account := request.GetCaldav(); account != nil {
		err = s.readAccount(ctx, account, agenda)
	} else {
		err = s.readFile(ctx, request.GetIcs(), agenda)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("it takes more than a minute to read")
	}
	if _, coded := status.FromError(err); !coded {
		err = status.Error(codes.Aborted, err.Error())
	}
	if err != nil {
		return nil, err
	}
	occurrences, omissions := agenda.Result()
	response := &outsidev1.ReadCalendarResponse{Omissions: omissions}
	for _, o := range occurrences {
		response.Occurrences = append(response.Occurrences, &outsidev1.Occurrence{
			Title: o.Title, Location: o.Location, Start: timestamppb.New(o.Start), End: timestamppb.New(o.End), AllDay: o.AllDay,
		})
	}
	return response, nil
}

func (s *Service) readFile(ctx context.Context, ics *outsidev1.Ics, agenda *icalendar.Agenda) (err error) {
	address := ics.GetUrl()
	if ref := ics.GetUrlSecret(); ref != "" {
		if address, err = secrets.Resolve(s.SecretsDir, ref); err != nil {
			return err
		}
	}
	errand, err := s.errand(address)
	if err != nil {
		return err
	}
	defer errand.Close()
	return s.pauses.try(errand, agenda.Span.Location, func() error {
		file, _, err := errand.Do(ctx, http.MethodGet, errand.Start, http.Header{"Accept": {"text/calendar, */*;q=0.5"}}, "")
		if err != nil {
			return asRefusal(err, "the address may have been withdrawn, or is not a published one")
		}
		return agenda.Add(ctx, file)
	})
}

func (s *Service) readAccount(ctx context.Context, account *outsidev1.CalDav, agenda *icalendar.Agenda) error {
	password, err := secrets.Resolve(s.SecretsDir, account.GetPasswordSecret())
	if err != nil {
		return err
	}
	errand, err := s.errand(account.GetUrl())
	if err != nil {
		return err
	}
	defer errand.Close()
	errand.Login = url.UserPassword(account.GetUsername(), password)
	return s.pauses.try(errand, agenda.Span.Location, func() error { return readCalendars(ctx, errand, account.GetCalendars(), agenda) })
}

func readCalendars(ctx context.Context, errand *fetch.Errand, names []string, agenda *icalendar.Agenda) error {
	const advice = "check the username and password, which at iCloud must be an app-specific one"
	calendars, err := caldav.Discover(ctx, errand)
	if err != nil {
		return asRefusal(err, advice)
	}
	chosen, missing, err := caldav.Choose(calendars, names)
	if err != nil {
		return err
	}
	for _, name := range missing {
		agenda.Omit(fmt.Sprintf("the account has no calendar called %q", name))
	}
	for _, calendar := range chosen {
		files, err := calendar.Files(ctx, errand, agenda.Span.Start, agenda.Span.End)
		// A share that was withdrawn can stay listed, and must not cost the account's other calendars.
		if refusal, refused := errors.AsType[*fetch.StatusError](err); refused && len(chosen) > 1 &&
			(refusal.Code == http.StatusForbidden || refusal.Code == http.StatusNotFound) {
			agenda.Omit(fmt.Sprintf("the calendar %.60q is left out, as %v", calendar.Name, err))
		} else if err != nil {
			return asRefusal(err, advice)
		}
		for _, file := range files {
			if err := agenda.Add(ctx, []byte(file)); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				agenda.Omit(fmt.Sprintf("an entry of %.60q is left out, as it is not valid iCalendar", calendar.Name))
			}
		}
	}
	return nil
}

func (s *Service) errand(address string) (*fetch.Errand, error) {
	start, err := url.Parse(address)
	if err == nil && (start.Scheme == "webcal" || start.Scheme == "webcals") {
		start.Scheme = "https"
	}
	if err != nil || start.Scheme != "https" && start.Scheme != "http" || start.Host == "" {
		return nil, status.Error(codes.FailedPrecondition, "its address must start with https://, webcal:// or http://")
	}
	errand := &fetch.Errand{Start: start, Login: start.User, Transport: s.Transport}
	start.User = nil
	return errand, nil
}

// asRefusal marks the answers after which a server is left alone.
func asRefusal(err error, advice string) error {
	if refusal, refused := errors.AsType[*fetch.StatusError](err); refused {
		switch refusal.Code {
		case http.StatusUnauthorized, http.StatusForbidden:
			return status.Errorf(codes.Unauthenticated, "%s refused to let Nova in; %s", refusal.Host, advice)
		case http.StatusTooManyRequests:
			return status.Errorf(codes.ResourceExhausted, "%s says that it is asked too often", refusal.Host)
		}
	}
	return err
}
