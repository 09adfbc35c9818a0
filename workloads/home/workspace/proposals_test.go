package workspace

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
)

func TestProposalsAreBoundedExpireAndAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &Service{Live: &latest.Value[*config.Compiled]{}}
		s.Live.Set(&config.Compiled{Spec: &config.Spec{}})
		go func() { _ = s.Expire(t.Context()) }()
		propose := func(digest any) error {
			s.mu.Lock()
			defer s.mu.Unlock()
			_, err := s.propose(t.Context(), &resourcesv1.ApplyRequest{}, &workspacev1.Plan{Digest: fmt.Sprint(digest)})
			return err
		}
		for i := range mostWaiting + 1 {
			if err := propose(i); (err != nil) != (i == mostWaiting) {
				t.Fatalf("proposal %d gave %v", i, err)
			}
		}
		time.Sleep(proposalLife - time.Second)
		if got := len(s.Waiting.Now()); got != mostWaiting {
			t.Errorf("%d wait just before their time, want %d", got, mostWaiting)
		}
		time.Sleep(time.Second)
		synctest.Wait()
		if first := s.proposals[0]; len(s.Waiting.Now()) > 0 || first.change != nil || first.shown.GetState() != workspacev1.ProposalState_PROPOSAL_STATE_EXPIRED {
			t.Errorf("at their time %v wait and the first is %v, want all expired", s.Waiting.Now(), first.shown)
		}
		time.Sleep(proposalLife)
		if err := propose("later"); err != nil || len(s.proposals) != 1 {
			t.Errorf("got %v with %d kept, want the new one alone", err, len(s.proposals))
		}
	})
}
