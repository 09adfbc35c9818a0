package pairing

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/paircode"
)

const (
	// acceptRetry waits out a passing shortage, such as of file descriptors.
	acceptRetry = 100 * time.Millisecond
	// lastCall lets calls under way finish at shutdown.
	lastCall = time.Second
)

// Port shares one listener between turn and pairing, by each connection's first byte.
type Port struct {
	Turn, Pairing *Branch
	listener      net.Listener
}

// Share takes over a listener. Nothing is accepted until Run.
func Share(listener net.Listener) *Port {
	branch := func() *Branch {
		closed := make(chan struct{})
		return &Branch{address: listener.Addr(), conns: make(chan net.Conn), closed: closed, close: sync.OnceFunc(func() { close(closed) })}
	}
	return &Port{Turn: branch(), Pairing: branch(), listener: listener}
}

// Run accepts connections until ctx ends, and then closes the listener and, a moment later, all of them.
func (p *Port) Run(ctx context.Context) error {
	var routing sync.WaitGroup
	defer routing.Wait()
	context.AfterFunc(ctx, func() { p.listener.Close() })
	for {
		switch conn, err := p.listener.Accept(); {
		case err == nil:
			routing.Go(func() { p.route(ctx, conn) })
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default:
			time.Sleep(acceptRetry)
		}
	}
}

func (p *Port) route(ctx context.Context, raw net.Conn) {
	// A server that stops would otherwise wait for a handshake that a stranger never finishes.
	conn := &routed{Conn: raw, release: context.AfterFunc(ctx, func() { _ = raw.SetReadDeadline(time.Now().Add(lastCall)) })}
	impatience := time.AfterFunc(connectionLimit, func() { raw.Close() })
	first := make([]byte, 1)
	_, err := io.ReadFull(raw, first)
	if !impatience.Stop() || err != nil {
		conn.Close()
		return
	}
	branch := p.Pairing
	if first[0] != paircode.Preamble {
		branch, conn.unread = p.Turn, first
	}
	select {
	case branch.conns <- conn:
	case <-ctx.Done():
		conn.Close()
	}
}

// routed is a connection whose first byte may have been put back.
type routed struct {
	net.Conn
	unread  []byte
	release func() bool
}

func (c *routed) Read(data []byte) (int, error) {
	if len(c.unread) == 0 {
		return c.Conn.Read(data)
	}
	n := copy(data, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *routed) Close() error {
	c.release()
	return c.Conn.Close()
}

// Branch is one server's share of a Port.
type Branch struct {
	address net.Addr
	conns   chan net.Conn
	closed  <-chan struct{}
	close   func()
}

// Accept implements net.Listener.
func (b *Branch) Accept() (net.Conn, error) {
	select {
	case conn := <-b.conns:
		return conn, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}

// Close implements net.Listener.
func (b *Branch) Close() error {
	b.close()
	return nil
}

// Addr implements net.Listener.
func (b *Branch) Addr() net.Addr { return b.address }
