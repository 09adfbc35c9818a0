package channel

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	channelv1 "nova.home.arpa/nova/api/proto/nova/channel/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/message"
	"nova.home.arpa/nova/workloads/home/store"
)

var toSam = message.To{People: []string{"sam"}}

// rig is a household with one Telegram Channel, and stands in for outside.
type rig struct {
	*Service
	t        *testing.T
	database *sql.DB
	plans    latest.Value[*Plan]
	restored time.Time
	stop     func()

	guard sync.Mutex
	got   []string
	// refuse gives a message's setback, if it has one.
	refuse func(*outsidev1.DeliverRequest) *outsidev1.Setback
}

func (r *rig) Deliver(_ context.Context, request *outsidev1.DeliverRequest, _ ...grpc.CallOption) (*outsidev1.DeliverResponse, error) {
	r.guard.Lock()
	defer r.guard.Unlock()
	if r.refuse != nil && r.refuse(request) != nil {
		return &outsidev1.DeliverResponse{Setback: r.refuse(request)}, nil
	}
	r.got = append(r.got, request.GetAccount()+" "+request.GetText())
	return &outsidev1.DeliverResponse{}, nil
}

func (*rig) Listen(context.Context, ...grpc.CallOption) (outsidev1.MessengerService_ListenClient, error) {
	return nil, errors.New("these tests hand messages over themselves")
}

func household(accounts ...v1.ChannelAccount) *Plan {
	return &Plan{
		Location: time.UTC, Channels: map[string]v1.ChannelSpec{"family": {Telegram: &v1.ChatBot{}, People: accounts}},
		People: map[string]v1.PersonSpec{"owner": {}, "sam": {Role: v1.RoleOwner}, "kit": {Role: v1.RoleChild}, "gone": {Until: &metav1.Time{}}},
	}
}

func inHouse(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		r := &rig{t: t, database: db, stop: func() {}}
		r.plans.Set(household(v1.ChannelAccount{Person: "sam", Account: "1"}, v1.ChannelAccount{Person: "kit", Account: "2"}, v1.ChannelAccount{Person: "gone", Account: "3"}))
		r.restart()
		defer func() { r.stop() }()
		test(r)
	})
}

func (r *rig) restart() {
	r.stop()
	s, err := New(r.t.Context(), r.database, Deps{Outside: r, Restored: r.restored})
	if err != nil {
		r.t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx, r.plans.All(ctx)) })
	r.Service, r.stop = s, func() { cancel(); running.Wait() }
	synctest.Wait()
}

func (r *rig) refuses(refuse func(*outsidev1.DeliverRequest) *outsidev1.Setback) {
	r.guard.Lock()
	defer r.guard.Unlock()
	r.refuse = refuse
}

func down(*outsidev1.DeliverRequest) *outsidev1.Setback { return &outsidev1.Setback{Problem: "down"} }

func (r *rig) send(m message.Message, reached, unreached string) {
	r.t.Helper()
	receipt, err := r.Send(r.t.Context(), m)
	if err != nil || strings.Join(receipt.Reached, " ") != reached || strings.Join(receipt.Unreached, " ") != unreached {
		r.t.Errorf("%q gave %+v, %v; want %q reached and %q not", m.Text, receipt, err, reached, unreached)
	}
	synctest.Wait()
}

func (r *rig) take() (got []string) {
	synctest.Wait()
	r.guard.Lock()
	defer r.guard.Unlock()
	got, r.got = r.got, nil
	return got
}

func (r *rig) want(texts ...string) {
	r.t.Helper()
	if got := r.take(); !slices.Equal(got, texts) {
		r.t.Errorf("got %q, want %q", got, texts)
	}
}

func TestAMessageReachesThoseItIsForOnce(t *testing.T) {
	inHouse(t, func(r *rig) {
		r.send(message.Message{To: message.To{Owners: true}, Title: "Leak", Text: "Cellar", Key: "a"}, "sam", "owner")
		r.want("1 Leak\nCellar")
		r.restart()
		r.send(message.Message{To: message.To{Everyone: true}, Text: "Cellar", Key: "a"}, "kit sam", "owner")
		r.send(message.Message{To: message.To{People: []string{"gone", "nobody"}}, Text: "Hello"}, "", "gone nobody")
		r.want("2 Cellar")
	})
}

