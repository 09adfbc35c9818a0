// Package document keeps the text of uploaded files and watched folders in the search index. It
// never reads a file itself: outside does.
package document

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	documentv1 "nova.home.arpa/nova/api/proto/nova/document/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

const maxPage = 500

// Callers says who may use the service.
var Callers = rpc.Callers{
	documentv1.DocumentService_ListDocuments_FullMethodName:  {pki.Dashboard, pki.CLI},
	documentv1.DocumentService_ReadDocument_FullMethodName:   {pki.Dashboard, pki.CLI},
	documentv1.DocumentService_UploadDocument_FullMethodName: {pki.Dashboard, pki.CLI},
	documentv1.DocumentService_ForgetDocument_FullMethodName: {pki.Dashboard, pki.CLI},
	documentv1.DocumentService_RereadDocument_FullMethodName: {pki.Dashboard, pki.CLI},
}

// Deps are what the service works with.
type Deps struct {
	Index    *search.Index
	Compiled *latest.Value[*config.Compiled]
	// Extractor is nil where outside does not run.
	Extractor outsidev1.ExtractServiceClient
	// InCluster says that folders are on claims.
	InCluster bool
}

// Service implements DocumentService.
type Service struct {
	documentv1.UnimplementedDocumentServiceServer
	Deps
	db *sql.DB
	// changing is held while the documents change, and never while a file is being read.
	changing sync.Mutex
	purges   atomic.Int64
	// folders is how each watched folder last fared, by its name. Only Run sets it.
	folders latest.Value[map[string]outcome]
	look    chan struct{}
	// suspect is the file that was being read when outside last went away. Only Run uses it.
	suspect string
}

// New migrates the service's table.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	files, _ := fs.Sub(migrations, "migrations") // The name is valid.
	if err := store.Migrate(ctx, db, "document", files); err != nil {
		return nil, err
	}
	s := &Service{Deps: deps, db: db, look: make(chan struct{}, 1)}
	return s, s.sweep(ctx)
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { documentv1.RegisterDocumentServiceServer(server, s) }

// ListDocuments implements DocumentService.
func (s *Service) ListDocuments(ctx context.Context, request *documentv1.ListDocumentsRequest) (*documentv1.ListDocumentsResponse, error) {
	compiled := s.Compiled.Now()
	owners := search.OwnersFor(ctx, compiled)
	if len(owners) == 0 {
		return &documentv1.ListDocumentsResponse{}, nil
	}
	after, err := page.After(request)
	if err != nil {
		return nil, err
	}
	afterID, afterName, _ := strings.Cut(cmp.Or(after, &page.Key{}).Name, " ")
	limit := page.Size(request, page.Usual)
	found, err := s.find(ctx, `whole AND person IN (?, ?) AND (name, id) > (?, ?) ORDER BY name, id LIMIT ?`, owners[0], owners[len(owners)-1], afterName, afterID, limit+1)
	if err != nil {
		return nil, err
	}
	response := &documentv1.ListDocumentsResponse{ByMeaning: s.Index.Meaning()}
	if len(found) > limit {
		found = found[:limit]
		response.NextPageToken = page.Token(request, page.Key{Name: found[limit-1].id + " " + found[limit-1].name})
	}
	for _, r := range found {
		response.Documents = append(response.Documents, r.proto())
	}
	if response.Folders, err = s.describeFolders(ctx, compiled, owners); err != nil || !response.GetByMeaning() {
		return response, err
	}
	_, waiting, err := s.Index.Backlog(ctx, owners...)
	response.Waiting = uint32(waiting)
	return response, err
}

// visible answers alike for a document that is another's and for one that does not exist.
func (s *Service) visible(ctx context.Context, id string) (record, error) {
	found, err := s.find(ctx, `whole AND id = ?`, id)
	if err != nil {
		return record{}, err
	}
	if len(found) == 0 || !slices.Contains(search.OwnersFor(ctx, s.Compiled.Now()), found[0].person) {
		return record{}, status.Error(codes.NotFound, "there is no such document; it may have changed or been forgotten, so list them again")
	}
	return found[0], nil
}

func (s *Service) changeable(ctx context.Context, id string) (record, error) {
	r, err := s.visible(ctx, id)
	if err == nil && r.person == search.Household {
		err = rpc.Require(ctx, accessv1.Right_RIGHT_CONFIGURE)
	}
	return r, err
}

// ReadDocument implements DocumentService.
func (s *Service) ReadDocument(ctx context.Context, request *documentv1.ReadDocumentRequest) (*documentv1.ReadDocumentResponse, error) {
	r, err := s.visible(ctx, request.GetId())
	if err != nil {
		return nil, err
	}
	passages, err := s.Index.Parts(ctx, search.Document, r.id, int(request.GetFirst()), int(min(cmp.Or(request.GetLimit(), 50), maxPage)))
	response := &documentv1.ReadDocumentResponse{Document: r.proto()}
	for _, p := range passages {
		response.Passages = append(response.Passages, &documentv1.Passage{Part: uint32(p.Part), Page: uint32(p.Page), Text: p.Text})
	}
	return response, err
}

// ForgetDocument implements DocumentService. It finishes whatever becomes of the caller.
func (s *Service) ForgetDocument(ctx context.Context, request *documentv1.ForgetDocumentRequest) (*documentv1.ForgetDocumentResponse, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	ctx = context.WithoutCancel(ctx)
	r, err := s.changeable(ctx, request.GetId())
	switch {
	case err != nil:
	case r.folder == "":
		_, err = s.discard(ctx, `id = ?`, r.id)
	default:
		r.forgotten, r.problem = true, ""
		_, err = s.keep(ctx, r, nil)
	}
	return &documentv1.ForgetDocumentResponse{}, err
}

// RereadDocument implements DocumentService.
func (s *Service) RereadDocument(ctx context.Context, request *documentv1.RereadDocumentRequest) (*documentv1.RereadDocumentResponse, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	r, err := s.changeable(ctx, request.GetId())
	if err != nil {
		return nil, err
	}
	if r.folder == "" {
		return nil, status.Error(codes.FailedPrecondition, "Nova keeps an upload's text and not its file, so upload it again")
	}
	r.forgotten, r.revision, r.problem = false, "", ""
	if err := s.write(ctx, r, true); err != nil {
		return nil, err
	}
	select {
	case s.look <- struct{}{}:
	default:
	}
	return &documentv1.RereadDocumentResponse{}, nil
}
