package model

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/secrets"
)

const (
	maxReplyTokens = 320
	// maxStreamBytes allows for each token's envelope, and stops a server that ignores max_tokens.
	maxStreamBytes = 1 << 20
)

// complete starts a chat completion, and returns its text as it is generated. Ending ctx closes it.
func (c *Client) complete(ctx context.Context, engine *householdv1.Engine, system, user string, maxTokens int) (io.Reader, error) {
	context.AfterFunc(ctx, c.Precedence.Claim())
	return c.stream(ctx, engine, system, user, replySchema, maxTokens)
}

func (c *Client) stream(ctx context.Context, engine *householdv1.Engine, system, user string, schema json.RawMessage, maxTokens int) (io.Reader, error) {
	body, err := json.Marshal(map[string]any{
		"model":    engine.GetModel(),
		"messages": []map[string]string{{"role": "system", "content": system}, {"role": "user", "content": user}},
		// llama-server silently ignores a schema that is not nested like this.
		"response_format": map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "schema": schema}},
		"stream":          true,
		"max_tokens":      maxTokens,
		"temperature":     0,
		// Thinking takes many seconds. Ollama reads the first of these, and llama-server the second.
		"reasoning_effort":     "none",
		"chat_template_kwargs": map[string]bool{"enable_thinking": false},
	})
	if err != nil {
		return nil, err
	}
	response, err := c.post(ctx, engine, body)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { response.Body.Close() })
	return &completion{lines: bufio.NewScanner(io.LimitReader(response.Body, maxStreamBytes))}, nil
}

// post tries each address in turn, moving on from one that is down or still loading.
func (c *Client) post(ctx context.Context, engine *householdv1.Engine, body []byte) (*http.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	if engine.GetSecret() != "" {
		key, err := secrets.Read(filepath.Join(c.secretsDir, engine.GetSecret()))
		if err != nil {
			return nil, fmt.Errorf("%w: read its API key: %w", errUnreachable, err)
		}
		header.Set("Authorization", "Bearer "+key)
	}
	failure := fmt.Errorf("%w: it is not running", errUnreachable)
	for _, address := range engine.GetAddresses() {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(address, "/")+"/chat/completions", bytes.NewReader(body))
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errUnreachable, err)
		}
		request.Header = header
		response, err := c.HTTP.Do(request)
		if err != nil {
			failure = fmt.Errorf("%w: %w", errUnreachable, err)
			continue
		}
		if response.StatusCode == http.StatusOK {
			return response, nil
		}
		// An error's body may quote the prompt, which has no place in a log.
		response.Body.Close()
		if response.StatusCode != http.StatusServiceUnavailable {
			return nil, fmt.Errorf("%w: %s answered %s; check the engine's address, model and API key", errRefused, address, response.Status)
		}
		failure = fmt.Errorf("%w: %s is loading or busy", errUnreachable, address)
	}
	return nil, failure
}

// completion reads the text out of a stream of server-sent events.
type completion struct {
	lines  *bufio.Scanner
	unread strings.Reader
}

func (c *completion) Read(p []byte) (int, error) {
	for c.unread.Len() == 0 {
		if !c.lines.Scan() {
			return 0, errors.Join(io.ErrUnexpectedEOF, c.lines.Err())
		}
		data, isData := strings.CutPrefix(c.lines.Text(), "data:")
		if !isData {
			continue
		}
		if strings.TrimSpace(data) == "[DONE]" {
			return 0, io.ErrUnexpectedEOF
		}
		var event struct {
			Choices []struct{ Delta struct{ Content string } }
		}
		if json.Unmarshal([]byte(data), &event) != nil {
			return 0, errGarbled
		}
		if len(event.Choices) > 0 {
			c.unread.Reset(event.Choices[0].Delta.Content)
		}
	}
	return c.unread.Read(p)
}