func TestWhatWaitsOutlastsARestartInOrderAndSaysThatItIsLate(t *testing.T) {
	inHouse(t, func(r *rig) {
		r.refuses(down)
		r.send(message.Message{To: toSam, Text: "too old"}, "sam", "")
		time.Sleep(23 * time.Hour)
		r.send(message.Message{To: toSam, Text: "one"}, "sam", "")
		r.send(message.Message{To: toSam, Text: "two"}, "sam", "")
		r.stop()
		time.Sleep(2 * time.Hour)
		r.refuses(nil)
		r.restart()
		r.want("1 From Saturday at 23:00: one", "1 From Saturday at 23:00: two")
		r.restart()
		r.want()
	})
}

func TestNothingWaitsOnAfterAPurgeARestoreOrItsAccountsChangingHands(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"purge": func(r *rig) {
			if count, err := r.Purge(r.t.Context(), "sam", nil); count != 1 || err != nil {
				r.t.Errorf("purged %d, %v", count, err)
			}
		},
		"restore": func(r *rig) { r.restored = time.Now().Add(time.Second) },
		"account": func(r *rig) { r.plans.Set(household(v1.ChannelAccount{Person: "kit", Account: "1"})) },
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(r *rig) {
				r.refuses(down)
				r.send(message.Message{To: toSam, Text: "private"}, "sam", "")
				change(r)
				r.stop()
				r.refuses(nil)
				r.restart()
				r.want()
			})
		})
	}
}

func TestAnUrgentMessagePassesAFullQueueAPauseAndABusyDatabase(t *testing.T) {
	inHouse(t, func(r *rig) {
		r.refuses(func(request *outsidev1.DeliverRequest) *outsidev1.Setback {
			if request.GetUrgent() {
				return nil
			}
			return &outsidev1.Setback{Problem: "slow down", Wait: durationpb.New(time.Minute)}
		})
		for i := range maxWaiting {
			r.send(message.Message{To: toSam, Text: fmt.Sprint(i)}, "sam", "")
		}
		r.send(message.Message{To: toSam, Text: "one too many"}, "", "sam")
		only, err := r.database.Conn(r.t.Context())
		if err != nil {
			r.t.Fatal(err)
		}
		began := time.Now()
		r.send(message.Message{To: toSam, Text: "Smoke", Urgent: true}, "sam", "")
		if r.want("1 Smoke"); time.Since(began) != 0 {
			r.t.Errorf("it waited %v", time.Since(began))
		}
		only.Close()

		r.refuses(nil)
		time.Sleep(59 * time.Second)
		r.want()
		time.Sleep(10500 * time.Millisecond)
		if got := r.take(); len(got) != 5+9 || got[0] != "1 0" {
			r.t.Errorf("after the pause got %q, want a burst of 5 and then one a second", got)
		}
	})
}

func TestAnUrgentMessageIsUnreachedUntilTakenAndIsTriedOn(t *testing.T) {
	inHouse(t, func(r *rig) {
		r.refuses(down)
		r.send(message.Message{To: toSam, Text: "Smoke", Urgent: true, Key: "smoke"}, "", "sam")
		time.Sleep(2*time.Minute + time.Second) // This is between two attempts.
		r.refuses(nil)
		time.Sleep(longestUrgentRetry)
		r.send(message.Message{To: toSam, Text: "Smoke", Urgent: true, Key: "smoke"}, "sam", "")
		r.want("1 Smoke")
	})
}

func TestAnUrgentMessageIsTriedAgainSoonWhateverPauseTheServiceAsksFor(t *testing.T) {
	inHouse(t, func(r *rig) {
		r.refuses(func(*outsidev1.DeliverRequest) *outsidev1.Setback {
			return &outsidev1.Setback{Problem: "down for maintenance", Wait: durationpb.New(2 * urgentLasts)}
		})
		r.send(message.Message{To: toSam, Text: "Smoke", Urgent: true}, "", "sam")
		r.refuses(nil)
		time.Sleep(longestUrgentRetry + time.Second)
		r.want("1 Smoke")
	})
}

