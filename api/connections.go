package api

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"

	"github.com/everacre/everacre/api/internal/gateway"
)

// maxConnections is for one address, so that it cannot take every file handle.
const maxConnections = 4096

// connectionLimit closes HTTP connections past maxConnections. Proxies and this
// machine speak for many, and have no limit.
type connectionLimit struct {
	proxies []netip.Prefix

	mu   sync.Mutex
	open map[string]int
}

// track is an http.Server's ConnState.
func (l *connectionLimit) track(conn net.Conn, state http.ConnState) {
	if state == http.StateActive || state == http.StateIdle {
		return
	}
	address := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap()
	if address.IsLoopback() || slices.ContainsFunc(l.proxies, func(p netip.Prefix) bool { return p.Contains(address) }) {
		return
	}
	network := gateway.Caller{Address: address}.Network()
	l.mu.Lock()
	defer l.mu.Unlock()
	if state == http.StateNew {
		if l.open[network]++; l.open[network] > maxConnections {
			conn.Close()
		}
	} else if l.open[network]--; l.open[network] == 0 {
		delete(l.open, network)
	}
}
