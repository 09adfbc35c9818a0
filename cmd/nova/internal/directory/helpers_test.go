package directory_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/pki/pkitest"
	"nova.home.arpa/nova/internal/rpc"
)

func object(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: nova.home.arpa/v1\nkind: %s\nmetadata:\n  name: %s\nspec: {%s}\n", kind, name, spec)
}

func zone(name, spec string) string { return object("Zone", name, spec) }

// declared gives manifests as nova apply sends them.
func declared(t *testing.T, text string) []*resourcesv1.Object {
	t.Helper()
	var reader manifest.Reader
	reader.Read("sent", strings.NewReader(text))
	if len(reader.Problems) > 0 {
		t.Fatal(reader.Problems)
	}
	var objects []*resourcesv1.Object
	for _, entry := range reader.Entries {
		objects = append(objects, &resourcesv1.Object{Kind: entry.Kind, Name: entry.Name, Json: entry.Declared})
	}
	return objects
}

// household is a directory, served over mutual TLS and watched as home watches it.
type household struct {
	t       *testing.T
	options directory.Options
	service *directory.Service
	address string
	pki     *pkitest.Household
	client  resourcesv1.ResourcesServiceClient
	stream  grpc.ServerStreamingClient[resourcesv1.WatchResponse]
	last    *resourcesv1.WatchResponse
	stop    func()
}

func newHousehold(t *testing.T, files map[string]string) *household {
	t.Helper()
	root := t.TempDir()
	h := &household{t: t, pki: pkitest.New(t), options: directory.Options{Dir: filepath.Join(root, "config"), StateFile: filepath.Join(root, "state.json")}}
	for name, text := range files {
		h.write(name, text)
	}
	return h
}

func (h *household) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *household) start() *household {
	h.t.Helper()
	var err error
	h.service, err = directory.New(h.options)
	h.must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	h.must(err)
	h.address = listener.Addr().String()
	server := rpc.NewServer(h.pki.Credentials(pki.Operator, ""), directory.Callers)
	h.service.Register(server)

	// The deadline ends a wait for something that never comes.
	ctx, cancel := context.WithTimeout(h.t.Context(), time.Minute)
	var running sync.WaitGroup
	for _, run := range []func(context.Context) error{h.service.Run, func(ctx context.Context) error { return rpc.Serve(ctx, server, listener) }} {
		running.Go(func() {
			if err := run(ctx); err != nil {
				h.t.Error(err)
			}
		})
	}
	h.stop = func() { cancel(); running.Wait() }
	h.t.Cleanup(h.stop)

	h.client = h.dial(pki.Home)
	h.stream, err = h.client.Watch(ctx, &resourcesv1.WatchRequest{})
	h.must(err)
	h.next()
	return h
}

func (h *household) dial(role pki.Role) resourcesv1.ResourcesServiceClient {
	conn, err := rpc.Dial(h.address, h.pki.Credentials(role, ""), pki.Operator)
	h.must(err)
	h.t.Cleanup(func() { conn.Close() })
	return resourcesv1.NewResourcesServiceClient(conn)
}

func (h *household) path(name string) string { return filepath.Join(h.options.Dir, name) }

// write saves as editors do, by renaming a finished file.
func (h *household) write(name, text string) {
	h.t.Helper()
	h.must(os.MkdirAll(filepath.Dir(h.path(name)), 0o755))
	h.must(os.WriteFile(h.path(name)+".tmp", []byte(text), 0o644))
	h.must(os.Rename(h.path(name)+".tmp", h.path(name)))
}

func (h *household) read(name string) string {
	h.t.Helper()
	text, err := os.ReadFile(h.path(name))
	h.must(err)
	return string(text)
}

func (h *household) next() {
	h.t.Helper()
	response, err := h.stream.Recv()
	if err != nil {
		h.t.Fatalf("%v, with the zones %q and the problems %q", err, h.zones(), describe(h.last.GetProblems()))
	}
	h.last = response
}

// zones sums up the served zones as "name@generation<parent".
func (h *household) zones() string {
	var zones []string
	for _, object := range h.last.GetObjects() {
		if object.GetKind() == "Zone" {
			zones = append(zones, strings.TrimSuffix(fmt.Sprintf("%s@%d<%s", object.GetName(), object.GetGeneration(), manifest.Text(object, "spec.parent")), "<"))
		}
	}
	return strings.Join(zones, " ")
}

func (h *household) shows(zones, problem string) bool {
	problems := describe(h.last.GetProblems())
	return h.zones() == zones && strings.Contains(problems, problem) && (problem == "") == (problems == "")
}

// await waits for these zones, and for a problem that holds that text, or for none when it is empty.
func (h *household) await(zones, problem string) {
	h.t.Helper()
	for !h.shows(zones, problem) {
		h.next()
	}
}

// want is await without the wait.
func (h *household) want(zones, problem string) {
	h.t.Helper()
	if !h.shows(zones, problem) {
		h.t.Fatalf("got %q with the problems %q\nwant %q with %q", h.zones(), describe(h.last.GetProblems()), zones, problem)
	}
}

func (h *household) served(kind, name string) *resourcesv1.Object {
	for _, object := range h.service.Objects().Now() {
		if manifest.KeyOf(object) == (manifest.Key{Kind: kind, Name: name}) {
			return object
		}
	}
	return nil
}

func describe(problems []*resourcesv1.Problem) string {
	var lines []string
	for _, problem := range problems {
		lines = append(lines, manifest.Describe(problem))
	}
	return strings.Join(lines, "\n")
}
