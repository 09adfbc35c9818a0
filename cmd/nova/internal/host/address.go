package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// ErrNotRunning means that no Nova is running from a data directory.
var ErrNotRunning = errors.New("no Nova is running")

// Addresses is how the command line finds the Nova that runs from a data directory.
type Addresses struct {
	Home      string `json:"home"`
	Turn      string `json:"turn"`
	Resources string `json:"resources"`
	// Satellites is where turn listens, unless its port changes at each start.
	Satellites string `json:"satellites,omitempty"`
	// Page is the URL of the page; empty when none is served.
	Page string `json:"page,omitempty"`
	// PublicPage is where other devices reach the page, when Nova was told.
	PublicPage string `json:"publicPage,omitempty"`
}

func addressFile(dataDir string) string { return filepath.Join(dataDir, "addresses.json") }

// Find reads the addresses. They outlive a Nova that was killed.
func Find(dataDir string) (Addresses, error) {
	var addresses Addresses
	content, err := os.ReadFile(addressFile(dataDir))
	if errors.Is(err, fs.ErrNotExist) {
		return addresses, ErrNotRunning
	}
	if err == nil {
		err = json.Unmarshal(content, &addresses)
	}
	if err != nil {
		return addresses, fmt.Errorf("read %s: %w", addressFile(dataDir), err)
	}
	return addresses, nil
}

func (a Addresses) write(dataDir string) error {
	content, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return renameio.WriteFile(addressFile(dataDir), content, 0o600)
}

// dialable is a listener's address as a program on this host would dial it.
func dialable(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return address.String()
}
