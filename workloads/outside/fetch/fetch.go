// Package fetch makes the requests of one errand beyond the house. Its errors are clauses for the
// householder, and hold no more of an address than its host: the rest may be a secret.
package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

const (
	// MaxBytes is what one errand may receive in all, once decompressed.
	MaxBytes     = 32 << 20
	maxRedirects = 8
)

// StatusError is a server's refusal.
type StatusError struct {
	Host string
	Code int
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.Host, e.Code, http.StatusText(e.Code)))
}

// Errand starts at one address, and follows it where it leads. It is for one goroutine.
type Errand struct {
	// Start is the address that the householder gave.
	Start *url.URL
	// Login goes to Start's own provider, and an errand that has one goes nowhere else.
	Login *url.Userinfo
	// Transport takes the place of the network when it is set.
	Transport http.RoundTripper

	own      *http.Transport
	received int64
}

// Close ends the errand's connections.
func (e *Errand) Close() {
	if e.own != nil {
		e.own.CloseIdleConnections()
	}
}

// Do returns a successful response's body, and the address that gave it. It follows redirects
// itself, because net/http would turn a PROPFIND into a GET and drop the login.
func (e *Errand) Do(ctx context.Context, method string, address *url.URL, header http.Header, body string) ([]byte, *url.URL, error) {
	for range maxRedirects {
		response, err := e.send(ctx, method, address, header, body)
		if err != nil {
			return nil, nil, err
		}
		if response.StatusCode/100 == 2 {
			content, err := e.read(response.Body, address.Hostname())
			return content, address, err
		}
		_ = response.Body.Close()
		next, err := response.Location()
		if response.StatusCode/100 != 3 || err != nil {
			return nil, nil, &StatusError{address.Hostname(), response.StatusCode}
		}
		address = next
	}
	return nil, nil, fmt.Errorf("%s redirects without end", e.Start.Hostname())
}

func (e *Errand) send(ctx context.Context, method string, address *url.URL, header http.Header, body string) (*http.Response, error) {
	if e.Login != nil && !sameProvider(e.Start, address) {
		return nil, fmt.Errorf("%s points to %.100s, and Nova will not send the password there; if you trust it, make it the Calendar's address",
			e.Start.Hostname(), address.Scheme+"://"+address.Host)
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(body))
	if err != nil {
		return nil, errors.New("the address is not valid")
	}
	request.Header = header.Clone()
	request.Header.Set("User-Agent", "Nova")
	if password, given := e.Login.Password(); e.Login != nil && given {
		request.SetBasicAuth(e.Login.Username(), password)
	}
	if e.Transport == nil {
		e.own = &http.Transport{DialContext: (&reach{start: e.Start.Hostname(), inClear: e.Login != nil && e.Start.Scheme == "http"}).dial, ForceAttemptHTTP2: true}
		e.Transport = e.own
	}
	response, err := e.Transport.RoundTrip(request)
	if err != nil {
		return nil, explain(address.Hostname(), err)
	}
	return response, nil
}

func (e *Errand) read(body io.ReadCloser, host string) ([]byte, error) {
	defer body.Close()
	content, err := io.ReadAll(io.LimitReader(body, MaxBytes-e.received+1))
	if e.received += int64(len(content)); e.received > MaxBytes {
		return nil, fmt.Errorf("%s sends more than %d MiB, which is Nova's limit", host, MaxBytes>>20)
	}
	if err != nil {
		return nil, explain(host, err)
	}
	return content, nil
}

func explain(host string, err error) error {
	if refusal, refused := errors.AsType[forbidden](err); refused {
		return fmt.Errorf("%s %w", host, refusal)
	}
	if lookup, failed := errors.AsType[*net.DNSError](err); failed {
		return fmt.Errorf("the name %s cannot be looked up (%s); check the address and the internet connection", host, lookup.Err)
	}
	if certificate, bad := errors.AsType[*tls.CertificateVerificationError](err); bad {
		return fmt.Errorf("the certificate of %s is not trusted: %w", host, certificate.Err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s takes too long to answer", host)
	}
	return fmt.Errorf("%s cannot be reached: %w", host, err)
}
