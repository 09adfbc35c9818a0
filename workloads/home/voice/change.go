package voice

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	maxVoices      = 16
	maxClips       = 200
	maxTotal       = time.Hour
	shortestClip   = time.Second
	longestClip    = 30 * time.Second
	maxDisplayName = 64
	maxTranscript  = 1000
)

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)

// oneLine tidies pasted text, whose line breaks and byte order mark an engine would stumble over.
func oneLine(what, text string, most int) (string, error) {
	line := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }), " ")
	if length := utf8.RuneCountInString(line); length > most {
		return "", status.Errorf(codes.InvalidArgument, "the %s has %d characters, and the limit is %d", what, length, most)
	}
	return line, nil
}

// CreateVoice implements VoiceService.
func (s *Service) CreateVoice(ctx context.Context, request *voicev1.CreateVoiceRequest) (*voicev1.CreateVoiceResponse, error) {
	name := request.GetName()
	displayName, err := oneLine("voice's name", request.GetDisplayName(), maxDisplayName)
	switch {
	case err != nil:
		return nil, err
	case !validName.MatchString(name):
		return nil, status.Error(codes.InvalidArgument, "give a name of at most 40 lowercase letters, digits and hyphens that starts with a letter")
	case !request.GetConsent():
		return nil, status.Error(codes.InvalidArgument, "a voice is kept only with its speaker's consent; ask them, and then set consent")
	}
	all, err := s.change(ctx, func(ctx context.Context, all voices) error {
		if _, err := all.named(name); err == nil {
			return status.Errorf(codes.AlreadyExists, "there is a recorded voice %q already; choose another name", name)
		}
		if len(all) >= maxVoices {
			return status.Errorf(codes.FailedPrecondition, "Nova keeps at most %d recorded voices; delete one first", maxVoices)
		}
		_, err := s.db.ExecContext(ctx, `INSERT INTO voices VALUES (?, ?, ?, ?)`, name, cmp.Or(displayName, name), rpc.Person(ctx), time.Now().UnixMicro())
		return err
	})
	if err != nil {
		return nil, err
	}
	voice, err := all.named(name)
	return &voicev1.CreateVoiceResponse{Voice: voice}, err
}

// DeleteVoice implements VoiceService.
func (s *Service) DeleteVoice(ctx context.Context, request *voicev1.DeleteVoiceRequest) (*voicev1.DeleteVoiceResponse, error) {
	_, err := s.change(ctx, func(ctx context.Context, all voices) error {
		voice, err := all.named(request.GetName())
		if err != nil {
			return err
		}
		if err := erase(ctx, s.db, voice.GetClips()...); err != nil {
			return err
		}
		_, err = s.db.ExecContext(ctx, `DELETE FROM voices WHERE name = ?`, voice.GetName())
		return errors.Join(err, emptyLog(ctx, s.db))
	})
	return &voicev1.DeleteVoiceResponse{}, err
}

func decode(file []byte) ([]byte, error) {
	pcm, err := audio.DecodeWithin(bytes.NewReader(file), rate, longestClip)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	if audio.Duration(pcm, rate) < shortestClip {
		return nil, status.Error(codes.InvalidArgument, "the recording lasts under a second; give a whole sentence")
	}
	return pcm, nil
}

// AddClip implements VoiceService.
func (s *Service) AddClip(ctx context.Context, request *voicev1.AddClipRequest) (*voicev1.AddClipResponse, error) {
	transcript, err := oneLine("transcript", request.GetTranscript(), maxTranscript)
	if err != nil {
		return nil, err
	}
	pcm, err := decode(request.GetFile())
	if err != nil {
		return nil, err
	}
	id := sha256.Sum256(append([]byte(request.GetVoice()+"/"), pcm...))
	clip := &voicev1.Clip{Id: hex.EncodeToString(id[:16]), Transcript: transcript, Duration: durationpb.New(audio.Duration(pcm, rate)), Flaws: flawsOf(pcm)}
	all, err := s.change(ctx, func(ctx context.Context, all voices) error {
		voice, err := all.named(request.GetVoice())
		known, _ := all.clip(clip.GetId())
		switch {
		case err != nil:
			return err
		case known != nil:
			return s.setTranscript(ctx, known.GetId(), cmp.Or(transcript, known.GetTranscript()))
		case len(voice.GetClips()) >= maxClips:
			return status.Errorf(codes.FailedPrecondition, "a voice has at most %d clips; delete the poorest first", maxClips)
		case all.duration()+clip.GetDuration().AsDuration() > maxTotal:
			return status.Error(codes.FailedPrecondition, "Nova keeps at most an hour of recordings; delete some clips, or a voice, first")
		}
		return insertClip(ctx, s.db, voice.GetName(), clip, pcm)
	})
	if err != nil {
		return nil, err
	}
	clip, err = all.clip(clip.GetId())
	return &voicev1.AddClipResponse{Clip: clip}, err
}

// SetTranscript implements VoiceService.
func (s *Service) SetTranscript(ctx context.Context, request *voicev1.SetTranscriptRequest) (*voicev1.SetTranscriptResponse, error) {
	transcript, err := oneLine("transcript", request.GetTranscript(), maxTranscript)
	if err != nil {
		return nil, err
	}
	all, err := s.change(ctx, func(ctx context.Context, _ voices) error { return s.setTranscript(ctx, request.GetId(), transcript) })
	if err != nil {
		return nil, err
	}
	clip, err := all.clip(request.GetId())
	return &voicev1.SetTranscriptResponse{Clip: clip}, err
}

func (s *Service) setTranscript(ctx context.Context, id, transcript string) error {
	_, err := s.db.ExecContext(ctx, `UPDATE voice_clips SET transcript = ? WHERE id = ?`, transcript, id)
	return err
}

// DeleteClip implements VoiceService.
func (s *Service) DeleteClip(ctx context.Context, request *voicev1.DeleteClipRequest) (*voicev1.DeleteClipResponse, error) {
	_, err := s.change(ctx, func(ctx context.Context, all voices) error {
		clip, err := all.clip(request.GetId())
		if err != nil {
			return err
		}
		return errors.Join(erase(ctx, s.db, clip), emptyLog(ctx, s.db))
	})
	return &voicev1.DeleteClipResponse{}, err
}

// Purge takes a person's name off the voices that they added. The speaker may be anyone, so the clips stay.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	_, err = s.change(ctx, func(ctx context.Context, all voices) error {
		for _, voice := range all {
			if rpc.Names(voice.GetCreatedBy(), person) {
				if _, err := s.db.ExecContext(ctx, `UPDATE voices SET created_by = ? WHERE name = ?`, rpc.Purged, voice.GetName()); err != nil {
					return err
				}
				count++
			}
		}
		return nil
	})
	return count, err
}
