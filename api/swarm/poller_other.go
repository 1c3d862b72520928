//go:build !linux

package swarm

import (
	"errors"
	"io"
	"net"

	"github.com/everacre/everacre/api/internal/wire"
)

// poller leaves the bots' sockets to the runtime, with a goroutine for each.
type poller struct{}

func newPoller() (*poller, error) { return &poller{}, nil }

func (*poller) datagrams(conn net.Conn, receive func(datagram []byte)) (io.WriteCloser, error) {
	go func() {
		buffer := make([]byte, wire.MaxDatagram+1)
		for {
			if n, err := conn.Read(buffer); err == nil {
				receive(buffer[:n])
			} else if errors.Is(err, net.ErrClosed) {
				return
			}
		}
	}()
	return conn, nil
}

func (*poller) stream(conn net.Conn) (net.Conn, error) { return conn, nil }

func (*poller) close() {}
