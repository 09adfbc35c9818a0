// Package export takes a process's metrics and traces out of it.
package export

import (
	"cmp"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/telemetry"
)

const (
	// scrapeTime frees what a scraper that has stopped reading holds.
	scrapeTime = 10 * time.Second
	maxScrapes = 4
)

// MetricsAddress puts a port that names no host on loopback.
func MetricsAddress(given string) (string, error) {
	address := given
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("--metrics-listen is %q; give a port, such as 9464, or an address, such as 0.0.0.0:9464", given)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// Metrics turns metrics on, and serves them at /metrics until stop is called.
func Metrics(address string) (stop func(), err error) {
	listener, err := rpc.Listen(address, "--metrics-listen")
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	// A compressor is a megabyte, to save some kilobytes on a house's own network.
	routes.Handle("GET /metrics", promhttp.HandlerFor(telemetry.EnableMetrics(), promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes, DisableCompression: true}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: scrapeTime, WriteTimeout: scrapeTime, IdleTimeout: 5 * time.Minute}
	slog.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // The household runs on without its metrics.
	return func() {
		_ = server.Close()
		serving.Wait()
	}, nil
}
