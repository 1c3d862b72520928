//go:build !linux

package swarm

import (
	"errors"
	"net"

	"github.com/everacre/everacre/api/internal/wire"
)

// ears listen to the bots' sockets, with a goroutine for each.
type ears struct{ now func() int64 }

func newEars(now func() int64) (*ears, error) { return &ears{now}, nil }

func (e *ears) dial(server *net.UDPAddr, receive func(now int64, datagram []byte)) (send func([]byte), hangUp func(), err error) {
	conn, err := net.DialUDP("udp", nil, server)
	if err != nil {
		return nil, nil, err
	}
	go func() {
		buffer := make([]byte, wire.MaxDatagram+1)
		for {
			if n, err := conn.Read(buffer); err == nil {
				receive(e.now(), buffer[:n])
			} else if errors.Is(err, net.ErrClosed) {
				return
			}
		}
	}()
	return func(datagram []byte) { _, _ = conn.Write(datagram) }, func() { conn.Close() }, nil
}

func (*ears) close() {}
