// Package smol makes the chat models of tests and benchmarks: Hugging Face's SmolLM2 (Apache-2.0).
// Its makers publish it as safetensors, which this package rewrites in llama.cpp's format.
package smol

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"nova.home.arpa/nova/internal/cache"
)

// Smallest is the model that tests use.
const Smallest = "SmolLM2-135M-Instruct"

const (
	ggufAlignment = 32
	ggufUint32    = uint32(4)
	ggufInt32     = uint32(5)
	ggufFloat32   = uint32(6)
	ggufString    = uint32(8)
	ggufArray     = uint32(9)
	tokenNormal   = int32(1)
	tokenControl  = int32(3)
)

var tensorNames = strings.NewReplacer(
	"model.embed_tokens", "token_embd", "model.norm", "output_norm", "model.layers", "blk",
	"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm",
	"self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k", "self_attn.v_proj", "attn_v", "self_attn.o_proj", "attn_output",
	"mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down",
)

type llamaConfig struct {
	Width       uint32  `json:"hidden_size"`
	FeedForward uint32  `json:"intermediate_size"`
	Context     uint32  `json:"max_position_embeddings"`
	Heads       uint32  `json:"num_attention_heads"`
	KeyHeads    uint32  `json:"num_key_value_heads"`
	Layers      uint32  `json:"num_hidden_layers"`
	Epsilon     float32 `json:"rms_norm_eps"`
	RopeBase    float32 `json:"rope_theta"`
	First       uint32  `json:"bos_token_id"`
	Last        uint32  `json:"eos_token_id"`
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []uint64 `json:"shape"`
	Offsets [2]int   `json:"data_offsets"`
}

// Model returns a model's path in the cache, making it the first time.
func Model(name string) (string, error) {
	dir, err := cache.Dir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "test-models", name+"-F32.gguf")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Cleanup() }()
	out := &ggufWriter{Writer: bufio.NewWriter(file)}
	if err := errors.Join(out.convert(repository(name)), out.Flush()); err != nil {
		return "", fmt.Errorf("convert %s: %w", name, err)
	}
	return path, file.CloseAtomicallyReplace()
}

type repository string

func (r repository) download(name string) ([]byte, error) {
	response, err := http.Get("https://huggingface.co/HuggingFaceTB/" + string(r) + "/resolve/main/" + name)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("download %s: %s", name, response.Status)
	}
	return io.ReadAll(response.Body)
}

func (r repository) decode(name string, into any) error {
	content, err := r.download(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func metadata(from repository, config llamaConfig) (map[string]any, error) {
	var tokenizer struct {
		Added []struct{ ID int } `json:"added_tokens"`
		Model struct {
			Vocab  map[string]int
			Merges []string
		}
	}
	var chat struct {
		Template string `json:"chat_template"`
	}
	if err := errors.Join(from.decode("tokenizer.json", &tokenizer), from.decode("tokenizer_config.json", &chat)); err != nil {
		return nil, err
	}
	tokens := make([]string, len(tokenizer.Model.Vocab))
	for token, id := range tokenizer.Model.Vocab {
		tokens[id] = token
	}
	types := slices.Repeat([]int32{tokenNormal}, len(tokens))
	for _, added := range tokenizer.Added {
		types[added.ID] = tokenControl
	}
	return map[string]any{
		"general.architecture": "llama", "llama.block_count": config.Layers, "llama.context_length": config.Context,
		"llama.embedding_length": config.Width, "llama.feed_forward_length": config.FeedForward,
		"llama.attention.head_count": config.Heads, "llama.attention.head_count_kv": config.KeyHeads,
		"llama.attention.layer_norm_rms_epsilon": config.Epsilon, "llama.rope.freq_base": config.RopeBase,
		"tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": "smollm", "tokenizer.chat_template": chat.Template,
		"tokenizer.ggml.tokens": tokens, "tokenizer.ggml.token_type": types, "tokenizer.ggml.merges": tokenizer.Model.Merges,
		"tokenizer.ggml.bos_token_id": config.First, "tokenizer.ggml.eos_token_id": config.Last,
	}, nil
}

// ggufWriter leaves write errors to Flush.
type ggufWriter struct {
	*bufio.Writer
	written int
}

func (w *ggufWriter) convert(from repository) error {
	var config llamaConfig
	weights, err := from.download("model.safetensors")
	if err := errors.Join(err, from.decode("config.json", &config)); err != nil {
		return err
	}
	headerEnd := 8 + binary.LittleEndian.Uint64(weights)
	var tensors map[string]tensor
	fields, err := metadata(from, config)
	if err := errors.Join(err, json.Unmarshal(weights[8:headerEnd], &tensors)); err != nil {
		return err
	}
	delete(tensors, "__metadata__")
	names := slices.Sorted(maps.Keys(tensors))

	w.put([]byte("GGUF"), uint32(3), uint64(len(tensors)), uint64(len(fields)))
	for key, value := range fields {
		w.field(key, value)
	}
	var offset uint64
	for _, name := range names {
		t := tensors[name]
		if t.Type != "BF16" {
			return fmt.Errorf("%s is %s, and not BF16", name, t.Type)
		}
		shape := slices.Clone(t.Shape)
		slices.Reverse(shape)
		const float32Tensor = uint32(0)
		w.put(tensorNames.Replace(name), uint32(len(shape)), shape, float32Tensor, offset)
		offset += 2 * uint64(t.Offsets[1]-t.Offsets[0])
	}
	w.put(make([]byte, -w.written&(ggufAlignment-1)))
	for _, name := range names {
		data := weights[headerEnd:][tensors[name].Offsets[0]:tensors[name].Offsets[1]]
		if strings.Contains(name, "q_proj") || strings.Contains(name, "k_proj") {
			data = interleaveHalves(data, 2*int(config.Width), int(config.Width/config.Heads))
		}
		// A bfloat16 is the upper half of a float32.
		wide := make([]byte, 0, 2*len(data))
		for value := range slices.Chunk(data, 2) {
			wide = append(wide, 0, 0, value[0], value[1])
		}
		w.put(wide)
	}
	return nil
}

// interleaveHalves reorders each head's rows: transformers rotates a row with the one half a head
// away, and llama.cpp with its neighbour.
func interleaveHalves(data []byte, rowBytes, headRows int) []byte {
	var reordered []byte
	for head := range slices.Chunk(data, rowBytes*headRows) {
		rows := slices.Collect(slices.Chunk(head, rowBytes))
		for i := range headRows / 2 {
			reordered = append(append(reordered, rows[i]...), rows[headRows/2+i]...)
		}
	}
	return reordered
}

func (w *ggufWriter) field(key string, value any) {
	switch value := value.(type) {
	case uint32:
		w.put(key, ggufUint32, value)
	case float32:
		w.put(key, ggufFloat32, value)
	case string:
		w.put(key, ggufString, value)
	case []int32:
		w.put(key, ggufArray, ggufInt32, uint64(len(value)), value)
	case []string:
		w.put(key, ggufArray, ggufString, uint64(len(value)))
		for _, text := range value {
			w.put(text)
		}
	}
}

func (w *ggufWriter) put(values ...any) {
	for _, value := range values {
		if text, isText := value.(string); isText {
			w.put(uint64(len(text)), []byte(text))
			continue
		}
		_ = binary.Write(w, binary.LittleEndian, value)
		w.written += binary.Size(value)
	}
}
