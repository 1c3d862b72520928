//go:build unix

package socket

import (
	"net"
	"syscall"
)

// immediateWriter returns a function that writes as much to a connection as it
// can without waiting. Under TLS that is nothing.
func immediateWriter(conn net.Conn) func([]byte) int {
	tcp, plain := conn.(*net.TCPConn)
	if !plain {
		return func([]byte) int { return 0 }
	}
	raw, _ := tcp.SyscallConn() // it fails only for a zero TCPConn
	var data []byte
	var written int
	write := func(fd uintptr) (done bool) {
		written, _ = syscall.Write(int(fd), data) // a failure is met again by the write that waits
		return true
	}
	return func(b []byte) int {
		data, written = b, 0
		_ = raw.Write(write)
		data = nil
		return max(written, 0)
	}
}
