//go:build e2e

package page_test

import (
	"io"
	"net"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// cable relays TCP until it is pulled. Then it goes silent and closes nothing, as lost Wi-Fi does.
type cable struct {
	url    string
	pulled atomic.Bool
	mu     sync.Mutex
	open   []net.Conn
}

func newCable(address string) *cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	c := &cable{url: "http://" + listener.Addr().String()}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", address)
			if err != nil {
				near.Close()
				continue
			}
			c.mu.Lock()
			c.open = append(c.open, near, far)
			c.mu.Unlock()
			go c.relay(near, far)
			go c.relay(far, near)
		}
	}()
	DeferCleanup(func() {
		listener.Close()
		c.plugIn()
	})
	return c
}

func (c *cable) relay(from io.Reader, to io.WriteCloser) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if c.pulled.Load() {
			return
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			to.Close()
			return
		}
	}
}

func (c *cable) pull() { c.pulled.Store(true) }

// plugIn drops the old connections, which have lost bytes.
func (c *cable) plugIn() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pulled.Store(false)
	for _, conn := range c.open {
		conn.Close()
	}
	c.open = nil
}
