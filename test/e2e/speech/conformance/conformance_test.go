package conformance

import (
	"context"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
)

// hummer keeps the contract, but for one fault. It shows that each check can fail.
type hummer struct {
	enginev1.EngineServiceClient
	fault string
	busy  time.Duration
}

func (h *hummer) Busy() (time.Duration, error) { return h.busy, nil }

func (h *hummer) Describe(context.Context, *enginev1.DescribeRequest, ...grpc.CallOption) (*enginev1.DescribeResponse, error) {
	described := &enginev1.DescribeResponse{
		Runtime: "hummer", Model: "hum", Device: "cpu",
		Voices:   []*enginev1.Voice{{Name: "low", Language: "en"}, {Name: "high", Language: "en-GB"}},
		Settings: []*enginev1.Setting{{Name: "speed", Description: "How fast.", DefaultValue: "1", Min: 0.5, Max: 2}},
	}
	if h.fault == "has a default out of range" {
		described.Settings[0].DefaultValue = "3"
	}
	if h.fault == "only claims to clone" {
		described.VoiceSource = enginev1.VoiceSource_VOICE_SOURCE_CLONED
	}
	return described, nil
}

func (h *hummer) Synthesize(_ context.Context, asked *request, _ ...grpc.CallOption) (grpc.ServerStreamingClient[enginev1.SynthesizeResponse], error) {
	pitch, known := map[string]float64{"": 110, "low": 110, "high": 220}[asked.GetVoice()]
	switch {
	case !known:
		return nil, status.Error(codes.InvalidArgument, asked.GetVoice())
	case asked.GetReference() != nil && h.fault != "only claims to clone":
		return nil, status.Error(codes.InvalidArgument, "reference")
	case len(asked.GetText()) > 10_000 && h.fault != "takes endless text":
		return nil, status.Error(codes.InvalidArgument, "text")
	case strings.Contains(asked.GetText(), "\x00") && h.fault == "trips on a control character":
		return nil, status.Error(codes.Unknown, "embedded null")
	}
	speed := 1.0
	for name, value := range asked.GetSettings() {
		if speed, _ = strconv.ParseFloat(value, 64); name == "speed" && speed >= 0.5 && (speed <= 2 || h.fault == "has no top speed") {
			continue
		}
		return nil, status.Error(codes.InvalidArgument, name)
	}
	stream := &humming{hummer: h, pitch: pitch, speed: speed, left: len(strings.Fields(asked.GetText())), rate: 8000}
	switch h.fault {
	case "ignores speed":
		stream.speed = 1
	case "ignores the voice":
		stream.pitch = 110
	case "hums at nothing":
		stream.left = max(stream.left, 1)
	case "works on regardless":
		h.busy += time.Duration(stream.left) * time.Second
	}
	return stream, nil
}

type humming struct {
	grpc.ClientStream
	hummer       *hummer
	pitch, speed float64
	left         int
	rate         uint32
}

func (h *humming) Recv() (*enginev1.SynthesizeResponse, error) {
	if h.left == 0 {
		return nil, io.EOF
	}
	h.left--
	h.hummer.busy += time.Second
	if h.hummer.fault == "changes its rate" {
		h.rate += 1000
	}
	return &enginev1.SynthesizeResponse{Pcm: hum(h.pitch, time.Duration(float64(time.Second)/4/h.speed), h.rate, "").GetPcm(), SampleRate: h.rate}, nil
}

func TestAChangeCountsOnlyBeyondChance(t *testing.T) {
	take := func(pitch float64) speech {
		return speech{samples: audio.Samples(hum(pitch, time.Second, 16000, "").GetPcm()), rate: 16000}
	}
	if !differs(take(200), take(200), take(400)) {
		t.Error("a change of pitch alone was missed")
	}
	if differs(take(200), take(300), take(400)) {
		t.Error("a change no larger than that between two takes was counted")
	}
}

func TestEveryCheckPassesASoundEngineAndCatchesItsFault(t *testing.T) {
	faults := []string{
		"has a default out of range", "changes its rate", "ignores the voice", "works on regardless", "hums at nothing",
		"trips on a control character", "takes endless text", "has no top speed", "ignores speed", "only claims to clone",
	}
	synctest.Test(t, func(t *testing.T) {
		for i, check := range Checks {
			if err := check.Run(t.Context(), &hummer{}); err != nil {
				t.Errorf("%s: %v", check.Name, err)
			}
			if check.Run(t.Context(), &hummer{fault: faults[i]}) == nil {
				t.Errorf("%s: passed an engine that %s", check.Name, faults[i])
			}
		}
	})
}
