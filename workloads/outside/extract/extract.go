// Package extract takes the text out of documents: plain text, Markdown, HTML and PDF. Whatever a
// file holds, reading it takes bounded memory and time.
package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	maxFileBytes = 200 << 20
	patience     = 5 * time.Minute
)

// The formats.
const (
	formatText     = "text"
	formatMarkdown = "markdown"
	formatHTML     = "html"
	formatPDF      = "pdf"
)

var formats = map[string]string{
	".txt": formatText, ".text": formatText, ".md": formatMarkdown, ".markdown": formatMarkdown,
	".html": formatHTML, ".htm": formatHTML, ".xhtml": formatHTML, ".pdf": formatPDF,
}

func formatOf(name string) string { return formats[strings.ToLower(path.Ext(name))] }

// unfit says why a file will never do.
func unfit(format string, args ...any) error {
	return status.Errorf(codes.InvalidArgument, format, args...)
}

var (
	errFormat   = unfit("Nova reads files whose names end in .txt, .md, .html or .pdf; save or print it as one of those")
	errTooLarge = unfit("it is over the limit of %d MiB; split it, or save it without its pictures", maxFileBytes>>20)
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	outsidev1.ExtractService_ExtractUpload_FullMethodName: {pki.Home},
	outsidev1.ExtractService_ListFolder_FullMethodName:    {pki.Home},
	outsidev1.ExtractService_ExtractFile_FullMethodName:   {pki.Home},
}

// Service implements ExtractService. It reads one file at a time.
type Service struct {
	outsidev1.UnimplementedExtractServiceServer
	slot chan struct{}
	pdf  pdfReader
}

// New returns a service, which holds nothing until it is given a file.
func New() *Service { return &Service{slot: make(chan struct{}, 1)} }

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterExtractServiceServer(server, s) }

// ExtractUpload implements ExtractService.
func (s *Service) ExtractUpload(stream grpc.ClientStreamingServer[outsidev1.ExtractUploadRequest, outsidev1.ExtractUploadResponse]) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	format := formatOf(first.GetName())
	if format == "" {
		return errFormat
	}
	chunks := &rpc.ChunkReader[*outsidev1.ExtractUploadRequest]{Receive: stream.Recv, Rest: first.GetChunk()}
	file, release, err := spool(io.LimitReader(chunks, maxFileBytes+1))
	if err != nil {
		return fmt.Errorf("hold the file while it is read: %w", err)
	}
	defer release()
	extract, err := s.extract(stream.Context(), format, file)
	if err != nil {
		return err
	}
	return stream.SendAndClose(&outsidev1.ExtractUploadResponse{Extract: extract})
}

func (s *Service) extract(ctx context.Context, format string, file *io.SectionReader) (_ *outsidev1.Extract, err error) {
	switch {
	case file.Size() == 0:
		return nil, unfit("it is empty")
	case file.Size() > maxFileBytes:
		return nil, errTooLarge
	}
	select {
	case s.slot <- struct{}{}:
		defer func() { <-s.slot }()
	case <-ctx.Done():
		return nil, status.FromContextError(ctx.Err()).Err()
	}
	reading, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer func() {
		switch failure := recover(); {
		case failure != nil:
			err = unfit("it is damaged; save it again")
		case err == nil:
		case ctx.Err() != nil:
			err = status.FromContextError(ctx.Err()).Err()
		case errors.Is(reading.Err(), context.DeadlineExceeded):
			err = unfit("it could not be read in %.0f minutes; split it, or save it again", patience.Minutes())
		}
	}()
	out := &excerpts{Extract: &outsidev1.Extract{Format: format, Bytes: uint32(file.Size())}}
	if format == formatPDF {
		err = s.pdf.read(reading, file, out)
	} else {
		err = readWritten(reading, format, file, out)
	}
	if out.flush(); err == nil && out.err == nil && len(out.Excerpts) == 0 {
		err = unfit("it has no text in it")
	}
	if out.err != nil {
		err = out.err
	}
	return out.Extract, err
}
