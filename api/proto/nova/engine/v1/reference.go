// Package enginev1 is the contract of the speech engines.
package enginev1

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// How long a Reference's clips may last together.
const (
	ShortestReference = time.Second
	LongestReference  = 30 * time.Second
)

// NewReference returns the clips with their digest.
func NewReference(clips ...*Clip) *Reference {
	digest := sha256.New()
	for _, clip := range clips {
		digest.Write(fmt.Appendf(nil, "%d %q %d\n", clip.GetSampleRate(), clip.GetTranscript(), len(clip.GetPcm())))
		digest.Write(clip.GetPcm())
	}
	return &Reference{Digest: hex.EncodeToString(digest.Sum(nil)), Clips: clips}
}
