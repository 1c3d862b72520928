package socket

import (
	"bytes"
	"net"
	"net/netip"
	"runtime"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
)

func check(t *testing.T, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T, network, ip string) *net.UDPConn {
	conn, err := net.ListenUDP(network, &net.UDPAddr{IP: net.ParseIP(ip)})
	if err != nil {
		t.Skipf("this machine cannot listen on %s: %v", ip, err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestSocketsOnLoopback(t *testing.T) {
	for kind, open := range map[string]func(*net.UDPConn) (UDP, error){
		runtime.GOOS: NewUDP,
		"plain":      func(conn *net.UDPConn) (UDP, error) { return NewPlainUDP(conn), nil },
	} {
		for _, c := range []struct{ name, network, bind, peer string }{
			{"IPv4", "udp4", "127.0.0.1", "127.0.0.1"},
			{"IPv6", "udp6", "::1", "::1"},
			{"IPv4 to dual-stack", "udp", "::", "127.0.0.1"},
			{"IPv6 to dual-stack", "udp", "::", "::1"},
		} {
			t.Run(kind+" "+c.name, func(t *testing.T) {
				conn, peer := listen(t, c.network, c.bind), listen(t, "udp", c.peer)
				to := netip.AddrPortFrom(netip.MustParseAddr(c.peer), conn.LocalAddr().(*net.UDPAddr).AddrPort().Port())
				socket, err := open(conn)
				check(t, err)
				defer socket.Close()
				answer(t, socket, peer, hear(t, socket, peer, to))
			})
		}
	}
}

// several is more datagrams than one system call moves.
const several = 70

// hear has a peer send to a socket, and returns its address as the socket gave it.
func hear(t *testing.T, socket UDP, peer *net.UDPConn, to netip.AddrPort) (address netip.AddrPort) {
	if n := socket.Drain(nil); n != 0 {
		t.Fatalf("an idle socket gave %d datagrams", n)
	}
	var want [][]byte
	for i := range several {
		want = append(want, bytes.Repeat([]byte{byte(i)}, i))
	}
	for _, datagram := range append(want, make([]byte, wire.MaxDatagram)) {
		_, err := peer.WriteToUDPAddrPort(datagram, to)
		check(t, err)
	}
	heard := 0
	apptest.Eventually(t, "every datagram arrives", func() bool {
		socket.Drain(func(from netip.AddrPort, datagram []byte) {
			if heard < several && !bytes.Equal(datagram, want[heard]) || heard == several && len(datagram) != wire.MaxDatagram {
				t.Fatalf("datagram %d is %x", heard, datagram)
			}
			address, heard = from, heard+1
		})
		return heard > several
	})
	if local := peer.LocalAddr().(*net.UDPAddr).AddrPort(); address.Addr().Unmap() != local.Addr().Unmap() || address.Port() != local.Port() {
		t.Fatalf("they came from %v, want %v", address, local)
	}
	return address
}

func answer(t *testing.T, socket UDP, peer *net.UDPConn, address netip.AddrPort) {
	sender := socket.NewSender()
	for i := range several {
		if i == 3 { // one that cannot be sent holds no other back
			sender.Send(netip.AddrPortFrom(address.Addr(), 0), nil)
		}
		sender.Send(address, []byte{byte(i)})
	}
	sender.Flush()
	check(t, peer.SetReadDeadline(time.Now().Add(apptest.Patience)))
	buffer := make([]byte, wire.MaxDatagram)
	for i := range several {
		n, err := peer.Read(buffer)
		check(t, err)
		if !bytes.Equal(buffer[:n], []byte{byte(i)}) {
			t.Fatalf("answer %d is %x", i, buffer[:n])
		}
	}
}
