package api

import (
	"net"
	"net/http"
	"testing"
)

type fakeConn struct {
	net.Conn
	from   string
	closed bool
}

func (c *fakeConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(c.from)} }
func (c *fakeConn) Close() error         { c.closed = true; return nil }

func TestConnectionsOfOneAddressAreLimited(t *testing.T) {
	proxies, err := parseProxies([]string{"198.51.100.1"})
	check(t, err)
	l := &connectionLimit{proxies: proxies, open: map[string]int{}}
	connect := func(from string) *fakeConn {
		conn := &fakeConn{from: from}
		l.track(conn, http.StateNew)
		l.track(conn, http.StateActive)
		return conn
	}
	for from, limited := range map[string]bool{"192.0.2.1": true, "192.0.2.2": true, "198.51.100.1": false, "127.0.0.1": false} {
		var last *fakeConn
		for range maxConnections {
			last = connect(from)
		}
		extra := connect(from)
		l.track(extra, http.StateClosed)
		l.track(last, http.StateHijacked)
		if last.closed || extra.closed != limited || connect(from).closed {
			t.Errorf("%s: the last was closed: %v; one more: %v", from, last.closed, extra.closed)
		}
	}
}
