package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/simhouse"
)

const (
	// speechTimeout allows for downloading the models.
	speechTimeout   = 20 * time.Minute
	languageTimeout = 10 * time.Second
	statusInterval  = 50 * time.Millisecond
)

// stage is a Nova of its own, on a simulated house.
type stage struct {
	house   *simhouse.House
	host    *host.Host
	witness witness
	close   func() error
}

func newStage(ctx context.Context, home simhouse.Home, speech bool, options Options) (*stage, error) {
	dataDir, err := os.MkdirTemp("", "nova-eval-")
	if err != nil {
		return nil, err
	}
	if options.SuppressNoise {
		if options.ConfigDir, err = suppressingNoise(options.ConfigDir, dataDir); err != nil {
			return nil, errors.Join(err, os.RemoveAll(dataDir))
		}
	}
	s := &stage{house: simhouse.New(home)}
	hostOptions := host.Options{
		DataDir: dataDir, ConfigDir: options.ConfigDir, NoSpeech: !speech, Progress: options.Progress,
		LanguageModelURL: options.LanguageModel, LanguageModelName: options.ModelName, NoLanguageModel: true,
		HomeInterceptor: s.witness.intercept, Demo: options.demo, NoAdapters: true,
	}
	stopHouse, err := hostOptions.Simulate(s.house)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dataDir))
	}
	s.close = func() (err error) {
		if s.host != nil {
			err = s.host.Close()
		}
		stopHouse()
		return errors.Join(err, os.RemoveAll(dataDir))
	}
	if s.host, err = host.Start(ctx, hostOptions); err == nil {
		err = s.awaitReady(ctx, speech, options.LanguageModel != "")
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

// awaitReady makes sure of all that the cases rely on, since a missing part would pass for a score.
func (s *stage) awaitReady(ctx context.Context, speech, language bool) error {
	settling, cancel := context.WithTimeout(ctx, caseTimeout)
	defer cancel()
	if err := s.host.Settle(settling); err != nil {
		return err
	}
	if language {
		if err := s.await(ctx, languageTimeout, "the language model does not answer", func(status *householdv1.GetStatusResponse) bool {
			return slices.ContainsFunc(status.GetVerdicts(), func(verdict *resourcesv1.Verdict) bool {
				return verdict.GetKind() == v1.KindInferenceEngine && verdict.GetName() == host.FlagEngine && verdict.GetReady()
			})
		}); err != nil {
			return err
		}
	}
	return s.await(ctx, speechTimeout, "speech did not start", func(status *householdv1.GetStatusResponse) bool {
		return !speech || status.GetSpeechReady()
	})
}

func (s *stage) await(ctx context.Context, timeout time.Duration, failure string, ready func(*householdv1.GetStatusResponse) bool) error {
	for deadline := time.Now().Add(timeout); ; time.Sleep(statusInterval) {
		status, err := householdv1.NewHouseholdServiceClient(s.host.Home).GetStatus(ctx, &householdv1.GetStatusRequest{})
		switch {
		case err != nil:
			return err
		case len(status.GetProblems()) > 0:
			return manifestError(status.GetProblems()[0])
		case ready(status):
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("%s: %s", failure, strings.Join(status.GetLosses(), " "))
		}
	}
}

func manifestError(first *resourcesv1.Problem) error {
	return fmt.Errorf("%s; nova validate lists all that is wrong with the manifests", manifest.Describe(first))
}

// zoneOf turns an area's id into Nova's.
func (s *stage) zoneOf(area string) string {
	for _, zone := range s.host.View().Now().Zones() {
		if area != "" && zone.GetSourceId() == area && !strings.HasPrefix(zone.GetId(), "floor-") {
			return zone.GetId()
		}
	}
	return area
}

// areaOf keeps the id of a zone that only a manifest declares.
func (s *stage) areaOf(zone string) string {
	if area := s.host.View().Now().Zone(zone).GetSourceId(); area != "" {
		return area
	}
	return zone
}
