package presence

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	stripTimeout   = 2 * time.Second
	maxAnswerBytes = 64 << 10
)

// wledClient goes to the named host alone: through no proxy, after no redirect. A strip has few
// sockets, so none is kept.
var wledClient = &http.Client{
	Timeout:       stripTimeout,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// wledState is the part of WLED's state that makes a look, at a brightness in percent.
func wledState(l look, brightness int) map[string]any {
	state := map[string]any{
		"on": l != look{},
		// Fade for a tenth of a second, keep this from strips that are synced to it, and answer with the state.
		"tt": 1, "udpn": map[string]bool{"nn": true}, "v": true,
	}
	if l != (look{}) {
		state["bri"] = max(1, 255*brightness*l.share/(100*100))
		// With no id, a segment stands for all that are selected.
		state["seg"] = map[string]any{"on": true, "fx": l.effect, "sx": l.speed, "ix": 128, "pal": 0, "col": [][3]int{l.colour, {}}}
	}
	return state
}

// showOnWLED returns an error with its remedy, in words that stay the same from one attempt to the next.
func showOnWLED(ctx context.Context, address string, l look, brightness int) error {
	body, err := json.Marshal(wledState(l, brightness))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/json/state", bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("has no usable address: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := wledClient.Do(request)
	if err != nil {
		return errors.New("does not answer; check its power, its network and its address")
	}
	defer response.Body.Close()
	var shown struct{ On *bool }
	switch {
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("answered with the status %d; check that the address is that of a WLED", response.StatusCode)
	case json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&shown) != nil || shown.On == nil:
		return errors.New("did not answer as WLED does; check the address")
	case *shown.On != (l != look{}):
		return errors.New("did not take the change; check what else controls it")
	}
	return nil
}
