// Package directory serves a household's resources from a folder of manifests, as the operator does
// from the Kubernetes API.
package directory

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/machine"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers says who may call the service.
var Callers = rpc.Callers{
	doctorv1.ExaminationService_Examine_FullMethodName: {pki.Home},

	resourcesv1.ResourcesService_Watch_FullMethodName:  {pki.Home, pki.CLI},
	resourcesv1.ResourcesService_Apply_FullMethodName:  {pki.Home, pki.CLI},
	resourcesv1.ResourcesService_List_FullMethodName:   {pki.Home, pki.CLI},
	resourcesv1.ResourcesService_Survey_FullMethodName: {pki.Home},
	resourcesv1.ResourcesService_Report_FullMethodName: {pki.Home},
}

// Options configure a Service. Only Dir is needed.
type Options struct {
	// Dir holds the manifests. It need not exist.
	Dir string
	// StateFile keeps the last accepted objects and their generations across restarts.
	StateFile string
	// Defaults stand in for objects of that kind and name that no file declares. A default engine
	// also makes way for a declared one with its job, unless an object names it. There is always a
	// Household.
	Defaults []*resourcesv1.Object
	// Override changes the Household that is served, and never its file.
	Override func(*v1.Household)
	// Routes are passed on to watchers.
	Routes *latest.Value[[]*resourcesv1.EngineRoute]
	// Voice is passed on too: the status of the synthesis engine, as JSON.
	Voice *latest.Value[[]byte]
	// Trainings are passed on too: where each VoiceTraining stands.
	Trainings *latest.Value[[]*resourcesv1.Verdict]
	// Machine is the host that Survey describes.
	Machine machine.Machine
}

// Service implements the Resources service.
type Service struct {
	resourcesv1.UnimplementedResourcesServiceServer

	options  Options
	defaults []manifest.Entry
	objects  latest.Value[[]*resourcesv1.Object]
	served   latest.Value[*resourcesv1.WatchResponse]
	reports  latest.Value[*resourcesv1.ReportRequest]

	// mu orders reloads and writes.
	mu    sync.Mutex
	state state
	// found is the listing from which the state was read.
	found []manifest.Found
	// written is each object as its file had it then.
	written map[manifest.Key]written
	// noted holds the notes that were logged already.
	noted map[string]bool

	verdictsMu sync.Mutex
	verdicts   map[manifest.Key]*resourcesv1.Verdict
}

// New reads the directory once. Bad manifests are no error: they are reported to watchers.
func New(options Options) (*Service, error) {
	if options.Dir == "" {
		return nil, errors.New("no directory was given for manifests")
	}
	var err error
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if options.Routes == nil {
		options.Routes = &latest.Value[[]*resourcesv1.EngineRoute]{}
	}
	if options.Voice == nil {
		options.Voice = &latest.Value[[]byte]{}
	}
	if options.Trainings == nil {
		options.Trainings = &latest.Value[[]*resourcesv1.Verdict]{}
	}
	s := &Service{options: options}
	if s.defaults, err = admitDefaults(options.Defaults); err != nil {
		return nil, err
	}
	if _, problems := s.overridden(s.ownHousehold()); len(problems) > 0 {
		return nil, fmt.Errorf("the command line's settings are not valid: %s", manifest.Describe(problems[0]))
	}
	if err := finishWrites(s.intentFile()); err != nil {
		slog.Warn("cannot finish a save that was cut short; some of its files are as they were", "error", err)
	}
	s.state = readState(options.StateFile, options.Dir)
	s.reload()
	return s, nil
}

// intentFile is empty when there is no state file to keep it beside.
func (s *Service) intentFile() string {
	if s.options.StateFile == "" {
		return ""
	}
	return s.options.StateFile + ".saving"
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	resourcesv1.RegisterResourcesServiceServer(server, s)
}

// Objects is what the service serves, in order of kind and name. Readers must not change it.
func (s *Service) Objects() *latest.Value[[]*resourcesv1.Object] { return &s.objects }

