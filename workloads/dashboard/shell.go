package dashboard

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

// built is written by `make generate-web`, and committed so that building Nova needs no Node.js.
//
//go:embed web/dist
var built embed.FS

// newShell serves the page's files. They hold nothing about the household, so they need no session.
func newShell() (http.Handler, error) {
	files, err := fs.Sub(built, "web/dist")
	if err != nil {
		return nil, err
	}
	serve := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/assets/") {
			// An asset's name holds its hash.
			w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		}
		if strings.HasSuffix(r.URL.Path, ".webmanifest") {
			w.Header().Set("Content-Type", "application/manifest+json")
		}
		serve.ServeHTTP(w, r)
	}), nil
}
