// Package tools calls the owner's MCP servers, over Streamable HTTP.
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

const (
	listTimeout = 15 * time.Second
	// callTimeout allows for an agent.
	callTimeout = 10 * time.Minute
	maxTools    = 1000
	maxText     = 16 << 10
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	outsidev1.ToolService_ListTools_FullMethodName: {pki.Home},
	outsidev1.ToolService_CallTool_FullMethodName:  {pki.Home},
}

// Service implements ToolService, with a session for each request.
type Service struct {
	outsidev1.UnimplementedToolServiceServer
	SecretsDir string
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { outsidev1.RegisterToolServiceServer(server, s) }

// ListTools implements ToolService.
func (s *Service) ListTools(ctx context.Context, request *outsidev1.ListToolsRequest) (*outsidev1.ListToolsResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	session, err := s.connect(ctx, request.GetServer())
	if err != nil {
		return nil, err
	}
	defer session.close()
	response := &outsidev1.ListToolsResponse{}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, status.Error(codes.FailedPrecondition, session.explain(err))
		}
		schema, _ := json.Marshal(tool.InputSchema) // It was decoded from JSON.
		response.Tools = append(response.Tools, &outsidev1.Tool{Name: cut(tool.Name), Description: cut(tool.Description), InputSchema: cut(string(schema))})
		if len(response.GetTools()) == maxTools {
			break
		}
	}
	return response, nil
}

// CallTool implements ToolService.
func (s *Service) CallTool(ctx context.Context, request *outsidev1.CallToolRequest) (*outsidev1.CallToolResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	session, err := s.connect(ctx, request.GetServer())
	if err != nil {
		return nil, err
	}
	defer session.close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: request.GetName(), Arguments: json.RawMessage(request.GetArguments())})
	if refusal, answered := errors.AsType[*jsonrpc.Error](err); answered && (refusal.Code == jsonrpc.CodeInvalidParams || refusal.Code == jsonrpc.CodeMethodNotFound) {
		return &outsidev1.CallToolResponse{Text: cut(refusal.Message), Failed: true}, nil
	} else if err != nil {
		return nil, status.Error(codes.Aborted, session.explain(err))
	}
	if result.NeedsInput() {
		return &outsidev1.CallToolResponse{Text: "the tool asks a question back, which a task cannot answer", Failed: true}, nil
	}
	return &outsidev1.CallToolResponse{Text: cut(textOf(result)), Failed: result.IsError}, nil
}

func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, content.Text)
		case *mcp.ResourceLink:
			parts = append(parts, fmt.Sprintf("%s (%s)", cmp.Or(content.Title, content.Name), content.URI))
		case *mcp.EmbeddedResource:
			if content.Resource != nil {
				parts = append(parts, cmp.Or(content.Resource.Text, "(a file)"))
			}
		default:
			parts = append(parts, "(a picture or a sound)")
		}
	}
	if len(parts) == 0 && result.StructuredContent != nil {
		encoded, _ := json.Marshal(result.StructuredContent) // It was decoded from JSON.
		return string(encoded)
	}
	return strings.Join(parts, "\n")
}

func cut(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxText)], "") }
