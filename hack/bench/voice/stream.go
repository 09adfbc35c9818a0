package main

import (
	"context"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/audio"
)

// quietAfter follows a recording, for as long as either assistant may listen.
const quietAfter = 20 * time.Second

// stream sends a recording and then room tone, each frame as soon as a microphone would have it,
// until ctx ends.
func stream(ctx context.Context, began time.Time, pcm []byte, send func(frame []byte, captured time.Time) error) {
	due := began
	for frame := range slices.Chunk(slices.Concat(pcm, roomTone(pcm, quietAfter)), audio.FrameBytes) {
		due = due.Add(audio.FrameDuration)
		time.Sleep(time.Until(due))
		if ctx.Err() != nil || len(frame) < audio.FrameBytes || send(frame, due.Add(-audio.FrameDuration)) != nil {
			return
		}
	}
}
