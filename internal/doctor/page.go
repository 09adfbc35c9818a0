package doctor

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

const pageTimeout = 5 * time.Second

// Page is where browsers open the panel.
type Page struct {
	URL string
	// Via, when set, is the host:port to connect to, whatever the URL's name resolves to.
	Via string
	// Mend says what to look at when it does not open.
	Mend string
}

// Check opens the page as a browser would, without signing in.
func (p Page) Check(ctx context.Context, about About) *Check {
	code, ours, err := p.open(ctx, true)
	distrust, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	if invalid, is := errors.AsType[x509.CertificateInvalidError](err); is && invalid.Reason == x509.Expired {
		return about.Failed("The certificate of %s is out of date (%s).", p.URL, invalid.Detail).Remedy("Renew it, and check the date.")
	}
	if untrusted {
		code, ours, err = p.open(ctx, false)
	}
	switch {
	case err != nil:
		return about.Failed("%s does not open (%v).", p.URL, err).Remedy("%s", p.Mend)
	case code == http.StatusUnauthorized, code == http.StatusForbidden, code/100 == 3:
		return about.Unchecked("%s answers %d %s: something in front of Nova wants a sign-in, or leads elsewhere.", p.URL, code, http.StatusText(code))
	case !ours:
		return about.Failed("%s answers %d %s, and not with Nova's page.", p.URL, code, http.StatusText(code)).Remedy("%s", p.Mend)
	case untrusted:
		return about.Warning("%s opens, but its certificate is not trusted here (%v).", p.URL, distrust.Err).
			Remedy("Unless the household's browsers trust its authority, give the proxy a certificate that they do.")
	default:
		return about.Passed("%s opens.", p.URL)
	}
}

func (p Page) open(ctx context.Context, verify bool) (code int, ours bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(p.URL, "/")+"/", nil)
	if err != nil {
		return 0, false, err
	}
	transport := &http.Transport{
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: !verify}, //nolint:gosec // Nothing is sent, and the distrust is reported.
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, cmp.Or(p.Via, address))
		},
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, false, err
	}
	defer response.Body.Close()
	opening, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	return response.StatusCode, response.StatusCode == http.StatusOK && bytes.Contains(opening, []byte("<title>Nova")), err
}
