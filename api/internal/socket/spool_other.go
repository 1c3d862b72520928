//go:build !linux

package socket

import "net"

// immediateWriter leaves all to the write that waits.
func immediateWriter(net.Conn) func([]byte) int { return func([]byte) int { return 0 } }

func cheapReader(conn net.Conn) func([]byte) (int, error) { return conn.Read }
