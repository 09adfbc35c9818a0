package eval

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

func TestNoAdapterIsStartedOrCalled(t *testing.T) {
	var called atomic.Bool
	external := httptest.NewUnstartedServer(nil)
	external.Config.ConnState = func(net.Conn, http.ConnState) { called.Store(true) }
	external.Start()
	defer external.Close()
	started := filepath.Join(t.TempDir(), "started")
	const adapter = "---\napiVersion: nova.home.arpa/v1\nkind: DeviceAdapter\n"
	config := filepath.Dir(write(t, filepath.Join(t.TempDir(), "adapters.yaml"), fmt.Sprintf(
		adapter+"metadata: {name: child}\nspec: {program: {command: [/usr/bin/touch, %q]}}\n"+
			adapter+"metadata: {name: afar}\nspec: {external: {address: %q}}\n", started, external.Listener.Addr())))
	if _, err := run(t, Options{ConfigDir: config}, `{"text":"turn on the arc lamp","expect":{"light.arc":{"state":"on"}}}`); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(started); err == nil || called.Load() {
		t.Errorf("started: %v, called: %v; want neither", err == nil, called.Load())
	}
}
