package tools

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

type book struct {
	Title string `json:"title"`
}

// library is a real MCP server behind a token. It counts its calls.
func library(t *testing.T, options *mcp.StreamableHTTPOptions) (*Service, *outsidev1.ToolServer, *atomic.Int32) {
	calls := &atomic.Int32{}
	server := mcp.NewServer(&mcp.Implementation{Name: "library"}, nil)
	var web *httptest.Server
	mcp.AddTool(server, &mcp.Tool{Name: "find", Description: "Finds a book."}, func(_ context.Context, _ *mcp.CallToolRequest, in book) (*mcp.CallToolResult, any, error) {
		switch calls.Add(1); in.Title {
		case "lost":
			return nil, nil, errors.New("no such book")
		case "fire":
			web.CloseClientConnections()
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Title + " is on shelf 4"}}}, nil, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	web = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case r.Header.Get("Authorization") != "Bearer sesame":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(web.Close)
	s := &Service{SecretsDir: t.TempDir()}
	if err := os.WriteFile(filepath.Join(s.SecretsDir, "token"), []byte("\ufeffsesame\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return s, &outsidev1.ToolServer{Url: web.URL + "/mcp?key=private", TokenSecret: "token", AllowedAddresses: []string{web.Listener.Addr().String()}}, calls
}

func TestToolsAreListedAndCalledOnce(t *testing.T) {
	for _, options := range []*mcp.StreamableHTTPOptions{nil, {Stateless: true, JSONResponse: true}} {
		s, server, calls := library(t, options)
		listed, err := s.ListTools(t.Context(), &outsidev1.ListToolsRequest{Server: server})
		if tools := listed.GetTools(); len(tools) != 1 || tools[0].GetDescription() != "Finds a book." || !strings.Contains(tools[0].GetInputSchema(), `"title"`) {
			t.Fatalf("got %v, %v", listed, err)
		}
		for _, c := range []struct {
			name, arguments, text string
			failed                bool
			code                  codes.Code
			calls                 int32
		}{
			{name: "find", arguments: `{"title":"Zoë"}`, text: "Zoë is on shelf 4", calls: 1},
			{name: "find", arguments: `{"title":"lost"}`, text: "no such book", failed: true, calls: 1},
			{name: "find", arguments: `{"title":4}`, text: "title", failed: true},
			{name: "burn", arguments: `{}`, text: "burn", failed: true},
			{name: "find", arguments: `{"title":"fire"}`, code: codes.Aborted, calls: 1},
		} {
			got, err := s.CallTool(t.Context(), &outsidev1.CallToolRequest{Server: server, Name: c.name, Arguments: c.arguments})
			if made := calls.Swap(0); status.Code(err) != c.code || !strings.Contains(got.GetText(), c.text) || got.GetFailed() != c.failed || made != c.calls {
				t.Errorf("%+v: got %v, %v after %d calls", c, got, err, made)
			}
		}
	}
}

func TestTroubleBeforeACallSaysThatNoneWasSent(t *testing.T) {
	for words, spoil := range map[string]func(*outsidev1.ToolServer){
		"allowedAddresses":           func(s *outsidev1.ToolServer) { s.AllowedAddresses = nil },
		"answered 401":               func(s *outsidev1.ToolServer) { s.TokenSecret = "" },
		"the Secret gone is missing": func(s *outsidev1.ToolServer) { s.TokenSecret = "gone" },
		"answered 307":               func(s *outsidev1.ToolServer) { s.Url = strings.Replace(s.GetUrl(), "/mcp", "/moved", 1) },
	} {
		s, server, calls := library(t, nil)
		spoil(server)
		_, err := s.CallTool(t.Context(), &outsidev1.CallToolRequest{Server: server, Name: "find", Arguments: `{"title":"Emma"}`})
		if status.Code(err) != codes.FailedPrecondition || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "=private") || calls.Load() > 0 {
			t.Errorf("got %v after %d calls, want %q", err, calls.Load(), words)
		}
	}
}
