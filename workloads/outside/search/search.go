// Package search asks a SearXNG, and reduces its answer to plain text.
package search

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/outside/fetch"
)

const (
	timeout    = 10 * time.Second
	maxBytes   = 2 << 20
	maxResults = 10
	maxTitle   = 200
	maxText    = 1000
	maxURL     = 2048
)

// Callers says who may use the service.
var Callers = rpc.Callers{outsidev1.SearchService_Search_FullMethodName: {pki.Home}}

// Service implements SearchService.
type Service struct {
	outsidev1.UnimplementedSearchServiceServer
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterSearchServiceServer(server, s) }

// Search implements SearchService.
func (*Service) Search(ctx context.Context, request *outsidev1.SearchRequest) (*outsidev1.SearchResponse, error) {
	results, err := Query(ctx, request)
	if err != nil {
		return nil, status.Error(codes.Aborted, err.Error())
	}
	return &outsidev1.SearchResponse{Results: results}, nil
}

// Query sends one request. Its errors are clauses for the householder.
func Query(ctx context.Context, query *outsidev1.SearchRequest) ([]*outsidev1.SearchResult, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	form := url.Values{"q": {literal(query.GetQuery())}, "format": {"json"}, "safesearch": {map[bool]string{false: "1", true: "2"}[query.GetStrict()]}}
	if query.GetLanguage() != "" {
		form.Set("language", query.GetLanguage())
	}
	// A form keeps the question out of a proxy's log.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(strings.TrimRight(query.GetUrl(), "/"), "/search")+"/search", strings.NewReader(form.Encode()))
	if err != nil {
		return nil, errors.New("the Household's spec.outside.search.url is not valid")
	}
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"application/json"}, "User-Agent": {"Nova"}}
	client, host := fetch.Policy{Allowed: query.GetAllowedAddresses()}.Client(), request.URL.Hostname()
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	if err != nil {
		return nil, fetch.Explain(host, err)
	}
	defer response.Body.Close()
	switch refusal := (&fetch.StatusError{Host: host, Code: response.StatusCode}); response.StatusCode {
	case http.StatusOK:
		return read(host, io.LimitReader(response.Body, maxBytes))
	case http.StatusForbidden:
		return nil, fmt.Errorf("%w; add json to search.formats in its settings.yml", refusal)
	case http.StatusTooManyRequests:
		return nil, fmt.Errorf("%w; turn its limiter off, or put Nova on its pass list", refusal)
	default:
		return nil, refusal
	}
}

// literal takes away SearXNG's operators, by which a word could choose an engine that has no safe search.
func literal(query string) string {
	words := strings.FieldsFunc(query, blank)
	for i, word := range words {
		words[i] = strings.TrimLeft(word, "!:<")
	}
	return strings.Join(words, " ")
}

func blank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// entry has the fields of an answer, an infobox and a result.
type entry struct {
	Answer, Infobox, Title, Content, Engine string
	URL, ID                                 string
}

func read(host string, body io.Reader) ([]*outsidev1.SearchResult, error) {
	var page struct {
		Answers, Infoboxes, Results []json.RawMessage
		Unresponsive                []json.RawMessage `json:"unresponsive_engines"`
	}
	if json.NewDecoder(body).Decode(&page) != nil || page.Results == nil {
		return nil, fmt.Errorf("%s sent something other than SearXNG's results", host)
	}
	var results []*outsidev1.SearchResult
	for _, list := range [][]json.RawMessage{page.Answers, page.Infoboxes, page.Results} {
		for _, raw := range list {
			var e entry
			// Engines differ, and a field of another type costs only that field.
			_ = json.Unmarshal(raw, &e)
			result := &outsidev1.SearchResult{Title: plain(cmp.Or(e.Infobox, e.Title), maxTitle), Text: plain(cmp.Or(e.Answer, e.Content), maxText)}
			if address, err := url.Parse(cmp.Or(e.URL, e.ID)); err == nil && (address.Scheme == "https" || address.Scheme == "http") && len(address.String()) <= maxURL {
				result.Url, result.Source = address.String(), strings.TrimPrefix(address.Hostname(), "www.")
			}
			result.Source = plain(cmp.Or(result.GetSource(), strings.TrimPrefix(e.Engine, "plugin: "), "SearXNG"), maxTitle)
			if result.GetTitle()+result.GetText() != "" && len(results) < maxResults {
				results = append(results, result)
			}
		}
	}
	if len(results) == 0 && len(page.Unresponsive) > 0 {
		return nil, fmt.Errorf("the search engines behind %s are not answering", host)
	}
	return results, nil
}

func plain(text string, limit int) string {
	text = strings.Join(strings.FieldsFunc(text, blank), " ")
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}
