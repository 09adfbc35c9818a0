package speaker_test

import (
	"context"
	"database/sql"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/speaker"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type home struct {
	*speaker.Service
	t        *testing.T
	db       *sql.DB
	compiled latest.Value[*config.Compiled]
	stop     func()
}

func atHome(t *testing.T, test func(*testing.T, *home)) {
	synctest.Test(t, func(t *testing.T) {
		h := &home{t: t, db: must(store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))), stop: func() {}}
		defer h.db.Close()
		h.declare(&config.Spec{People: []v1.Person{{ObjectMeta: metav1.ObjectMeta{Name: "robin"}}}})
		h.restart()
		defer func() { h.stop() }()
		test(t, h)
	})
}

func (h *home) declare(spec *config.Spec) {
	h.compiled.Set(&config.Compiled{Spec: spec})
	synctest.Wait()
}

func (h *home) restart() {
	h.stop()
	service := must(speaker.New(h.t.Context(), h.db, &h.compiled))
	ctx, cancel := context.WithCancel(h.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = service.Run(ctx) })
	h.Service, h.stop = service, func() {
		cancel()
		running.Wait()
	}
}

// speech is in a voice that lies at an angle. Two match within 36 degrees, and clearly differ beyond 45.
func speech(degrees float64, length time.Duration) *speakerv1.Sample {
	y, x := math.Sincos(degrees * math.Pi / 180)
	return &speakerv1.Sample{Source: "kitchen", Embedding: &enginev1.EmbedResponse{
		Vector: []float32{float32(x), float32(y)}, Model: "m", SpeechMs: uint32(length.Milliseconds()), Threshold: 0.8, Margin: 0.05,
	}}
}

func (h *home) enrol(name string, degrees float64) (id string) {
	for range 3 {
		id = must(h.Introduce(h.t.Context(), &speakerv1.IntroduceRequest{Sample: speech(degrees, 2*time.Second), Name: name, Id: id})).GetProfile().GetId()
	}
	return id
}

// approve stands for the tap, whose rights the host's tests cover.
func (h *home) approve(id, person string) {
	must(h.db.ExecContext(h.t.Context(), `UPDATE speaker_profiles SET profile = json_set(profile, '$.person', ?) WHERE id = ?`, person, id))
	h.restart()
}

func (h *home) identify(degrees float64) *speakerv1.IdentifyResponse {
	return must(h.Identify(h.t.Context(), &speakerv1.IdentifyRequest{Sample: speech(degrees, 2*time.Second)}))
}

func (h *home) stored() (all string) {
	synctest.Wait()
	must(0, h.db.QueryRowContext(h.t.Context(), `SELECT coalesce(group_concat(profile), '') FROM speaker_profiles`).Scan(&all))
	return all
}

func TestAnUnclaimedVoiceGoesAfter72HoursHoweverMuchItTalks(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		id := h.enrol("Robin", 0)
		time.Sleep(72*time.Hour - time.Second)
		h.restart()
		if again := h.enrol("robin", 5); again != id {
			t.Errorf("the same voice and name began a second profile")
		}
		if got := h.identify(0); got.GetName() != "Robin" || got.GetPerson() != "" {
			t.Errorf("got %v, want the name and no Person", got)
		}
		if time.Sleep(time.Second); h.stored() != "" || h.identify(0).GetProfile() != "" {
			t.Errorf("it is still there: %s", h.stored())
		}
	})
}

func TestNoClaimChangesOrRivalsAnApprovedVoice(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		id := h.enrol("Robin", 0)
		h.approve(id, "robin")
		before := h.stored()
		for _, claim := range []*speakerv1.IntroduceRequest{
			{Name: "Robin", Id: id, Sample: speech(40, time.Minute)}, {Name: "Bob", Sample: speech(10, time.Minute)},
		} {
			if got := must(h.Introduce(t.Context(), claim)); got.GetReception() != speakerv1.Reception_RECEPTION_KNOWN || h.stored() != before {
				t.Errorf("%v gave %v, and left %s", claim, got, h.stored())
			}
		}
		impostor := h.enrol("Robin", 40)
		if got := h.identify(25); got.GetPerson() != "robin" {
			t.Errorf("a profile that nobody approved took the margin: %v", got)
		}
		if got := h.identify(50); got.GetProfile() != impostor || got.GetPerson() != "" || !slices.Equal(got.GetUnlike(), []string{id}) {
			t.Errorf("the impostor is %v", got)
		}
	})
}

func TestOnlyLongAndConfidentSpeechRefines(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.approve(h.enrol("Robin", 0), "robin")
		before := h.stored()
		for _, doubtful := range []*speakerv1.Sample{speech(0, 900*time.Millisecond), speech(35, time.Minute), speech(90, time.Minute), {}} {
			if must(h.Learn(t.Context(), &speakerv1.LearnRequest{Sample: doubtful})); h.stored() != before {
				t.Errorf("%v trained the profile", doubtful)
			}
		}
		far := h.identify(40).GetPerson()
		for range 3 {
			must(h.Learn(t.Context(), &speakerv1.LearnRequest{Sample: speech(25, 3*time.Second)}))
		}
		if h.restart(); far != "" || h.identify(40).GetPerson() != "robin" {
			t.Errorf("the kitchen's sound of the voice was %q before it was learnt, and %v after", far, h.identify(40))
		}
	})
}

func TestTheHouseholdsThresholdTakesTheModelsPlace(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.enrol("Robin", 0)
		before := h.identify(30).GetName()
		h.declare(&config.Spec{Household: v1.Household{Spec: v1.HouseholdSpec{Speakers: &v1.SpeakerSettings{Threshold: new(0.9)}}}})
		if after := h.identify(30).GetName(); before != "Robin" || after != "" {
			t.Errorf("got %q and then %q", before, after)
		}
	})
}

func TestANewcomerInheritsNoVoice(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.approve(h.enrol("Robin", 0), "robin")
		if time.Sleep(100 * time.Hour); h.identify(0).GetPerson() != "robin" {
			t.Fatal("an approved voice expired")
		}
		with := h.compiled.Now().Spec
		h.declare(&config.Spec{})
		if h.declare(with); h.identify(0).GetPerson() != "" {
			t.Error("the voice is the new Person's")
		}
		if time.Sleep(72 * time.Hour); h.stored() != "" {
			t.Error("the voice of someone who left was kept")
		}
	})
}

func TestAPurgeFindsTheVoiceOfSomeoneWhoLeftUnderAnyName(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		h.approve(h.enrol("Grandma", 0), "robin")
		h.enrol("Robin", 90)
		other := h.enrol("Rob", 180)
		h.declare(&config.Spec{})
		h.restart()
		if count := must(h.Purge(t.Context(), "robin", []string{"Robin Hale"})); count != 2 || h.identify(180).GetProfile() != other {
			t.Errorf("%d were purged, which left %s", count, h.stored())
		}
	})
}

func TestVoicesCannotFillTheDisk(t *testing.T) {
	atHome(t, func(t *testing.T, h *home) {
		for i := range 17 {
			_, err := h.Introduce(t.Context(), &speakerv1.IntroduceRequest{Sample: speech(0, time.Minute), Name: string(rune('a' + i))})
			if full := status.Code(err) == codes.ResourceExhausted; full != (i == 16) {
				t.Errorf("claim %d gave %v", i+1, err)
			}
		}
	})
}
