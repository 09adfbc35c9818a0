package dashboard

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
)

// maxClipBytes fits 30 seconds of 48 kHz stereo in any depth.
const maxClipBytes = 16 << 20

func registerVoice(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	voices := voicev1.NewVoiceServiceClient(to.home)
	sound := func(w http.ResponseWriter, r *http.Request, _ map[string]string) {
		clip, err := voices.GetClip(r.Context(), &voicev1.GetClipRequest{Id: strings.ToValidUTF8(r.URL.Query().Get("id"), "?")})
		if err != nil {
			writeError(w, err)
			return
		}
		writeMedia(w, "audio/wav", audio.WAV(clip.GetPcm(), int(clip.GetSampleRate())))
	}
	return errors.Join(
		voicev1.RegisterVoiceServiceHandlerClient(ctx, mux, voices),
		voicev1.RegisterStudioServiceHandlerClient(ctx, mux, voicev1.NewStudioServiceClient(to.turn)),
		mux.HandlePath(http.MethodGet, "/api/v1/voices/clips/sound", sound), // GET /api/v1/voices/clips/sound
	)
}

// addClip takes the file itself as its body, which is larger than any other route allows.
func (s *server) addClip(w http.ResponseWriter, r *http.Request) {
	text := func(key string) string { return strings.ToValidUTF8(r.URL.Query().Get(key), "?") }
	request := &voicev1.AddClipRequest{Voice: text("voice"), Transcript: text("transcript")}
	// Home refuses anyone else, and so much is not held in memory for them.
	if slices.Contains(visitorOf(r.Context()).session.GetRights(), accessv1.Right_RIGHT_CONFIGURE) {
		var whole bool
		if request.File, whole = readBody(w, r, maxClipBytes); !whole {
			return
		}
	}
	response, err := voicev1.NewVoiceServiceClient(s.home).AddClip(r.Context(), request)
	if err != nil {
		writeError(w, err)
		return
	}
	writeJSON(w, http.StatusOK, response)
}
