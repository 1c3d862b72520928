//go:build !linux

package socket

import "net"

// NewUDP takes over conn.
func NewUDP(conn *net.UDPConn) (UDP, error) { return NewPlainUDP(conn), nil }
