// Package host runs a whole household in one process. The workloads are a cluster's, and meet over
// the same mutual TLS.
package host

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/internal/adapter"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/dashboard"
	"nova.home.arpa/nova/workloads/home"
	"nova.home.arpa/nova/workloads/turn"
)

const anyLoopbackPort = "127.0.0.1:0"

// Options describe the household. Only DataDir is needed.
type Options struct {
	DataDir string
	// ConfigDir holds the manifests; DATA/manifests when empty.
	ConfigDir string
	// Listen is the page's address; no page is served when it is empty.
	Listen string
	// Ingress is how browsers reach the page.
	Ingress dashboard.Ingress
	// TailscaleListen is a further address for the page, on which Tailscale's identity headers count.
	TailscaleListen string
	// SatelliteListen is turn's address; a free port on loopback when empty.
	SatelliteListen string
	// ReplyListen is where ESPHome devices fetch their sounds; a free port for each when empty.
	ReplyListen string
	// HomeAssistantURL and TokenFile take the place of the Household's own.
	HomeAssistantURL, TokenFile string
	NoSpeech                    bool
	// NoAdapters neither starts nor calls any, so that no real device is worked.
	NoAdapters bool
	// Demo adds sample manifests and data, for the house of simhouse.Furnished.
	Demo bool
	// LanguageModelURL is an OpenAI-compatible server to use. Without one, NoLanguageModel switches
	// off any that the manifests declare.
	LanguageModelURL string
	NoLanguageModel  bool
	// LanguageModelName is the model to ask that server for, where it has several.
	LanguageModelName string
	// Progress gets a line for each step of an engine's first start.
	Progress io.Writer
	// HomeInterceptor sees home's unary calls, after their callers are admitted.
	HomeInterceptor grpc.UnaryServerInterceptor
}

// Host is a running household.
type Host struct {
	Addresses Addresses
	// Home and Turn are connections with the command line's identity.
	Home, Turn *grpc.ClientConn

	options  Options
	home     *home.Home
	turn     *turn.Turn
	adapters latest.Value[map[string]adapter.Route]
	group    *errgroup.Group
	ctx      context.Context // It ends when any part fails, or at Close.
	stop     context.CancelFunc
	closers  []io.Closer
	// failure is the first error of Start's steps, each of which does nothing after one.
	failure error
}

// Start returns once every workload listens. The household runs until ctx ends, a part fails or Close is called.
func Start(ctx context.Context, options Options) (*Host, error) {
	h := &Host{options: options}
	ctx, h.stop = context.WithCancel(ctx)
	h.group, h.ctx = errgroup.WithContext(ctx)
	if err := h.start(); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Host) start() error {
	o := h.options
	ingress, err := o.Ingress.Resolve()
	if err != nil {
		return err
	}
	// A restore may bring another authority.
	if err := home.Directory(o.DataDir).Resume(); err != nil {
		return err
	}
	h.failure = issueCertificates(o.DataDir)
	resourcesListener, homeListener := h.listen(anyLoopbackPort, ""), h.listen(anyLoopbackPort, "")
	if h.failure != nil {
		return h.failure
	}
	h.Addresses = Addresses{Home: dialable(homeListener), Resources: dialable(resourcesListener)}
	// Home goes first: its lock is what stops a second Nova in this directory.
	if err := h.openHome(h.dial(pki.Home, pki.Outside, h.startOutside())); err != nil {
		return err
	}
	turnListener := h.listen(cmp.Or(o.SatelliteListen, anyLoopbackPort), "--satellite-listen")
	var pageListener, tailscaleListener, replyListener net.Listener
	if o.ReplyListen != "" {
		replyListener = h.listen(o.ReplyListen, "--reply-listen")
	}
	if o.Listen != "" {
		pageListener = h.listen(o.Listen, "--listen")
	}
	if o.TailscaleListen != "" && h.failure == nil {
		if tailscaleListener, h.failure = dashboard.ListenForTailscale(o.TailscaleListen); h.failure == nil {
			h.closers = append(h.closers, tailscaleListener)
		}
	}
	if h.failure != nil {
		return h.failure
	}
	h.Addresses.Turn = dialable(turnListener)
	if _, port, _ := net.SplitHostPort(o.SatelliteListen); port != "" && port != "0" {
		h.Addresses.Satellites = turnListener.Addr().String()
	}
	pairing := h.newPairing()
	h.turn = turn.New(turn.Options{
		Credentials: h.credentials(pki.Turn), Home: h.dial(pki.Turn, pki.Home, h.Addresses.Home), SecretsDir: h.secretsDir(),
		ServerOptions: []grpc.ServerOption{grpc.ChainStreamInterceptor(pairing.RefuseReplaced)},
		ReplyListener: replyListener,
	})
	pageOptions := dashboard.Options{
		Home: h.dial(pki.Dashboard, pki.Home, h.Addresses.Home), Turn: h.dial(pki.Dashboard, pki.Turn, h.Addresses.Turn),
		Ingress: ingress, Tailscale: tailscaleListener,
	}
	pageOptions.Camera = h.serveCamera()
	h.Home, h.Turn = h.dial(pki.CLI, pki.Home, h.Addresses.Home), h.dial(pki.CLI, pki.Turn, h.Addresses.Turn)
	manifests, err := h.serveManifests(resourcesListener)
	if err != nil {
		return err
	}
	h.spawn(func(ctx context.Context) error { return h.home.Run(ctx, homeListener) })
	h.serveSatellites(turnListener, pairing, manifests)
	h.spawn(h.renewCertificates)
	h.spawn(func(ctx context.Context) error { return h.keepBackups(ctx, manifests) })
	if pageListener != nil {
		h.Addresses.Page = "http://" + dialable(pageListener) + ingress.BasePath
		h.Addresses.PublicPage = ingress.PublicURL
		h.spawn(func(ctx context.Context) error { return dashboard.Serve(ctx, pageOptions, pageListener) })
	}
	h.spawn(func(ctx context.Context) error {
		<-ctx.Done()
		_ = os.Remove(addressFile(o.DataDir)) // The command line copes with one that is left.
		return nil
	})
	return h.Addresses.write(o.DataDir)
}

