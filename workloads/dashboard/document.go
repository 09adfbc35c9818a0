package dashboard

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	documentv1 "nova.home.arpa/nova/api/proto/nova/document/v1"
	searchv1 "nova.home.arpa/nova/api/proto/nova/search/v1"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	maxDocumentBytes = 200 << 20
	uploadChunkBytes = 256 << 10
)

func registerDocument(ctx context.Context, mux *runtime.ServeMux, to backends) error {
	documents := documentv1.NewDocumentServiceClient(to.home)
	export := func(w http.ResponseWriter, r *http.Request, _ map[string]string) { exportDocument(w, r, documents) }
	return errors.Join(
		documentv1.RegisterDocumentServiceHandlerClient(ctx, mux, documents),
		searchv1.RegisterSearchServiceHandlerClient(ctx, mux, searchv1.NewSearchServiceClient(to.home)),
		mux.HandlePath(http.MethodGet, "/api/v1/documents/export", export), // GET /api/v1/documents/export
	)
}

// exportDocument sends all of a document's text as a file.
func exportDocument(w http.ResponseWriter, r *http.Request, documents documentv1.DocumentServiceClient) {
	request := &documentv1.ReadDocumentRequest{Id: strings.ToValidUTF8(r.URL.Query().Get("id"), "?"), Limit: math.MaxUint32}
	for {
		read, err := documents.ReadDocument(r.Context(), request)
		switch {
		case err != nil && request.GetFirst() > 0:
			panic(http.ErrAbortHandler) // Half a file must not look whole.
		case err != nil:
			writeError(w, err)
			return
		case request.GetFirst() == 0:
			name := path.Base(read.GetDocument().GetName())
			w.Header().Set("Content-Type", "text/plain; charset=utf-8")
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": strings.TrimSuffix(name, path.Ext(name)) + ".txt"}))
		}
		for _, passage := range read.GetPassages() {
			_, _ = io.WriteString(w, passage.GetText()+"\n\n")
			request.First = passage.GetPart() + 1
		}
		if len(read.GetPassages()) == 0 || request.GetFirst() >= read.GetDocument().GetPassages() {
			return
		}
	}
}

// uploadDocument takes the file itself as its body, and hands it on as it comes.
func (s *server) uploadDocument(w http.ResponseWriter, r *http.Request) {
	tooLarge := problem.BodyTooLarge.Errorf("the file is over the limit of %d MiB; split it, or save it without its pictures", maxDocumentBytes>>20)
	if r.ContentLength > maxDocumentBytes {
		writeError(w, tooLarge)
		return
	}
	first := &documentv1.UploadDocumentRequest{Name: strings.ToValidUTF8(r.URL.Query().Get("name"), "?")}
	if given := r.URL.Query().Get("household"); given != "" {
		var err error
		if first.Household, err = strconv.ParseBool(given); err != nil {
			writeError(w, status.Error(codes.InvalidArgument, "household is true or false"))
			return
		}
	}
	stream, err := documentv1.NewDocumentServiceClient(s.home).UploadDocument(r.Context())
	if err != nil {
		writeError(w, err)
		return
	}
	// Why home takes no more is in its answer.
	errRefused := errors.New("home takes no more")
	chunks := bufio.NewWriterSize(rpc.ChunkWriter(func(chunk []byte) error {
		if stream.Send(&documentv1.UploadDocumentRequest{Chunk: chunk}) != nil {
			return errRefused
		}
		return nil
	}), uploadChunkBytes)
	if stream.Send(first) == nil {
		if _, err = chunks.ReadFrom(http.MaxBytesReader(w, r.Body, maxDocumentBytes)); err == nil {
			err = chunks.Flush()
		}
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		writeError(w, tooLarge)
	} else if err != nil && !errors.Is(err, errRefused) {
		writeError(w, status.Errorf(codes.InvalidArgument, "the file did not arrive whole, and was not kept: %v", err))
	} else if response, err := stream.CloseAndRecv(); err != nil {
		writeError(w, err)
	} else {
		writeJSON(w, http.StatusOK, response)
	}
}
