package dialogue

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// unknown is the error of a question that home has no answer to. It is the sentence that says so.
type unknown string

func (u unknown) Error() string { return string(u) }

// answerReport says what one of home's services knows.
func (e *errand) answerReport(ctx context.Context, report *plan.Report) {
	e.next.Memory = parse.Memory{Report: report}
	sentences, err := e.consulted, error(nil)
	if sentences == nil {
		sentences, err = e.consult(ctx, report)
	}
	missing, isUnknown := errors.AsType[unknown](err)
	switch code := status.Code(err); {
	case err == nil:
		e.tell(sentences...)
	case isUnknown:
		e.unknown = report.Tentative
		e.tell(string(missing))
	case code == codes.InvalidArgument, code == codes.OutOfRange, code == codes.NotFound, code == codes.FailedPrecondition:
		e.tell(e.write.Say("report.refused", status.Convert(err).Message()))
	case code != codes.Canceled:
		slog.Warn("home did not answer", "turn", e.utterance.TurnID, "code", code)
		e.fails("report.down")
	}
}

// consult only reads.
func (e *errand) consult(ctx context.Context, report *plan.Report) ([]string, error) {
	switch report.Topic {
	case plan.Reminders, plan.Due, plan.NextReminder:
		return e.reportReminders(ctx, report)
	case plan.Events, plan.NextEvent, plan.Event:
		return e.reportEvents(ctx, report)
	case plan.Runs, plan.Routines, plan.RunLeft, plan.NextRun:
		return e.reportRoutines(ctx, report)
	case plan.Thermostats:
		return e.reportThermostats(ctx, report)
	case plan.Forecast, plan.High, plan.Low:
		return e.reportWeather(ctx, report)
	case plan.Cameras:
		return e.reportCameras(ctx, report)
	case plan.Internet, plan.Hosts, plan.Health:
		return e.reportHealth(ctx, report)
	}
	return e.reportEnergy(ctx, report)
}

var historySpans = map[plan.Period]energyv1.Span{
	plan.Day: energyv1.Span_SPAN_DAY, plan.Week: energyv1.Span_SPAN_WEEK, plan.Month: energyv1.Span_SPAN_MONTH,
	plan.Year: energyv1.Span_SPAN_YEAR, plan.Billing: energyv1.Span_SPAN_PERIOD,
}

func (e *errand) reportEnergy(ctx context.Context, report *plan.Report) ([]string, error) {
	summary, err := e.energy.GetSummary(ctx, &energyv1.GetSummaryRequest{})
	switch {
	case err != nil:
		return nil, err
	case !summary.GetSetUp() && (report.Topic != plan.Price || summary.GetPrice() == nil):
		return nil, unknown(e.write.Say("energy.unset"))
	case report.Topic != plan.Used:
		return e.write.Energy(report.Topic, summary), nil
	}
	span := report.Span
	if span.IsZero() {
		span = plan.Span{Period: plan.Day, From: e.utterance.Now}
	}
	// History has whole days, and not parts of them.
	span.Part = ""
	request := &energyv1.GetHistoryRequest{Span: historySpans[span.Period], Offset: int32(span.Shift)}
	switch {
	case request.GetSpan() == energyv1.Span_SPAN_UNSPECIFIED || span.Shift > 0:
		return nil, unknown(e.write.Say("energy.spans"))
	case span.Period == plan.Day:
		request.Date, request.Offset = span.From.Format(time.DateOnly), 0
	}
	history, err := e.energy.GetHistory(ctx, request)
	return e.write.Used(span, history), err
}

func (e *errand) reportWeather(ctx context.Context, report *plan.Report) ([]string, error) {
	weather, err := e.weather.GetWeather(ctx, &weatherv1.GetWeatherRequest{})
	if err != nil {
		return nil, err
	}
	if len(weather.GetDays())+len(weather.GetHours()) == 0 {
		return nil, unknown(e.write.Say("answer.forecast"))
	}
	return e.write.Forecast(report, weather), nil
}

func (e *errand) reportCameras(ctx context.Context, report *plan.Report) ([]string, error) {
	response, err := e.cameras.ListCameras(ctx, &camerav1.ListCamerasRequest{})
	if err != nil {
		return nil, err
	}
	cameras := slices.DeleteFunc(response.GetCameras(), func(camera *camerav1.Camera) bool {
		zone := e.view.Zone(camera.GetZone())
		names := slices.Concat([]string{camera.GetName(), zone.GetName()}, camera.GetAliases(), zone.GetAliases())
		return report.Subject != "" && !slices.ContainsFunc(names, func(name string) bool { return e.lang.Mentions(name, report.Subject) })
	})
	switch {
	case len(cameras) > 0:
		return e.write.Cameras(cameras), nil
	case report.Subject != "":
		return nil, unknown(e.write.Say("camera.no_match", report.Subject))
	}
	return nil, unknown(e.write.Say("camera.none"))
}

func (e *errand) reportHealth(ctx context.Context, report *plan.Report) ([]string, error) {
	response, err := e.health.GetHealth(ctx, &healthv1.GetHealthRequest{})
	if err != nil {
		return nil, err
	}
	of := func(part healthv1.Part) []*healthv1.Check {
		return slices.DeleteFunc(slices.Clone(response.GetChecks()), func(check *healthv1.Check) bool { return check.GetPart() != part })
	}
	switch hosts, network := of(healthv1.Part_PART_HOST), of(healthv1.Part_PART_NETWORK); {
	case report.Topic == plan.Health:
		return e.write.Health(response.GetChecks()), nil
	case report.Topic == plan.Hosts && len(hosts) == 0:
		return nil, unknown(e.write.Say("health.no_host"))
	case report.Topic == plan.Hosts:
		return e.write.Hosts(hosts), nil
	case len(network) == 0:
		return nil, unknown(e.write.Say("health.no_network"))
	default:
		return e.write.Checks(network), nil
	}
}
