package dashboard

import (
	"bytes"
	"errors"
	"io"
	"net/http"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"nova.home.arpa/nova/internal/problem"
)

const maxBodyBytes = 1 << 20

// contentPolicy allows nothing inline and nothing from elsewhere. Trusted Types make the browser
// refuse to turn a string into markup, should the page ever try. A camera's video is a blob, which
// the page puts together from what it fetched.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; " +
	"connect-src 'self'; media-src blob:; manifest-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

var errCrossOrigin = problem.CrossOrigin.Errorf(
	"the request came from another site; open Nova's own page, and have any proxy pass the Host header on unchanged")

// protect refuses changes asked for by other sites, and sets the headers that every response carries.
func protect(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Permissions-Policy", "microphone=(self), camera=(), geolocation=()")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if origins.Check(r) != nil {
			writeError(w, errCrossOrigin)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// limitBody reads the body ahead, because grpc-gateway would report an oversized one as malformed.
func limitBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, whole := readBody(w, r, maxBodyBytes); whole {
			r.Body = io.NopCloser(bytes.NewReader(body))
			next.ServeHTTP(w, r)
		}
	})
}

// readBody has answered the request if it could not read it whole.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) (body []byte, whole bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		writeError(w, problem.BodyTooLarge.Errorf("the request body is over the limit of %d MiB; send less at once", limit>>20))
	} else if err != nil {
		writeError(w, status.Errorf(codes.InvalidArgument, "read the request body: %v", err))
	}
	return body, err == nil
}
