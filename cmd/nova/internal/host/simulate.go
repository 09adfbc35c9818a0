package host

import (
	"net/http/httptest"
	"os"
	"path/filepath"

	"nova.home.arpa/nova/internal/simhouse"
)

// Simulate serves a simulated house on loopback, and points the options at it.
func (o *Options) Simulate(simulated *simhouse.House) (stop func(), err error) {
	dir, err := os.MkdirTemp("", "nova-simulated-")
	if err != nil {
		return nil, err
	}
	server := httptest.NewServer(simulated)
	stop = func() {
		server.Close()
		_ = os.RemoveAll(dir)
	}
	o.HomeAssistantURL, o.TokenFile = server.URL, filepath.Join(dir, "token")
	if err := os.WriteFile(o.TokenFile, []byte(simulated.Token()), 0o600); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}
