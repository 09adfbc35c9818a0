// Package source reduces a feed or a part of a page to plain text, for a Monitor.
package source

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/outside/fetch"
)

const (
	timeout  = 30 * time.Second
	maxBytes = 8 << 20
	maxItems = 500
	maxText  = 500
	maxLink  = 500
)

// Callers says who may use the service.
var Callers = rpc.Callers{outsidev1.SourceService_ReadSource_FullMethodName: {pki.Home}}

// Service implements SourceService.
type Service struct {
	outsidev1.UnimplementedSourceServiceServer
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterSourceServiceServer(server, s) }

// ReadSource implements SourceService.
func (*Service) ReadSource(ctx context.Context, request *outsidev1.ReadSourceRequest) (*outsidev1.ReadSourceResponse, error) {
	var items []*outsidev1.SourceItem
	d, err := download(ctx, request)
	switch {
	case err != nil:
	case request.GetSelector() == "":
		items, err = d.entries()
	default:
		items, err = d.part(request.GetSelector())
	}
	if err != nil {
		return nil, status.Error(codes.Aborted, err.Error())
	}
	return &outsidev1.ReadSourceResponse{Items: items}, nil
}

type document struct {
	// address is where the redirects ended.
	address     *url.URL
	contentType string
	content     []byte
}

func download(ctx context.Context, source *outsidev1.ReadSourceRequest) (document, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source.GetUrl(), nil)
	if err != nil {
		return document{}, errors.New("its url is not valid")
	}
	request.Header.Set("User-Agent", "Nova")
	client := fetch.Policy{Allowed: source.GetAllowedAddresses()}.Client()
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	if err != nil {
		return document{}, fetch.Explain(request.URL.Hostname(), err)
	}
	defer response.Body.Close()
	d := document{address: response.Request.URL, contentType: response.Header.Get("Content-Type")}
	host := d.address.Hostname()
	if response.StatusCode != http.StatusOK {
		return d, &fetch.StatusError{Host: host, Code: response.StatusCode}
	}
	if d.content, err = io.ReadAll(io.LimitReader(response.Body, maxBytes+1)); err != nil {
		return d, fetch.Explain(host, err)
	}
	if len(d.content) > maxBytes {
		return d, fmt.Errorf("%s sends more than %d MiB, which is Nova's limit", host, maxBytes>>20)
	}
	return d, nil
}

// link resolves a reference, and is empty unless that leads to the web.
func (d document) link(reference string) string {
	address, err := d.address.Parse(reference)
	if reference == "" || err != nil || address.Scheme != "https" && address.Scheme != "http" || len(address.String()) > maxLink || !utf8.ValidString(address.String()) {
		return ""
	}
	return address.String()
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

func shorten(text string) string {
	if utf8.RuneCountInString(text) > maxText {
		return fmt.Sprintf("%.*s…", maxText-1, text)
	}
	return text
}