func (h *Host) openHome(outside grpc.ClientConnInterface) error {
	options := home.Options{
		DataDir: h.options.DataDir, SecretsDir: h.secretsDir(), ManifestsDir: h.manifestsDir(), TokenFile: h.options.TokenFile, Demo: h.options.Demo, Outside: outside,
		Credentials: h.credentials(pki.Home), Resources: h.dial(pki.Home, pki.Operator, h.Addresses.Resources),
	}
	options.Adapters, options.NoAdapters = &h.adapters, h.options.NoAdapters
	if h.options.HomeInterceptor != nil {
		options.ServerOptions = append(options.ServerOptions, grpc.ChainUnaryInterceptor(h.options.HomeInterceptor))
	}
	if h.failure == nil {
		if h.home, h.failure = home.Open(h.ctx, options); h.failure == nil {
			h.closers = append(h.closers, h.home)
		}
	}
	return h.failure
}

func (h *Host) serveManifests(listener net.Listener) (*directory.Service, error) {
	credentials := h.credentials(pki.Operator)
	trainings := h.newTrainings()
	defaults, err := h.options.defaultObjects()
	if err := errors.Join(h.failure, err); err != nil {
		return nil, err
	}
	var routes latest.Value[[]*resourcesv1.EngineRoute]
	var voice latest.Value[[]byte]
	manifests, err := directory.New(directory.Options{
		Dir:       h.manifestsDir(),
		StateFile: filepath.Join(h.options.DataDir, "manifests-state.json"),
		Defaults:  defaults, Override: h.options.override, Routes: &routes, Voice: &voice, Trainings: &trainings.Standings,
	})
	if err != nil {
		return nil, err
	}
	server := rpc.NewServer(credentials, directory.Callers)
	manifests.Register(server)
	h.examiner(manifests).Register(server)
	h.spawn(func(ctx context.Context) error { return rpc.Serve(ctx, server, listener) })
	h.spawn(manifests.Run)
	h.hostAdapters(manifests)
	h.hostEngines(manifests, &routes, &voice, trainings)
	return manifests, h.failure
}

func (h *Host) manifestsDir() string {
	return cmp.Or(h.options.ConfigDir, filepath.Join(h.options.DataDir, "manifests"))
}

func (h *Host) secretsDir() string { return filepath.Join(h.options.DataDir, "secrets") }

func (h *Host) spawn(run func(context.Context) error) { h.group.Go(func() error { return run(h.ctx) }) }

func (h *Host) listen(address, flag string) (listener net.Listener) {
	if h.failure == nil {
		if listener, h.failure = rpc.Listen(address, flag); h.failure == nil {
			h.closers = append(h.closers, listener)
		}
	}
	return listener
}

func (h *Host) credentials(role pki.Role) (credentials *pki.Credentials) {
	if h.failure == nil {
		credentials, h.failure = pki.Open(TLSDir(h.options.DataDir, role))
	}
	return credentials
}

func (h *Host) dial(from, to pki.Role, address string) (conn *grpc.ClientConn) {
	if credentials := h.credentials(from); h.failure == nil {
		if conn, h.failure = rpc.Dial(address, credentials, to); h.failure == nil {
			h.closers = append(h.closers, conn)
		}
	}
	return conn
}

// Done closes when the household begins to stop.
func (h *Host) Done() <-chan struct{} { return h.ctx.Done() }

// Close stops the household, and returns the failure that stopped it first, if one did.
func (h *Host) Close() error {
	h.stop()
	err := h.group.Wait()
	for _, closer := range slices.Backward(h.closers) {
		_ = closer.Close() // Servers have closed their listeners already, and every commit was synced.
	}
	return err
}

// View is turn's view of the house.
func (h *Host) View() *latest.Value[*house.House] { return &h.turn.House }

// Forget drops every conversation.
func (h *Host) Forget() { h.turn.Dialogue.Forget() }

// Settle waits until Home Assistant is connected and turn knows all that it has done so far.
func (h *Host) Settle(ctx context.Context) error {
	for view := range h.home.House().All(ctx) {
		if view.Link().GetUp() {
			break
		}
	}
	settings, err := h.home.Sync(ctx)
	for err == nil {
		turnHouse, houseChanged := h.turn.House.Get()
		turnSettings, settingsChanged := h.turn.Settings.Get()
		if turnHouse != nil && proto.Equal(turnHouse.Since(nil), h.home.House().Now().Since(nil)) && proto.Equal(turnSettings, settings) {
			return nil
		}
		select {
		case <-houseChanged:
		case <-settingsChanged:
			settings, err = h.home.Sync(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}
