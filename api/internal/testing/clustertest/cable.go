package clustertest

import (
	"net"
	"sync"
	"testing"
)

// cable passes one node's connections on to a NATS server, unless it is cut. It then keeps
// them open and passes nothing, as a network that is down does.
type cable struct {
	net.Listener
	whole *sync.RWMutex // locked while it is cut
}

func newCable(t testing.TB, to string, whole *sync.RWMutex) cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	c := cable{listener, whole}
	go func() {
		for near, err := c.Accept(); err == nil; near, err = c.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				near.Close()
				continue
			}
			go c.carry(near, far)
			go c.carry(far, near)
		}
	}()
	return c
}

func (c cable) carry(from, to net.Conn) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		c.awaitWhole()
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

func (c cable) awaitWhole() {
	c.whole.RLock()
	defer c.whole.RUnlock()
}
