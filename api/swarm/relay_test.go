package swarm_test

import (
	"net"
	"sync/atomic"
	"testing"

	"github.com/everacre/everacre/api"
)

// relay stands between the bots and a server's UDP port.
type relay struct {
	ports      atomic.Int32 // that bots have sent from
	deaf, mute atomic.Bool  // to drop what bots send, or are sent
}

func newRelay(t *testing.T, config *api.Config) *relay {
	listen := func() net.PacketConn {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		return conn
	}
	front, reserved := listen(), listen()
	t.Cleanup(func() { front.Close() })
	config.AdvertiseUDP, config.UDP = front.LocalAddr().String(), reserved.LocalAddr().String()
	reserved.Close()
	r := &relay{}
	go r.forward(front, config.UDP)
	return r
}

func (r *relay) forward(front net.PacketConn, server string) {
	backs, buffer := map[string]net.Conn{}, make([]byte, 2048)
	for {
		n, bot, err := front.ReadFrom(buffer)
		if err != nil {
			return
		}
		back := backs[bot.String()]
		if back == nil {
			if back, err = net.Dial("udp", server); err != nil {
				return
			}
			defer back.Close()
			backs[bot.String()] = back
			r.ports.Add(1)
			go r.answer(back, front, bot)
		}
		if !r.deaf.Load() {
			_, _ = back.Write(buffer[:n])
		}
	}
}

func (r *relay) answer(back net.Conn, front net.PacketConn, bot net.Addr) {
	for buffer := make([]byte, 2048); ; {
		n, err := back.Read(buffer)
		if err != nil {
			return
		}
		if !r.mute.Load() {
			_, _ = front.WriteTo(buffer[:n], bot)
		}
	}
}
