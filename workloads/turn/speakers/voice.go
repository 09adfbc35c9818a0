package speakers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/voiceprint"
)

// How long a verdict is waited for, where it matters. After that the voice is unknown.
const (
	// BeforeActing applies to a change that someone's limits might rule out, and to a follow-up.
	BeforeActing = 600 * time.Millisecond
	// BeforeTelling applies to an answer that is one person's own.
	BeforeTelling = 2 * time.Second
)

// ErrNoEngine means that the speaker engine did not describe a voice.
var ErrNoEngine = errors.New("the speaker engine did not answer")

// Verdict says whose a voice is.
type Verdict struct {
	// Voice has a Person only for an approved profile.
	rpc.Voice
	// Name is the profile's, approved or not. It is empty for an unknown voice, and Reason says why.
	Name, Reason string
	// Failed says that nothing could be learnt of the voice, or not in time.
	Failed bool

	profile string
	score   float64
	unlike  []string
	sample  *speakerv1.Sample
}

// Short reports whether more speech might tell.
func (v Verdict) Short() bool {
	return v.Reason == string(voiceprint.TooShort) || v.Reason == string(voiceprint.NoSpeech)
}

// Telling reports whether another utterance could be found to differ from this one.
func (v Verdict) Telling() bool { return v.profile != "" || len(v.unlike) > 0 }

// Differs reports whether two utterances are known to be two people's. Doubt is not enough.
func (v Verdict) Differs(other Verdict) bool {
	return slices.Contains(v.unlike, other.profile) || slices.Contains(other.unlike, v.profile) ||
		v.Person != "" && other.Person != "" && v.Person != other.Person
}

// String is for the trace, which holds no name that was only said.
func (v Verdict) String() string {
	switch {
	case v.Presumed:
		return fmt.Sprintf("taken for %s, whose turn it followed", v.Person)
	case v.Person != "":
		return fmt.Sprintf("in the voice of %s (%.2f)", v.Person, v.score)
	case v.Name != "":
		return fmt.Sprintf("in a voice that awaits approval (%.2f)", v.score)
	case v.score > 0:
		return fmt.Sprintf("in an unknown voice: %s (%.2f)", v.Reason, v.score)
	}
	return "in an unknown voice: " + v.Reason
}

// Voice is the voice of one utterance, which may not be known yet. Typed words, and speech in a
// household without a speaker engine, have a nil one, which every method takes.
type Voice struct {
	recogniser *Recogniser
	source     string
	mixed      bool
	// frames are held only when the engine has not been asked.
	frames  [][]byte
	cancel  context.CancelFunc
	verdict latest.Value[*Verdict]
	opener  atomic.Pointer[Verdict]
}

func (v *Voice) settle(verdict Verdict) { v.verdict.Set(&verdict) }

// Cancel stops the work for speech that was not for Nova, or that went on.
func (v *Voice) Cancel() {
	if v != nil && v.cancel != nil {
		v.cancel()
	}
}

// Settled reports whether the verdict is in.
func (v *Voice) Settled() bool { return v == nil || v.verdict.Now() != nil }

// Follows marks a follow-up. If it cannot be told by itself, it is presumed to be the opener's.
func (v *Voice) Follows(opener Verdict) {
	if v != nil {
		v.opener.Store(&opener)
	}
}

// Now is the verdict so far.
func (v *Voice) Now() Verdict {
	if v == nil {
		return Verdict{}
	}
	verdict := Verdict{Reason: "the speaker engine had not answered yet", Failed: true}
	if settled := v.verdict.Now(); settled != nil {
		verdict = *settled
	}
	if opener := v.opener.Load(); opener != nil && opener.Person != "" && verdict.Person == "" && !verdict.Differs(*opener) {
		verdict.Voice = rpc.Voice{Person: opener.Person, Presumed: true}
	}
	return verdict
}

// Await is Now, once the verdict is in or the bound has passed.
func (v *Voice) Await(ctx context.Context, bound time.Duration) Verdict {
	if v == nil {
		return Verdict{}
	}
	if verdict, settled := v.verdict.Get(); verdict == nil {
		select {
		case <-settled:
		case <-time.After(bound):
		case <-ctx.Done():
		}
	}
	return v.Now()
}

// Limiting reports whether whose voice it is could rule a change out.
func (v *Voice) Limiting() bool { return v != nil && v.recogniser.Roster.Now().GetLimited() }

// Then calls use with the verdict: before it returns if that is in, and otherwise later.
func (v *Voice) Then(ctx context.Context, use func(Verdict)) {
	if v.Settled() {
		use(v.Now())
		return
	}
	v.recogniser.working.Go(func() { use(v.Await(context.WithoutCancel(ctx), workTimeout)) })
}

// Teach offers an addressed utterance to its speaker's profile, and returns at once.
func (v *Voice) Teach(ctx context.Context) {
	if v == nil || v.mixed {
		return
	}
	v.recogniser.working.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*workTimeout)
		defer cancel()
		if verdict := v.Await(ctx, workTimeout); verdict.profile != "" {
			if _, err := v.recogniser.Home.Learn(ctx, &speakerv1.LearnRequest{Sample: verdict.sample}); err != nil {
				slog.Warn("a voice's profile was not refined", "error", err)
			}
		}
	})
}

// Introduce offers the utterance, which must be spoken, to a profile that awaits approval.
func (v *Voice) Introduce(ctx context.Context, request *speakerv1.IntroduceRequest) (*speakerv1.IntroduceResponse, error) {
	verdict := v.Await(ctx, workTimeout)
	switch request.Sample = verdict.sample; {
	case verdict.Failed:
		return nil, ErrNoEngine
	case v.mixed || verdict.Short():
		return &speakerv1.IntroduceResponse{Reception: speakerv1.Reception_RECEPTION_TOO_SHORT}, nil
	case request.GetSample() == nil:
		bounded, cancel := context.WithTimeout(ctx, workTimeout)
		defer cancel()
		var err error
		if request.Sample, err = v.recogniser.sample(bounded, v.frames, v.source); err != nil {
			return nil, ErrNoEngine
		}
	}
	return v.recogniser.Home.Introduce(ctx, request)
}
