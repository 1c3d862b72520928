package socket

import (
	"io"
	"net"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// transfer reads or writes a socket that never waits. It does not tell the scheduler,
// whose monitor would wake for each call and cost about as much again.
func transfer(call, fd uintptr, data []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	return max(int(n), 0), errno
}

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
		written, _ = transfer(unix.SYS_WRITE, fd, data) // a failure is met again by the write that waits
		return true
	}
	return func(b []byte) int {
		data, written = b, 0
		_ = raw.Write(write)
		data = nil
		return written
	}
}

// cheapReader returns a function that does what a connection's Read does.
func cheapReader(conn net.Conn) func([]byte) (int, error) {
	tcp, plain := conn.(*net.TCPConn)
	if !plain {
		return conn.Read
	}
	raw, _ := tcp.SyscallConn()
	var room []byte
	var filled int
	var errno unix.Errno
	read := func(fd uintptr) (done bool) {
		filled, errno = transfer(unix.SYS_READ, fd, room)
		return errno != unix.EAGAIN
	}
	return func(b []byte) (int, error) {
		room = b
		switch err := raw.Read(read); {
		case err != nil:
			return 0, err
		case errno != 0:
			return 0, os.NewSyscallError("read", errno)
		case filled == 0 && len(b) > 0:
			return 0, io.EOF
		}
		return filled, nil
	}
}
