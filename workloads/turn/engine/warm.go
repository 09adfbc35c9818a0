package engine

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
)

const (
	warmText = "Good morning. The kitchen light is on."
	// warmTimeout allows for CUDA to compile its kernels.
	warmTimeout = 5 * time.Minute
	// After warmTries failures in a row an engine has failed to warm, and is asked only each coldRetry.
	warmTries = 3
	coldRetry = 30 * time.Second
	// audible is about 40 dB below full scale, which any speech exceeds.
	audible = 328
)

var errCold = errors.New("it cannot say a first sentence")

func (p *probe) warm(ctx context.Context, connected *connection) error {
	if p.coldTries == 0 {
		p.publish(probeState{problem: "it is warming", warming: true})
	}
	if err := rehearse(ctx, connected.client); err != nil {
		return fmt.Errorf("%w: %s", errCold, status.Convert(err).Message())
	}
	p.coldTries = 0
	return nil
}

// rehearse has an engine say a sentence, which nobody hears.
func rehearse(ctx context.Context, client enginev1.EngineServiceClient) error {
	ctx, cancel := context.WithTimeout(ctx, warmTimeout)
	defer cancel()
	sounded := false
	stream, err := client.Synthesize(ctx, &enginev1.SynthesizeRequest{Text: warmText})
	for err == nil {
		var piece *enginev1.SynthesizeResponse
		if piece, err = stream.Recv(); err == nil && piece.GetSampleRate() > 0 {
			sounded = sounded || sounds(piece.GetPcm())
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case !sounded:
		return errors.New("it gave only silence")
	default:
		return nil
	}
}

func sounds(pcm []byte) bool {
	for sample := range slices.Chunk(pcm[:len(pcm)&^1], 2) {
		if level := int16(binary.LittleEndian.Uint16(sample)); level > audible || level < -audible {
			return true
		}
	}
	return false
}
