package rpc

import (
	"errors"
	"fmt"
	"net"
	"syscall"
)

// Listen opens a TCP listener. Its errors name the flag that chooses the address.
func Listen(address, flag string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is in use by another program; stop it, or choose another address with %s", address, flag)
	default:
		return nil, fmt.Errorf("%w; give %s an address of this host and a port above 1023, such as 127.0.0.1:8480", err, flag)
	}
}
