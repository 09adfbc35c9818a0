package room

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/envelope"
)

const (
	// Speech starts at one probability and lasts down to a lower one.
	speechStarts = 0.5
	speechLasts  = 0.35
	// maxBacklog frames may wait for the engine: a whole utterance sent at once from a file.
	maxBacklog = int((maxUtterance + 5*time.Second) / audio.FrameDuration)
	// caughtUp is the most audio that may be unjudged while the engine waits to fill a window.
	caughtUp = 64 * time.Millisecond
	// stallGrace is how long frames may stop in mid-word before that counts as silence. A gate never
	// closes so soon, but a wireless link does stall.
	stallGrace = time.Second
)

var errBacklog = errors.New("the recognition engine is not taking audio")

// ear is one recognition stream. Its clock counts the audio sent, which skips what a gate held back.
type ear struct {
	requests chan *enginev1.RecognizeRequest
	// responses closes when the stream fails.
	responses chan *enginev1.RecognizeResponse
	close     func()

	sent, judged time.Duration
	// held is where the audio that the engine still holds begins.
	held time.Duration
	// voicedUntil is where the last speech ended; voiced says that it has not.
	voicedUntil time.Duration
	voiced      bool
	// captured has the capture time of each frame from firstFrame on.
	captured   []time.Time
	firstFrame int
	// frames are the latest ones, back to held at most.
	frames      [][]byte
	lastArrival time.Time
	err         error
	backdrop    envelope.Backdrop
}

func openEar(ctx context.Context, speech Speech, bias *enginev1.Bias) (*ear, error) {
	ctx, cancel := context.WithCancel(ctx)
	stream, err := speech.Recognize(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	var pumps sync.WaitGroup
	e := &ear{
		requests: make(chan *enginev1.RecognizeRequest, maxBacklog), responses: make(chan *enginev1.RecognizeResponse),
		lastArrival: time.Now(),
		close: func() {
			cancel()
			pumps.Wait()
		},
	}
	pumps.Go(func() {
		for {
			select {
			case request := <-e.requests:
				if stream.Send(request) != nil {
					return // Recv reports it.
				}
			case <-ctx.Done():
				return
			}
		}
	})
	pumps.Go(func() {
		defer close(e.responses)
		for response, err := stream.Recv(); err == nil; response, err = stream.Recv() {
			select {
			case e.responses <- response:
			case <-ctx.Done():
				return
			}
		}
	})
	e.send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Bias{Bias: bias}})
	return e, nil
}

func (e *ear) send(request *enginev1.RecognizeRequest) {
	select {
	case e.requests <- request:
	default:
		e.err = errBacklog
	}
}

func (e *ear) hear(pcm []byte, captured, arrived time.Time) {
	e.send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: pcm}})
	e.sent, e.lastArrival = e.sent+audio.FrameDuration, arrived
	if e.frames = append(e.frames, pcm); len(e.frames) > maxBacklog {
		e.frames = e.frames[1:]
	}
	if e.captured = append(e.captured, captured); len(e.captured) > maxBacklog {
		e.captured, e.firstFrame = e.captured[1:], e.firstFrame+1
	}
}

// finalize asks for the text of what is held, from a point on.
func (e *ear) finalize(id uint64, from time.Duration) {
	wanted := &enginev1.Finalize{Id: id}
	if from > e.held {
		wanted.LastMs = uint64((e.sent - from).Milliseconds())
	}
	e.send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: wanted}})
}

func (e *ear) discard(before time.Duration) {
	if before > e.held {
		e.held = before
		if surplus := len(e.frames) - int((e.sent-before)/audio.FrameDuration) - 1; surplus > 0 {
			e.frames = slices.Delete(e.frames, 0, min(surplus, len(e.frames)))
		}
		e.send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Discard{Discard: &enginev1.Discard{BeforeMs: uint64(before.Milliseconds())}}})
	}
}

// judge takes the engine's opinion of a window. One that is masked counts as silence.
func (e *ear) judge(end time.Duration, probability float32, masked bool) {
	e.judged = end
	if e.voiced = !masked && (probability >= speechStarts || e.voiced && probability >= speechLasts); e.voiced {
		e.voicedUntil = end
	}
}

// frameAt is the sound at a point on the stream's clock, or nil if that is no longer held.
func (e *ear) frameAt(point time.Duration) []byte {
	if at := len(e.frames) - int(e.sent/audio.FrameDuration-point/audio.FrameDuration); at >= 0 && at < len(e.frames) {
		return e.frames[at]
	}
	return nil
}

// timeOf is when a point on the stream's clock was captured.
func (e *ear) timeOf(point time.Duration) time.Time {
	if len(e.captured) == 0 {
		return e.lastArrival
	}
	frame := min(max(int(point/audio.FrameDuration)-e.firstFrame, 0), len(e.captured)-1)
	return e.captured[frame].Add(point - time.Duration(frame+e.firstFrame)*audio.FrameDuration)
}

// silence is how long ago speech ended. It keeps growing when frames stop, as they do behind a
// gate, but not while frames wait to be judged.
func (e *ear) silence(now time.Time) time.Duration {
	silence := e.judged - e.voicedUntil
	if e.sent-e.judged > caughtUp {
		return silence
	}
	grace := 2 * audio.FrameDuration
	if e.voiced {
		grace = stallGrace
	}
	return silence + max(0, now.Sub(e.lastArrival)-grace)
}
