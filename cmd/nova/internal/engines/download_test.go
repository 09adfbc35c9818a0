package engines

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"nova.home.arpa/nova/internal/runtimes"
)

// hub serves one content under every name but "absent".
type hub struct {
	mu      sync.Mutex
	content []byte
	// cut is called in place of the second half of the next answer.
	cut    func()
	ranges []string
}

func startHub(t *testing.T) *hub {
	h := &hub{content: bytes.Repeat([]byte("weights "), 1000)}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("NOVA_CACHE", t.TempDir())
	return h
}

func (h *hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ranges = append(h.ranges, r.Header.Get("Range"))
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(h.content)))
	switch cut := h.cut; {
	case strings.HasSuffix(r.URL.Path, "absent"):
		http.NotFound(w, r)
	case cut != nil:
		h.cut = nil
		w.Header().Set("Content-Length", fmt.Sprint(len(h.content)))
		_, _ = w.Write(h.content[:len(h.content)/2])
		w.(http.Flusher).Flush()
		cut()
	default:
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(h.content))
	}
}

func (h *hub) check(t *testing.T, ranges ...string) {
	t.Helper()
	path, err := fetchWeights(t.Context())
	got, _ := os.ReadFile(path)
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil || !bytes.Equal(got, h.content) || !slices.Equal(h.ranges, ranges) {
		t.Errorf("got %d bytes by ranges %q, error %v; want the hub's %d by %q", len(got), h.ranges, err, len(h.content), ranges)
	}
}

func fetchWeights(ctx context.Context) (string, error) {
	return FetchFile(ctx, "maker/model", "", "weights", func(string) {})
}

func TestABrokenTransferResumes(t *testing.T) {
	h := startHub(t)
	h.cut = func() {}
	h.check(t, "", "bytes=4000-")
}

func TestTheNextStartResumesAnInterruptedDownload(t *testing.T) {
	h := startHub(t)
	ctx, interrupt := context.WithCancel(t.Context())
	h.cut = func() {
		for ; t.Context().Err() == nil; time.Sleep(time.Millisecond) {
			if parts, _ := filepath.Glob(filepath.Join(os.Getenv("NOVA_CACHE"), "models/*/weights.part")); len(parts) == 1 {
				if part, _ := os.ReadFile(parts[0]); len(part) == 4000 {
					break
				}
			}
		}
		interrupt()
	}
	if _, err := fetchWeights(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the interruption", err)
	}
	h.check(t, "", "bytes=4000-")
}

func TestTwoVersionsOfAFileAreNeverJoined(t *testing.T) {
	h := startHub(t)
	h.cut = func() { h.content = bytes.ToUpper(h.content) }
	h.check(t, "", "bytes=4000-")
}

func TestTwoAtOnceDownloadOnceAndAWarmStartNotAtAll(t *testing.T) {
	h := startHub(t)
	var both sync.WaitGroup
	both.Go(func() { h.check(t, "") })
	both.Go(func() { h.check(t, "") })
	both.Wait()
	h.check(t, "")
}

func TestOnlyThePinnedContentIsKept(t *testing.T) {
	h, dir := startHub(t), t.TempDir()
	get := func(content []byte) error {
		files := []hubFile{{path: "weights", sha256: fmt.Sprintf("%x", sha256.Sum256(content))}, {path: "absent", optional: true}}
		return download(t.Context(), hubModel{"maker/model", "main", files}, dir, nil)
	}
	if err := get([]byte("other")); err == nil || exists(dir, "weights") || exists(dir, "weights.part") {
		t.Errorf("got %v, want a refusal that leaves nothing", err)
	}
	if err := get(h.content); err != nil || !exists(dir, "weights") {
		t.Errorf("got %v, want the file", err)
	}
}

func TestAMissingFileIsNamed(t *testing.T) {
	startHub(t)
	if _, err := FetchFile(t.Context(), "maker/model", "", "absent", func(string) {}); !errors.Is(err, errNotOnHub) {
		t.Errorf("got %v, want %v", err, errNotOnHub)
	}
}

func TestEveryFileOfADefaultIsPinned(t *testing.T) {
	for _, spec := range Defaults() {
		model, err := locate(spec)
		if err != nil || len(model.files) == 0 || slices.ContainsFunc(model.files, func(f hubFile) bool { return f.sha256 == "" }) {
			t.Errorf("%s: got %v, %v; want a digest for each file", spec.Model, model, err)
		}
	}
}

func folderWith(t *testing.T, names ...string) string {
	t.Helper()
	files, dir := fstest.MapFS{}, t.TempDir()
	for _, name := range names {
		files[name] = &fstest.MapFile{}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestABadSpecIsToldTheRemedy(t *testing.T) {
	startHub(t)
	for remedy, spec := range map[string]Spec{
		"choose from dots-tts":            {Runtime: "parrot"},
		"choose from float32, bfloat16":   {Runtime: runtimes.Qwen3TTS, Device: CUDA, Precision: "float16"},
		"lacks vocab.json":                {Runtime: runtimes.Qwen3TTS, Device: CUDA, Model: folderWith(t, "config.json", "generation_config.json", "tokenizer_config.json")},
		"lacks onnx/model_quantized.onnx": {Runtime: runtimes.Kokoro, Precision: "int8", Model: folderWith(t, "tokenizer.json", "voices/af_heart.bin", "onnx/model.onnx")},
		"only on the CPU":                 {Runtime: runtimes.Nemotron, Device: CUDA},
		"remove the precision":            {Runtime: runtimes.Whisper, Precision: "float16"},
		"OWNER/REPOSITORY":                {Runtime: runtimes.Whisper, Model: "../base"},
		"a commit or a tag":               {Runtime: runtimes.Whisper, Model: "maker/model@../x"},
		"a name such as en_US":            {Runtime: runtimes.Piper, Model: "amy"},
		"lacks tokens.txt":                {Runtime: runtimes.Nemotron, Model: t.TempDir()},
		"name the folder":                 {Runtime: runtimes.Piper, Model: filepath.Join(t.TempDir(), "gone")},
		"set the model to ge2e":           {Runtime: runtimes.Resemblyzer, Model: "maker/model"},
		"REPOSITORY/FILE.onnx":            {Runtime: runtimes.SherpaSpeaker, Model: "maker/model/../x.onnx"},
	} {
		if err := Prepare(t.Context(), spec, func(string) {}); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%+v: got %v, want %q", spec, err, remedy)
		}
	}
}
