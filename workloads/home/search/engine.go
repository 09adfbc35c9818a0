package search

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/secrets"
	"nova.home.arpa/nova/workloads/home/config"
)

// Engines keeps an Embedder for the household's embedding engine.
type Engines struct {
	Credentials *pki.Credentials
	SecretsDir  string
	// Current is nil while the household has no such engine, or it has no address.
	Current latest.Value[Embedder]
}

// Follow follows the configuration until ctx ends.
func (e *Engines) Follow(ctx context.Context, configuration *latest.Value[*config.Compiled]) error {
	var inUse *householdv1.Engine
	release := func() error { return nil }
	for compiled := range configuration.All(ctx) {
		var wanted *householdv1.Engine
		for _, engine := range compiled.Settings.GetEngines() {
			// The key is sent to the engine's address, so Home Assistant's token is never one.
			if engine.GetActive() && engine.GetRole() == string(v1.RoleEmbedding) && len(engine.GetAddresses()) > 0 &&
				(engine.GetSecret() == "" || engine.GetSecret() != compiled.Spec.Household.Spec.HomeAssistant.TokenSecretRef.Path()) {
				wanted = engine
			}
		}
		if proto.Equal(wanted, inUse) {
			continue
		}
		embedder, closeNext := e.connect(wanted)
		e.Current.Set(embedder)
		_ = release() // Nothing is sent on it any more.
		inUse, release = wanted, closeNext
	}
	return release()
}

func (e *Engines) connect(engine *householdv1.Engine) (_ Embedder, release func() error) {
	release = func() error { return nil }
	if engine == nil {
		return nil, release
	}
	address := engine.GetAddresses()[0]
	if engine.GetProtocol() == string(v1.ProtocolOpenAI) {
		server := OpenAI{URL: address, Model: engine.GetModel()}
		if engine.GetSecret() != "" {
			server.KeyFile = filepath.Join(e.SecretsDir, engine.GetSecret())
		}
		return server, release
	}
	conn, err := rpc.Dial(address, e.Credentials, pki.Engine)
	if err != nil {
		return nil, release // The engine's status says that it does not answer.
	}
	return Native{enginev1.NewEmbeddingServiceClient(conn)}, conn.Close
}

// Native is an engine that speaks Nova's own protocol.
type Native struct {
	Client enginev1.EmbeddingServiceClient
}

// Embed implements Embedder.
func (n Native) Embed(ctx context.Context, texts []string, query bool) (model string, vectors [][]float32, err error) {
	response, err := n.Client.EmbedTexts(ctx, &enginev1.EmbedTextsRequest{Texts: texts, Query: query})
	for _, vector := range response.GetVectors() {
		vectors = append(vectors, vector.GetValues())
	}
	return response.GetModel(), vectors, err
}

// OpenAI is a server with OpenAI's embeddings API.
type OpenAI struct {
	URL, Model, KeyFile string
}

const maxAnswerBytes = 32 << 20

// Embed implements Embedder.
func (o OpenAI) Embed(ctx context.Context, texts []string, _ bool) (model string, vectors [][]float32, err error) {
	body, _ := json.Marshal(struct { // It holds only strings.
		Model  string   `json:"model,omitempty"`
		Input  []string `json:"input"`
		Format string   `json:"encoding_format"`
	}{o.Model, texts, "float"})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(o.URL, "/")+"/embeddings", bytes.NewReader(body))
	if err != nil {
		return "", nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if o.KeyFile != "" {
		key, err := secrets.Read(o.KeyFile)
		if err != nil {
			return "", nil, fmt.Errorf("read the embedding engine's API key: %w", err)
		}
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", nil, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
	// llama-server answers 500 to a text that is too long for its batch.
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity, http.StatusInternalServerError:
		return "", nil, fmt.Errorf("%w: it answers %s", ErrRefused, response.Status)
	default:
		return "", nil, fmt.Errorf("the embedding engine answers %s; check its address, model and API key", response.Status)
	}
	type item struct {
		Index     int
		Embedding []float32
	}
	var answer struct {
		Model string
		Data  []item
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer); err != nil {
		return "", nil, fmt.Errorf("read the embedding engine's answer: %w", err)
	}
	slices.SortStableFunc(answer.Data, func(a, b item) int { return cmp.Compare(a.Index, b.Index) })
	for _, item := range answer.Data {
		vectors = append(vectors, item.Embedding)
	}
	return cmp.Or(answer.Model, o.Model), vectors, nil
}
