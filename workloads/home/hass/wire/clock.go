package wire

import (
	"context"
	"net/http"
	"strings"
	"time"
)

// Time reads Home Assistant's clock, rounded down to a second, from the date of an answer that needs
// no token. A request that did would count there as a failed login.
func Time(ctx context.Context, address string) (time.Time, error) {
	base, err := parseAddress(address)
	if err != nil {
		return time.Time{}, err
	}
	base.Scheme = strings.Replace(base.Scheme, "ws", "http", 1)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("manifest.json").String(), nil)
	if err != nil {
		return time.Time{}, err
	}
	response, err := defaultClient.Do(request)
	if err != nil {
		return time.Time{}, err
	}
	defer response.Body.Close()
	return http.ParseTime(response.Header.Get("Date"))
}
