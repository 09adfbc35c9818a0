package wire_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/workloads/home/hass/wire"
)

func TestALocalNameIsResolvedByTheHost(t *testing.T) {
	dir := t.TempDir()
	script := "#!/bin/sh\n[ \"$3\" = hub.local ] && echo '127.0.0.1       STREAM hub.local'\n"
	if err := os.WriteFile(filepath.Join(dir, "getent"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	house := simhouse.New(simhouse.Demo())
	server := httptest.NewServer(house)
	defer server.Close()

	conn, err := wire.Dial(t.Context(), nil, strings.Replace(server.URL, "127.0.0.1", "hub.local", 1), house.Token())
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
	_, err = wire.Dial(t.Context(), nil, strings.Replace(server.URL, "127.0.0.1", "gone.local", 1), house.Token())
	if err == nil || !strings.Contains(err.Error(), "cannot find gone.local: install libnss-mdns") {
		t.Errorf("got %v for a name that nothing answers to, want its remedy", err)
	}
}
