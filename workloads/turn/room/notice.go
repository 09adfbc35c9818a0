package room

import (
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/words"
)

// noticeRetry waits for a voice, which starts later than satellites connect.
const noticeRetry = 3 * time.Second

// sendNotice gives the satellite what it is to say when it cannot reach Nova.
func (s *session) sendNotice() {
	for {
		notice := &satellitev1.Notice{}
		err := s.hub.Speech.Synthesize(s.ctx, words.Unreachable, func(pcm []byte, rate int) error {
			notice.Pcm = append(notice.Pcm, audio.Resample(pcm, rate, audio.Rate)...)
			return nil
		})
		if err == nil {
			s.out.post(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Notice{Notice: notice}})
			return
		}
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(noticeRetry):
		}
	}
}
