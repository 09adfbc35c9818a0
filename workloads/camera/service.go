package camera

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/camera/ffmpeg"
	"nova.home.arpa/nova/workloads/camera/footage"
)

// patience is how long a call waits for a picture.
const patience = 8 * time.Second

var callers = rpc.Callers{
	camerav1.FootageService_GetStill_FullMethodName:           {pki.Dashboard},
	camerav1.FootageService_GetLiveSegment_FullMethodName:     {pki.Dashboard},
	camerav1.FootageService_GetTimeline_FullMethodName:        {pki.Dashboard},
	camerav1.FootageService_GetRecordedSegment_FullMethodName: {pki.Dashboard},
	camerav1.FootageService_RetryStream_FullMethodName:        {pki.Dashboard},
}

type service struct {
	camerav1.UnimplementedFootageServiceServer
	*Camera
}

// admit answers alike for a camera that is not there and one that the visitor may not see.
func (s *service) admit(ctx context.Context, camera string) (*lineup, error) {
	current := s.current.Now()
	if current == nil || !current.viewers[camera].Admits(rpc.Visitor(ctx)) {
		return nil, status.Errorf(codes.NotFound, "there is no camera %q that you may see", camera)
	}
	return current, nil
}

// look also tells the stream that somebody is watching.
func (s *service) look(ctx context.Context, camera string) (*stream, error) {
	current, err := s.admit(ctx, camera)
	if err != nil {
		return nil, err
	}
	found := current.streams[camera].stream
	if found == nil {
		return nil, status.Errorf(codes.FailedPrecondition, "the camera %q gives only Home Assistant's stills", camera)
	}
	found.looked.Set(time.Now())
	return found, nil
}

func (s *service) GetStill(ctx context.Context, request *camerav1.GetStillRequest) (*camerav1.GetStillResponse, error) {
	stream, err := s.look(ctx, request.GetCamera())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		image, changed := stream.still.Get()
		if image != nil {
			return &camerav1.GetStillResponse{Still: &camerav1.Still{Image: image, MediaType: "image/jpeg"}}, nil
		}
		// A browser has few connections, and a dead camera must not hold one.
		if problem := stream.health.Now().GetProblem(); problem != "" {
			return nil, status.Error(codes.FailedPrecondition, problem)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, status.Error(codes.FailedPrecondition, "no picture has come yet")
		}
	}
}

func (s *service) GetLiveSegment(ctx context.Context, request *camerav1.GetLiveSegmentRequest) (*camerav1.GetLiveSegmentResponse, error) {
	stream, err := s.look(ctx, request.GetCamera())
	if err != nil {
		return nil, err
	}
	var after time.Time
	if request.GetAfter() != nil {
		after = request.GetAfter().AsTime()
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for recent := range stream.live.All(ctx) {
		if picked, found := pick(recent, after, time.Now()); found {
			segment, err := segmentOf(picked.Span, picked.video)
			return &camerav1.GetLiveSegmentResponse{Segment: segment}, err
		}
	}
	return &camerav1.GetLiveSegmentResponse{}, nil
}

func (s *service) GetTimeline(ctx context.Context, request *camerav1.GetTimelineRequest) (*camerav1.GetTimelineResponse, error) {
	if _, err := s.admit(ctx, request.GetCamera()); err != nil {
		return nil, err
	}
	spans, bytes, limits := s.archive.Reel(request.GetCamera()).Timeline()
	timeline := &camerav1.GetTimelineResponse{
		Now: timestamppb.Now(), Bytes: bytes, Limits: &camerav1.Limits{Window: durationpb.New(limits.Window), Bytes: limits.Bytes},
	}
	for _, span := range spans {
		timeline.Spans = append(timeline.Spans, spanOf(span))
	}
	return timeline, nil
}

func (s *service) GetRecordedSegment(ctx context.Context, request *camerav1.GetRecordedSegmentRequest) (*camerav1.GetRecordedSegmentResponse, error) {
	if _, err := s.admit(ctx, request.GetCamera()); err != nil {
		return nil, err
	}
	reel := s.archive.Reel(request.GetCamera())
	for after := request.GetAfter().AsTime(); ; {
		span, video, err := reel.Read(after)
		if err != nil {
			return nil, status.Errorf(codes.Internal, "read the footage: %v", err)
		}
		if video == nil {
			return &camerav1.GetRecordedSegmentResponse{}, nil
		}
		// A power cut can spoil a file, which must not hide those after it.
		if segment, err := segmentOf(span, video); err == nil {
			return &camerav1.GetRecordedSegmentResponse{Segment: segment}, nil
		}
		after = span.End
	}
}

func (s *service) RetryStream(ctx context.Context, request *camerav1.RetryStreamRequest) (*camerav1.RetryStreamResponse, error) {
	stream, err := s.look(ctx, request.GetCamera())
	if err != nil {
		return nil, err
	}
	stream.retried.Set(struct{}{})
	return &camerav1.RetryStreamResponse{}, nil
}

func spanOf(span footage.Span) *camerav1.Span {
	return &camerav1.Span{Start: timestamppb.New(span.Start), End: timestamppb.New(span.End)}
}

func segmentOf(span footage.Span, video []byte) (*camerav1.Segment, error) {
	mediaType, err := ffmpeg.MediaType(video)
	return &camerav1.Segment{Span: spanOf(span), MediaType: mediaType, Video: video}, err
}
