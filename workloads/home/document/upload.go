package document

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	documentv1 "nova.home.arpa/nova/api/proto/nova/document/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/search"
)

const maxNameLength = 255

type upload = grpc.ClientStreamingServer[documentv1.UploadDocumentRequest, documentv1.UploadDocumentResponse]

var errNoOutside = status.Error(codes.Unavailable, "the part of Nova that reads files, outside, is not answering; in a cluster it runs once the Household has spec.documents")

// UploadDocument implements DocumentService.
func (s *Service) UploadDocument(stream upload) error {
	ctx, purges := stream.Context(), s.purges.Load()
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	r, err := s.placeFor(ctx, first)
	if err != nil {
		return err
	}
	extract, err := s.extractUpload(stream, first, r.name)
	if err != nil {
		return err
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.purges.Load() != purges {
		return status.Error(codes.Aborted, "someone was purged while the file was being read, so it was not kept; upload it again")
	}
	if r, err = s.keep(ctx, r, extract); err != nil {
		return err
	}
	return stream.SendAndClose(&documentv1.UploadDocumentResponse{Document: r.proto()})
}

// placeFor says whose an upload will be and what it is called, if the visitor may make it.
func (s *Service) placeFor(ctx context.Context, first *documentv1.UploadDocumentRequest) (record, error) {
	person := rpc.Visitor(ctx).GetPerson()
	if person == "" {
		return record{}, status.Error(codes.PermissionDenied, "a wall panel cannot add documents; sign in on your own device")
	}
	owners := search.OwnersFor(ctx, s.Compiled.Now())
	if len(owners) == 0 {
		return record{}, status.Error(codes.PermissionDenied, "a guest cannot add documents")
	}
	name := first.GetName()
	name = readable(name[strings.LastIndexAny(name, `/\`)+1:])
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return record{}, status.Errorf(codes.InvalidArgument, "give the file's name, of at most %d characters, such as boiler.pdf", maxNameLength)
	}
	r := record{person: person, addedBy: person, path: name, name: name}
	switch {
	case first.GetHousehold():
		r.person = search.Household
		return r, rpc.Require(ctx, accessv1.Right_RIGHT_CONFIGURE)
	case !slices.Contains(owners, person):
		return r, status.Error(codes.PermissionDenied, "a token reaches only the household's documents; add household=true")
	default:
		return r, nil
	}
}

// readable makes one line of a file's name, spelt the same whether a Mac or another computer saved it.
func readable(name string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, norm.NFC.String(name)))
}

// extractUpload hands the file on as it comes, so that home never holds it.
func (s *Service) extractUpload(from upload, first *documentv1.UploadDocumentRequest, name string) (*outsidev1.Extract, error) {
	if s.Extractor == nil {
		return nil, errNoOutside
	}
	to, err := s.Extractor.ExtractUpload(from.Context())
	if err != nil {
		return nil, explain(err)
	}
	// A failure to send is told by the answer.
	for next := (&outsidev1.ExtractUploadRequest{Name: name, Chunk: first.GetChunk()}); to.Send(next) == nil; {
		more, err := from.Recv()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		next = &outsidev1.ExtractUploadRequest{Chunk: more.GetChunk()}
	}
	response, err := to.CloseAndRecv()
	if status.Code(err) == codes.InvalidArgument {
		return nil, status.Errorf(codes.InvalidArgument, "%s was not kept: %s", name, status.Convert(err).Message())
	}
	return response.GetExtract(), explain(err)
}

func explain(err error) error {
	if status.Code(err) == codes.Unavailable {
		return errNoOutside
	}
	return err
}
