//go:build !linux

package live

import "net"

// NewSocket takes over conn.
func NewSocket(conn *net.UDPConn) (Socket, error) { return NewPlainSocket(conn), nil }
