//go:build e2e

package controllers_test

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	corev1 "k8s.io/api/core/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/handover"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// standInHome follows Resources with home's certificate, and finds everything ready unless told otherwise.
type standInHome struct {
	resourcesv1.ResourcesServiceClient
	seen   latest.Value[*resourcesv1.WatchResponse]
	amend  latest.Value[func(*resourcesv1.Verdict)]
	silent atomic.Bool
	// amendVoice changes what turn reports of a change of voice.
	amendVoice latest.Value[func(v1.VoiceStatus, *resourcesv1.VoiceProgress)]
}

func (h household) credentials(secretName string) *pki.Credentials {
	GinkgoHelper()
	secret := get(h, secretName, &corev1.Secret{})
	credentials, err := pki.FromSource(func() (pki.Bundle, error) { return pki.BundleOf(secret.Data), nil })
	Expect(err).NotTo(HaveOccurred())
	return credentials
}

func (h household) dial(secretName string) resourcesv1.ResourcesServiceClient {
	GinkgoHelper()
	conn, err := rpc.Dial(operator.address, h.credentials(secretName), pki.Operator, grpc.WithDefaultCallOptions(grpc.WaitForReady(true)))
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(conn.Close)
	return resourcesv1.NewResourcesServiceClient(conn)
}

func (h household) startHome() *standInHome {
	GinkgoHelper()
	home := &standInHome{ResourcesServiceClient: h.dial("nova-home-tls")}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		rpc.Follow(ctx, func(ctx context.Context) (resourcesv1.ResourcesService_WatchClient, error) {
			return home.Watch(ctx, &resourcesv1.WatchRequest{})
		}, home.seen.Set, func(error) {})
	})
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			if seen := home.seen.Now(); seen != nil && !home.silent.Load() {
				_, _ = home.Report(ctx, home.judge(seen)) // The next report makes up for a lost one.
			}
		}
	})
	DeferCleanup(func() {
		cancel()
		running.Wait()
	})
	return home
}

func (s *standInHome) judge(seen *resourcesv1.WatchResponse) *resourcesv1.ReportRequest {
	report := &resourcesv1.ReportRequest{Voice: s.voice(seen)}
	for _, object := range seen.GetObjects() {
		verdict := &resourcesv1.Verdict{Kind: object.GetKind(), Name: object.GetName(), Generation: object.GetGeneration(), Ready: true, Reason: "Works"}
		if amend := s.amend.Now(); amend != nil {
			amend(verdict)
		}
		report.Verdicts = append(report.Verdicts, verdict)
	}
	return report
}

// voice is a turn that has no reply in progress, and finds that every engine sounds.
func (s *standInHome) voice(seen *resourcesv1.WatchResponse) *resourcesv1.VoiceProgress {
	var status v1.VoiceStatus
	if json.Unmarshal(seen.GetVoiceJson(), &status) != nil {
		return nil
	}
	progress := &resourcesv1.VoiceProgress{Load: handover.Load(status), Drained: status.Phase == v1.VoiceDraining, Switched: true}
	if progress.Warm = slices.Contains([]v1.VoicePhase{v1.VoiceWarming, v1.VoiceSwitching, v1.VoiceReady}, status.Phase); progress.GetWarm() {
		progress.Speaking = status.Resident.Name
	} else if status.StandBy {
		progress.Speaking = v1.StandByVoice
	}
	if amend := s.amendVoice.Now(); amend != nil {
		amend(status, progress)
	}
	return progress
}

func (s *standInHome) names() (names []string) {
	for _, object := range s.seen.Now().GetObjects() {
		names = append(names, object.GetKind()+" "+object.GetName())
	}
	return names
}

func (s *standInHome) route(name string) func() *resourcesv1.EngineRoute {
	return func() *resourcesv1.EngineRoute {
		for _, route := range s.seen.Now().GetRoutes() {
			if route.GetName() == name {
				return route
			}
		}
		return &resourcesv1.EngineRoute{}
	}
}
