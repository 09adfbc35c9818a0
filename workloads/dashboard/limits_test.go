package dashboard

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
)

// lenientHome knows every session. One that is named wall is a panel's.
type lenientHome struct {
	grpc.ClientConnInterface
	asked int
}

func (h *lenientHome) Invoke(_ context.Context, _ string, request, response any, _ ...grpc.CallOption) error {
	h.asked++
	if who, is := request.(*identityv1.GetSessionRequest); is && who.GetSessionToken() == "wall" {
		response.(*identityv1.GetSessionResponse).Session = &identityv1.Session{Panel: "hall"}
	}
	return nil
}

type door struct {
	http.Handler
	home *lenientHome
}

func atTheDoor(t *testing.T, test func(*testing.T, door)) {
	synctest.Test(t, func(t *testing.T) {
		home := &lenientHome{}
		handler, err := New(Options{Home: home})
		if err != nil {
			t.Fatal(err)
		}
		test(t, door{handler, home})
	})
}

// knock leaves its request open until ctx ends. A caller that starts with nova_ is a token.
func (d door) knock(ctx context.Context, caller, route string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(ctx, http.MethodPost, "/api/v1/"+route, strings.NewReader("{}")), httptest.NewRecorder()
	if request.Header.Set("Cookie", sessionCookie+"="+caller); strings.HasPrefix(caller, "nova_") {
		request.Header.Set("Authorization", "Bearer "+caller)
	}
	d.ServeHTTP(answer, request)
	return answer
}

// admitted counts how many of so many requests get in.
func (d door) admitted(caller string, requests int, between time.Duration) (count int) {
	for range requests {
		ctx, end := context.WithCancel(context.Background())
		if d.knock(ctx, caller, "execute").Code == http.StatusOK {
			count++
		}
		end()
		time.Sleep(between)
		synctest.Wait()
	}
	return count
}

func TestAFloodHindersOnlyItsOwnCaller(t *testing.T) {
	atTheDoor(t, func(t *testing.T, d door) {
		if got := d.admitted("nova_flood", 600, 0); got != 500 {
			t.Errorf("%d requests got in at once, want 500", got)
		}
		asked := d.home.asked
		for _, route := range []string{"execute", "phone/say"} {
			got := d.knock(t.Context(), "nova_flood", route)
			if got.Code != http.StatusTooManyRequests || got.Header().Get("Retry-After") != "1" || got.Header().Get("Nova-Error") != "RATE_LIMITED" || d.home.asked != asked {
				t.Errorf("%s gave %d %v, want 429 with Retry-After, and home left alone", route, got.Code, got.Header())
			}
		}
		for caller, want := range map[string]int{"nova_other": 500, "browser": 2000, "wall": 2100} {
			if got := d.admitted(caller, 2100, 0); got != want {
				t.Errorf("%s got %d requests in, want %d", caller, got, want)
			}
		}
		time.Sleep(time.Second)
		if got := d.admitted("nova_flood", 100, 0); got != 50 {
			t.Errorf("after the wait %d got in, want 50", got)
		}
	})
}

func TestADraggedSliderIsNeverRefused(t *testing.T) {
	atTheDoor(t, func(t *testing.T, d door) {
		// Half a minute of it, with a request for every frame.
		for caller, frames := range map[string]int{"browser": 120, "nova_app": 60} {
			if got := d.admitted(caller, 30*frames, time.Second/time.Duration(frames)); got != 30*frames {
				t.Errorf("%s got %d of %d requests in", caller, got, 30*frames)
			}
		}
	})
}

func TestOneCallerCannotHoldTheWholeGate(t *testing.T) {
	atTheDoor(t, func(t *testing.T, d door) {
		slow, end := context.WithCancel(t.Context())
		for range maxOpen {
			d.knock(slow, "nova_slow", "execute")
		}
		if own, other := d.admitted("nova_slow", 1, 0), d.admitted("nova_other", 1, 0); own != 0 || other != 1 {
			t.Errorf("the caller got %d more in and another %d, want 0 and 1", own, other)
		}
		end()
		if synctest.Wait(); d.admitted("nova_slow", 1, 0) != 1 {
			t.Error("the caller is still refused once its requests have ended")
		}
	})
}
