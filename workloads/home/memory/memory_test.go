package memory

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

var (
	owner      = &memoryv1.Teller{Principal: "owner"}
	unknownOne = &memoryv1.Teller{VoicesKnown: true}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, transcripts time.Duration) *Service {
	db := must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db")))
	t.Cleanup(func() { db.Close() })
	compiled := &latest.Value[*config.Compiled]{}
	compiled.Set(&config.Compiled{Spec: &config.Spec{}, Location: time.UTC, Settings: &householdv1.Settings{TranscriptRetention: durationpb.New(transcripts)}})
	return must(New(t.Context(), db, Deps{Index: must(search.Open(t.Context(), db)), Compiled: compiled}))
}

func wantStored(t *testing.T, s *Service, want string) {
	t.Helper()
	var texts []string
	for _, e := range must(read(t.Context(), s.db, `until_ms = 0 ORDER BY id`)) {
		texts = append(texts, e.Text)
	}
	if got := strings.Join(texts, "|"); got != want {
		t.Errorf("stored %q, want %q", got, want)
	}
}

func teach(t *testing.T, s *Service, teller *memoryv1.Teller, text string) *memoryv1.Memory {
	return must(s.Teach(t.Context(), &memoryv1.TeachRequest{Teller: teller, Draft: &memoryv1.Draft{Text: text}})).GetMemory()
}

func TestWhatWaitsAndWhatWasNoticedExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, time.Hour)
		runFor := func(length time.Duration) {
			time.Sleep(length - time.Hour)
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			must(0, s.Run(ctx))
		}
		teach(t, s, owner, "the tent is in the loft")
		teach(t, s, unknownOne, "the tent is in the pond")
		must(s.Notice(t.Context(), &memoryv1.NoticeRequest{Teller: owner, Kind: kindGap, Text: "who won"}))
		runFor(71 * time.Hour)
		wantStored(t, s, "the tent is in the loft|the tent is in the pond|who won")
		runFor(2 * time.Hour)
		wantStored(t, s, "the tent is in the loft|who won")
		runFor(noticedLife)
		wantStored(t, s, "the tent is in the loft")
	})
}

func TestNoGapIsKeptWhereNoWordsAre(t *testing.T) {
	s := open(t, 0)
	must(s.Notice(t.Context(), &memoryv1.NoticeRequest{Teller: owner, Kind: kindGap, Text: "who won"}))
	wantStored(t, s, "")
}

func TestAMonitorSupersedesOnlyItself(t *testing.T) {
	s := open(t, time.Hour)
	teach(t, s, owner, "the river level is 1 m")
	for _, c := range [][2]string{{"2 m", ""}, {"2 m", "2 m"}, {"3 m", "2 m"}} {
		if got := must(s.Observe(t.Context(), Observation{Source: "gauge", Subject: "the river level", Value: c[0]})); got != c[1] {
			t.Errorf("%s followed %q, want %q", c[0], got, c[1])
		}
	}
	wantStored(t, s, "the river level is 1 m|the river level is 3 m")
	found := must(s.Consult(t.Context(), &memoryv1.ConsultRequest{Teller: owner, Text: "what is the river level"})).GetMemories()
	if len(found) != 2 || found[1].GetProvenance().GetOrigin() != memoryv1.Origin_ORIGIN_OUTSIDE || found[1].GetProvenance().GetSource() != "gauge" {
		t.Errorf("got %v, want the person's fact and then the monitor's", found)
	}
}

func TestRivalTeachingsLeaveOneFactTrue(t *testing.T) {
	s := open(t, time.Hour)
	var teaching sync.WaitGroup
	for _, place := range []string{"loft", "shed", "van", "cellar", "porch", "study"} {
		teaching.Go(func() { teach(t, s, owner, "the tent is in the "+place) })
	}
	teaching.Wait()
	if current, all := must(read(t.Context(), s.db, `until_ms = 0`)), must(read(t.Context(), s.db, `true`)); len(current) != 1 || len(all) != 6 {
		t.Errorf("%d of %d are true, want 1 of 6", len(current), len(all))
	}
}

func TestALargeDatabaseIsScrubbedAtNight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, time.Hour)
		must(s.db.ExecContext(t.Context(), `CREATE TABLE bulk AS SELECT zeroblob(?) AS b`, scrubAtOnce))
		must(s.Erase(t.Context(), &memoryv1.EraseRequest{Teller: owner, Ids: []string{teach(t, s, owner, "the tent is in the loft").GetId()}}))
		// The clock starts at midnight.
		for _, want := range []int{1, 0} {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Hour)
			must(0, s.Run(ctx))
			cancel()
			var traces int
			if must(0, s.db.QueryRowContext(t.Context(), `SELECT count(*) FROM memory_traces`).Scan(&traces)); traces != want {
				t.Errorf("at %s, %d scrubs are owed, want %d", time.Now().Format(time.Kitchen), traces, want)
			}
		}
	})
}