// Reports is home's last report. Readers must not change it.
func (s *Service) Reports() *latest.Value[*resourcesv1.ReportRequest] { return &s.reports }

// Watch implements the Resources service.
func (s *Service) Watch(_ *resourcesv1.WatchRequest, stream grpc.ServerStreamingServer[resourcesv1.WatchResponse]) error {
	for {
		served, changed := s.served.Get()
		voice, revoiced := s.options.Voice.Get()
		trainings, replaced := s.options.Trainings.Get()
		routes, rerouted := s.options.Routes.Get()
		if err := stream.Send(&resourcesv1.WatchResponse{Objects: served.GetObjects(), Problems: served.GetProblems(), Routes: routes, VoiceJson: voice, Trainings: trainings}); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-rerouted:
		case <-replaced:
		case <-revoiced:
		case <-stream.Context().Done():
			return nil
		}
	}
}

// Survey implements the Resources service.
func (s *Service) Survey(ctx context.Context, _ *resourcesv1.SurveyRequest) (*resourcesv1.SurveyResponse, error) {
	// The state file is in the data directory, whose disk is the one that Nova fills.
	return s.options.Machine.Survey(ctx, filepath.Dir(s.options.StateFile), s.objects.Now()), nil
}

// Report logs each object that stops or starts working. Files hold no status: home itself answers
// nova status.
func (s *Service) Report(_ context.Context, request *resourcesv1.ReportRequest) (*resourcesv1.ReportResponse, error) {
	s.verdictsMu.Lock()
	defer s.verdictsMu.Unlock()
	verdicts := make(map[manifest.Key]*resourcesv1.Verdict, len(request.GetVerdicts()))
	for _, verdict := range request.GetVerdicts() {
		key := manifest.KeyOf(verdict)
		verdicts[key] = verdict
		if earlier := s.verdicts[key]; earlier.GetReady() != verdict.GetReady() || earlier.GetReason() != verdict.GetReason() {
			slog.Debug("resource judged", "resource", key, "ready", verdict.GetReady(), "reason", verdict.GetReason(), "message", verdict.GetMessage())
		}
	}
	s.verdicts = verdicts
	s.reports.Set(request)
	return &resourcesv1.ReportResponse{}, nil
}

// reload reads the files, and tells watchers if anything changed. The caller holds mu.
func (s *Service) reload() manifest.Set {
	s.found = manifest.Find(s.options.Dir)
	var reader manifest.Reader
	reader.ReadFound(s.found)
	entries, problems := s.accept(&reader)
	objects, refusals := s.complete(entries)
	problems = append(problems, refusals...)
	manifest.SortProblems(problems)

	next := s.state.next(entries, objects, s.found)
	if err := next.save(s.options.StateFile); err != nil {
		slog.Warn("cannot keep the accepted manifests for the next start", "error", err)
	}
	s.state, s.written = next, writtenIn(reader.Set, next)

	before, after := s.served.Now(), &resourcesv1.WatchResponse{Objects: objects, Problems: problems}
	s.log(before.GetProblems(), problems, reader.Notes)
	if !slices.EqualFunc(before.GetObjects(), objects, func(a, b *resourcesv1.Object) bool { return proto.Equal(a, b) }) {
		s.objects.Set(objects)
	}
	if !proto.Equal(before, after) {
		s.served.Set(after)
	}
	return reader.Set
}

// log says each problem and note once.
func (s *Service) log(earlier, problems, notes []*resourcesv1.Problem) {
	said := map[string]bool{}
	for _, problem := range earlier {
		said[manifest.Describe(problem)] = true
	}
	for _, problem := range problems {
		if text := manifest.Describe(problem); !said[text] {
			slog.Warn("manifest refused; what was last accepted stays in use", "problem", text)
		}
	}
	noted := map[string]bool{}
	for _, note := range notes {
		text := manifest.Describe(note)
		if noted[text] = true; !s.noted[text] {
			slog.Info("manifest skipped", "note", text)
		}
	}
	s.noted = noted
}
