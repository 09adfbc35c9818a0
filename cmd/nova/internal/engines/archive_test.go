package engines

import (
	"archive/tar"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestASourceIsUnpackedOnlyIfItsFilesAreAsPinned(t *testing.T) {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		zipped := gzip.NewWriter(w)
		files := tar.NewWriter(zipped)
		err := files.AddFS(fstest.MapFS{"top/GPT_SoVITS/s2_train.py": {Data: []byte(r.URL.Path)}, "top/webui.py": {}})
		if err := errors.Join(err, files.Close(), zipped.Close()); err != nil {
			t.Error(err)
		}
	}))
	defer hub.Close()
	source := sovitsSource
	source.digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%x  GPT_SoVITS/s2_train.py\n", sha256.Sum256([]byte("/pinned")))))

	dir := t.TempDir()
	source.url = hub.URL + "/changed"
	err := source.fetch(t.Context(), dir, func(string) {})
	if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "not the pinned") || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
	source.url = hub.URL + "/pinned"
	if err := source.fetch(t.Context(), dir, func(string) {}); err != nil || !exists(dir, "GPT_SoVITS/s2_train.py") || exists(dir, "webui.py") {
		t.Errorf("got %v, want only the training script", err)
	}
}
