package wyoming

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/room"
)

const (
	// maxCallers may be connected at once, and each may be silent for callerPatience.
	maxCallers     = 16
	callerPatience = 30 * time.Second
	listenRetry    = time.Second
)

// Server offers conversation, recognition and synthesis for as long as the Household asks for that.
type Server struct {
	Settings *latest.Value[*householdv1.Settings]
	Speech   room.Speech
	// Vocabulary is what the recogniser should favour.
	Vocabulary func() []string
	// Converse runs a turn for a guest. The caller may name the entity that heard it.
	Converse func(ctx context.Context, text, entityID string) *turnv1.Turn
	// Problem says why it cannot listen, and is otherwise empty.
	Problem latest.Value[string]
}

// Run follows the settings until ctx ends. A change to them hangs up on every caller.
func (s *Server) Run(ctx context.Context) {
	var current *householdv1.WyomingServer
	var serving sync.WaitGroup
	defer serving.Wait()
	stop := func() {}
	for settings := range s.Settings.All(ctx) {
		wanted := settings.GetWyomingServer()
		if proto.Equal(wanted, current) {
			continue
		}
		stop()
		serving.Wait()
		s.setProblem("")
		if current = wanted; wanted != nil {
			ctx, cancel := context.WithCancel(ctx)
			stop = cancel
			serving.Go(func() { s.keepListening(ctx, wanted) })
		}
	}
	stop()
}

func (s *Server) setProblem(problem string) {
	if problem != s.Problem.Now() {
		s.Problem.Set(problem)
	}
}

func (s *Server) keepListening(ctx context.Context, wanted *householdv1.WyomingServer) {
	for ctx.Err() == nil {
		if err := s.listen(ctx, wanted); ctx.Err() == nil {
			s.setProblem(fmt.Sprintf("Nova cannot serve Wyoming: %v; free the port, or change spec.wyomingServer", err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(listenRetry):
		}
	}
}

// allowed reads the addresses and networks that may call.
func allowed(texts []string) (networks []netip.Prefix, err error) {
	for _, text := range texts {
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%q is neither an address nor a network", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// hostFor keeps the port off the network unless somebody there may call.
func hostFor(networks []netip.Prefix) string {
	loopback := netip.MustParsePrefix("127.0.0.0/8")
	if slices.ContainsFunc(networks, func(n netip.Prefix) bool { return n.Bits() < loopback.Bits() || !loopback.Contains(n.Addr()) }) {
		return ""
	}
	return "127.0.0.1"
}

func (s *Server) listen(ctx context.Context, wanted *householdv1.WyomingServer) error {
	networks, err := allowed(wanted.GetAllowFrom())
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(hostFor(networks), strconv.Itoa(int(wanted.GetPort()))))
	if err != nil {
		return err
	}
	s.setProblem("")
	var callers sync.WaitGroup
	defer callers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	places := make(chan struct{}, maxCallers)
	var warned time.Time
	for {
		raw, err := listener.Accept()
		if err != nil {
			return err
		}
		from := raw.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap().WithZone("")
		if !slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(from) }) {
			if time.Since(warned) > time.Minute {
				warned = time.Now()
				slog.Warn("a Wyoming caller is not in the Household's spec.wyomingServer.allowFrom", "address", from)
			}
			_ = raw.Close()
			continue
		}
		// Further callers wait their turn.
		places <- struct{}{}
		callers.Go(func() {
			defer func() { <-places }()
			s.serve(ctx, raw)
		})
	}
}

// serve answers a caller's requests until one fails, and then says why.
func (s *Server) serve(ctx context.Context, raw net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = raw.Close() })
	c := newConn(raw, callerPatience)
	for {
		e, err := c.read()
		if err == nil {
			err = s.answer(ctx, c, e)
		} else if !errors.Is(err, errProtocol) {
			return
		}
		if err != nil {
			_ = c.write("error", fields{"text": err.Error()}) // The caller may be gone.
			linger(raw)
			return
		}
	}
}

// linger reads what a caller is still sending, since closing on that would take the error with it.
func linger(raw net.Conn) {
	_ = raw.(*net.TCPConn).CloseWrite()
	_ = raw.SetReadDeadline(time.Now().Add(time.Second))
	_, _ = io.Copy(io.Discard, raw)
}