func TestAFullDiskRefusesOnlyOrdinaryMessagesAndChats(t *testing.T) {
	inHouse(t, func(r *rig) {
		if _, err := r.database.ExecContext(r.t.Context(), "PRAGMA query_only = ON"); err != nil {
			r.t.Fatal(err)
		}
		if receipt, err := r.Send(r.t.Context(), message.Message{To: toSam, Text: "Bins"}); err == nil || len(receipt.Reached) > 0 {
			r.t.Errorf("got %+v, %v", receipt, err)
		}
		if err := r.receive(r.t.Context(), "family", chat("1", "lights on")); err == nil {
			r.t.Error("a chat was taken without a record")
		}
		r.send(message.Message{To: toSam, Text: "Smoke", Urgent: true}, "sam", "")
		r.want("1 Smoke")
	})
}

func chat(id, text string) *outsidev1.ChatMessage {
	return &outsidev1.ChatMessage{Id: id, Account: "1", Text: text, SentAt: timestamppb.Now()}
}

func TestAChatIsNeverRunTwiceNorLate(t *testing.T) {
	inHouse(t, func(r *rig) {
		receive := func(m *outsidev1.ChatMessage) {
			if err := r.receive(r.t.Context(), "family", m); err != nil {
				r.t.Error(err)
			}
		}
		go func(s *Service) {
			question := <-s.questions
			_, _ = s.AnswerChat(r.t.Context(), &channelv1.AnswerChatRequest{Id: question.GetId(), Reply: "Done for " + question.GetPerson()})
		}(r.Service)
		receive(chat("a", "lights on"))
		r.want("1 Done for sam")

		// A crash comes in the middle of this one's turn.
		if err := r.begin(r.t.Context(), digest("chat", "KIND_TELEGRAM", "1", "b")); err != nil {
			r.t.Fatal(err)
		}
		r.restart()
		receive(chat("a", "lights on"))
		receive(chat("b", "open the blinds"))
		receive(chat("b", "open the blinds"))
		r.want("1 I was interrupted, and can't tell whether “open the blinds” was done. Please check before you ask again.")

		receive(chat("c", "oven on"))
		r.want("1 I can't take requests just now, so I did nothing about “oven on”. Please try again later.")
	})
}

func TestLongTextIsSplitWithinEachServicesLimit(t *testing.T) {
	for _, spec := range []v1.ChannelSpec{{}, {Ntfy: &v1.NtfyServer{}}, {Telegram: &v1.ChatBot{}}, {Discord: &v1.ChatBot{}}} {
		m := mannersOf(spec)
		for _, text := range []string{strings.Repeat("A whole sentence. ", 400), strings.Repeat("🙂", 2100), strings.Repeat("*", 5000)} {
			_, parts := m.compose("", text)
			var joined strings.Builder
			for i, part := range parts {
				size := 0
				for _, r := range "From Wednesday at 23:59: " + part {
					size += m.size(r)
				}
				own, numbered := strings.CutSuffix(part, fmt.Sprintf(" (%d/%d)", i+1, len(parts)))
				if size > m.limit || !numbered || text[0] == 'A' && !strings.HasSuffix(own, "sentence.") {
					t.Errorf("%v: part %d has size %d, and ends %q", m.kind, i, size, part[max(0, len(part)-20):])
				}
				joined.WriteString(own)
			}
			if strings.ReplaceAll(joined.String(), " ", "") != strings.ReplaceAll(text, " ", "") {
				t.Errorf("%v: the parts of %.10q do not add up to it", m.kind, text)
			}
		}
		if _, parts := m.compose("", strings.Repeat("word ", 1e5)); len(parts) != maxParts || !strings.HasSuffix(parts[maxParts-1], "… (10/10)") {
			t.Errorf("%v: got %d parts of an endless text", m.kind, len(parts))
		}
	}
}

func TestNoTextIsAnOrderToThePhoneApp(t *testing.T) {
	for text, want := range map[string]string{"request_location_update": "request_location_update.", "TTS": "TTS.", "Hello": "Hello", "1 < 2 <img>": "1 < 2 ‹img>"} {
		if got := notification(&outsidev1.DeliverRequest{Text: text})["message"]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
