package camera

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	"nova.home.arpa/nova/workloads/camera/ffmpeg"
)

// rig is a stream whose FFmpeg gives video for a while, and then falls silent or fails.
type rig struct {
	*stream
	mu       sync.Mutex
	flowsFor time.Duration
	failure  error
	starts   []time.Duration
	running  bool
}

func newRig(t *testing.T, flowsFor time.Duration, failure error) *rig {
	r, began := &rig{flowsFor: flowsFor, failure: failure}, time.Now()
	r.stream = &stream{
		source: &camerav1.Source{
			Camera: "porch", Url: "rtsp://127.0.0.1/stream", PasswordSecret: "password", Timeout: durationpb.New(20 * time.Second), Restarts: 8,
		},
		secretsDir: t.TempDir(), changed: func() {}, find: func() (string, error) { return "ffmpeg", nil },
		run: func(_ ffmpeg.Job, ctx context.Context, out ffmpeg.Output) error {
			r.change(func() { r.starts, r.running = append(r.starts, time.Since(began)), true })
			defer r.change(func() { r.running = false })
			for flowed := time.Duration(0); flowed < r.flowsFor && ctx.Err() == nil; flowed += 2 * time.Second {
				time.Sleep(2 * time.Second)
				out.Fragment(ffmpeg.Fragment{Duration: 2 * time.Second})
			}
			if r.failure != nil {
				return r.failure
			}
			<-ctx.Done()
			return context.Cause(ctx)
		},
	}
	r.setPassword(t, "first")
	var watching sync.WaitGroup
	watching.Go(func() { r.watch(t.Context()) })
	t.Cleanup(watching.Wait)
	return r
}

func (r *rig) change(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *rig) setPassword(t *testing.T, password string) {
	if err := os.WriteFile(filepath.Join(r.secretsDir, "password"), []byte(password), 0o600); err != nil {
		t.Fatal(err)
	}
}

// after lets time pass, and returns when each run began, in seconds.
func (r *rig) after(pause time.Duration) (starts []int, running bool) {
	time.Sleep(pause)
	synctest.Wait()
	r.change(func() {
		for _, start := range r.starts {
			starts = append(starts, int(start.Seconds()))
		}
		running = r.running
	})
	return starts, running
}

func TestRestartsBackOffAndThenComeEveryQuarterHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 0, errors.New("the camera refused the connection"))
		want := []int{0, 1, 3, 7, 15, 31, 63, 123, 183, 183 + 900, 183 + 1800}
		if got, _ := r.after(40 * time.Minute); !slices.Equal(got, want) {
			t.Errorf("it started at %v, want %v", got, want)
		}
		if health := r.health.Now(); health.GetState() != camerav1.State_STATE_GAVE_UP || time.Until(health.GetRetryAt().AsTime()) != 483*time.Second {
			t.Errorf("its health is %v, want it resting for 483 s more", health)
		}
		r.retried.Set(struct{}{})
		if got, _ := r.after(2 * time.Second); !slices.Equal(got[len(want):], []int{2400, 2401}) {
			t.Errorf("after a retry it started at %v, want at once and with a fresh budget", got[len(want):])
		}
	})
}

func TestOnlySteadyVideoEarnsAFreshBudget(t *testing.T) {
	for flowsFor, want := range map[time.Duration]camerav1.State{10 * time.Second: camerav1.State_STATE_GAVE_UP, 70 * time.Second: camerav1.State_STATE_READY} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t, flowsFor, nil)
			r.looked.Set(time.Now().Add(time.Hour))
			if starts, _ := r.after(16 * time.Minute); r.health.Now().GetState() != want {
				t.Errorf("freezing after %v each time, it started at %v and is %v, want %v", flowsFor, starts, r.health.Now(), want)
			}
		})
	}
}

func TestARefusedPasswordIsNotTriedAgainUntilItChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 0, ffmpeg.Hopeless{Reason: errors.New("refused")})
		if starts, _ := r.after(10 * time.Minute); len(starts) != 1 {
			t.Errorf("it started at %v, want once", starts)
		}
		r.setPassword(t, "second")
		if starts, _ := r.after(recheck); len(starts) != 2 {
			t.Errorf("it started at %v, want once more", starts)
		}
	})
}

func TestAStreamThatIsNotRecordedRunsOnlyWhileWatched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, time.Hour, nil)
		if starts, running := r.after(time.Hour); len(starts) != 1 || running || r.health.Now().GetState() != camerav1.State_STATE_READY {
			t.Errorf("it started at %v and is %v, want one look to see that it works", starts, r.health.Now())
		}
		r.looked.Set(time.Now())
		if _, running := r.after(linger); !running {
			t.Error("it does not run for a viewer")
		}
		if live := r.live.Now(); len(live) != liveSegments {
			t.Errorf("it holds %d segments, want %d", len(live), liveSegments)
		}
		if _, running := r.after(liveFor + 5*time.Second); running {
			t.Error("it runs on after its viewer left")
		}
		if _, found := pick(r.live.Now(), time.Time{}, time.Now()); found {
			t.Error("old video passes as live")
		}
	})
}
