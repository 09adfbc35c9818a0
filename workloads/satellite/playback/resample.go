package playback

import (
	"fmt"
	"slices"

	"nova.home.arpa/nova/internal/audio"
)

// overlapsPerSecond gives an overlap of 10 ms, which is longer than the filter's reach.
const overlapsPerSecond = 100

// resampler brings one sound to Rate. It converts each piece together with the edges of its
// neighbours, so that joins do not click.
type resampler struct {
	from int
	// pending starts with done bytes that were converted before.
	pending []byte
	done    int
}

// convert takes the next piece, at the first one's rate unless it is empty.
func (r *resampler) convert(pcm []byte, rate int, last bool) ([]int16, error) {
	switch {
	case len(pcm) == 0 && r.from == 0:
		return nil, nil
	case len(pcm) == 0:
	case rate < audio.MinRate || rate > audio.MaxRate || len(pcm)%2 != 0:
		return nil, fmt.Errorf("need whole 16-bit samples at %d to %d Hz, but got %d bytes at %d Hz", audio.MinRate, audio.MaxRate, len(pcm), rate)
	case r.from != 0 && r.from != rate:
		return nil, fmt.Errorf("its rate changed from %d to %d Hz", r.from, rate)
	default:
		r.from = rate
	}
	if r.from == Rate {
		return audio.Samples(pcm), nil
	}
	r.pending = append(r.pending, pcm...)

	// Cuts fall only where a sample of each rate coincides.
	block := 2 * r.from / gcd(r.from, Rate)
	overlap := (2*r.from/overlapsPerSecond + block - 1) / block * block
	end := len(r.pending)/block*block - overlap
	if !last && end <= r.done {
		return nil, nil
	}
	samples := audio.Samples(audio.Resample(r.pending, r.from, Rate))
	converted := func(bytes int) int { return int(int64(bytes/2) * Rate / int64(r.from)) }
	if last {
		return samples[converted(r.done):], nil
	}
	samples = samples[converted(r.done):converted(end)]
	r.done = min(end, overlap)
	r.pending = slices.Delete(r.pending, 0, end-r.done)
	return samples, nil
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
