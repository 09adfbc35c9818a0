package speakers

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	longestSentence = 20 * time.Second
	// pageSource is the microphone of any page that is not a wall panel.
	pageSource = "page"
)

// Enrolment implements EnrolmentService.
type Enrolment struct {
	speakerv1.UnimplementedEnrolmentServiceServer
	Recogniser *Recogniser
}

// Record implements EnrolmentService.
func (e *Enrolment) Record(ctx context.Context, request *speakerv1.RecordRequest) (*speakerv1.RecordResponse, error) {
	r, pcm := e.Recogniser, request.GetPcm()
	switch {
	case len(pcm) == 0 || len(pcm)%2 != 0 || audio.Duration(pcm, audio.Rate) > longestSentence:
		return nil, status.Errorf(codes.InvalidArgument, "send up to %.0f seconds of 16 kHz mono 16-bit samples", longestSentence.Seconds())
	case request.GetPerson() == "":
		return nil, status.Error(codes.InvalidArgument, "say whose voice it is")
	case !r.On():
		return nil, status.Error(codes.FailedPrecondition, "the household has no speaker engine; declare an InferenceEngine with the role speaker")
	case slices.Contains(r.Settings.Now().GetMuted().GetZones(), ""):
		return nil, status.Error(codes.FailedPrecondition, "the microphones are muted in the whole house")
	}
	bounded, cancel := context.WithTimeout(ctx, 2*workTimeout)
	defer cancel()
	sample, err := r.sample(bounded, [][]byte{pcm}, pageSource)
	if err != nil {
		return nil, status.Error(codes.Unavailable, status.Convert(err).Message())
	}
	response, err := r.Home.Introduce(ctx, &speakerv1.IntroduceRequest{Sample: sample, Person: request.GetPerson(), Id: request.GetId()})
	switch reception := response.GetReception(); {
	case err != nil:
		return nil, err
	case reception == speakerv1.Reception_RECEPTION_TOO_SHORT:
		return nil, status.Error(codes.InvalidArgument, "Nova heard too little speech; come closer, and read the whole sentence")
	case reception == speakerv1.Reception_RECEPTION_UNLIKE:
		return nil, status.Error(codes.InvalidArgument, "that did not sound like the voice that began; have the same person read it again")
	case reception == speakerv1.Reception_RECEPTION_KNOWN:
		return nil, status.Error(codes.FailedPrecondition, "that voice is approved already; begin again")
	}
	return &speakerv1.RecordResponse{Profile: response.GetProfile()}, nil
}
