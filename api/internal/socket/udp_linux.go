package socket

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/everacre/everacre/api/internal/wire"
)

// batchSize is how many datagrams one system call moves.
const batchSize = 64

// batchSocket moves many datagrams with each call. It keeps its descriptor out of
// the runtime's poller, which would otherwise wake a thread for every datagram.
type batchSocket struct {
	fd int
	in *messages
}

// messages are the buffers of recvmmsg or sendmmsg.
type messages struct {
	headers [batchSize]struct {
		unix.Msghdr
		length uint32
	}
	vectors   [batchSize]unix.Iovec
	addresses [batchSize][unix.SizeofSockaddrInet6]byte
	bytes     [batchSize][wire.MaxDatagram + 1]byte
}

func newMessages() *messages {
	m := new(messages)
	for i := range m.headers {
		m.vectors[i].Base = &m.bytes[i][0]
		m.vectors[i].SetLen(len(m.bytes[i]))
		h := &m.headers[i]
		h.Name, h.Namelen, h.Iov = &m.addresses[i][0], unix.SizeofSockaddrInet6, &m.vectors[i]
		h.SetIovlen(1)
	}
	return m
}

// receive never waits, so it does not tell the scheduler, which would give the
// worker's processor away and queue the worker behind every waiting HTTP request.
func (m *messages) receive(fd int) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(fd), uintptr(unsafe.Pointer(&m.headers)), batchSize, unix.MSG_DONTWAIT, 0, 0)
	return int(n), errno
}

// send does the same, unless the socket's buffer is full and it must wait.
func (m *messages) send(fd, from, to int) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, uintptr(fd), uintptr(unsafe.Pointer(&m.headers[from])), uintptr(to-from), unix.MSG_DONTWAIT, 0, 0)
	if errno == unix.EAGAIN {
		n, _, errno = unix.Syscall6(unix.SYS_SENDMMSG, uintptr(fd), uintptr(unsafe.Pointer(&m.headers[from])), uintptr(to-from), 0, 0, 0)
	}
	return int(n), errno
}

// NewUDP takes over conn, of which only LocalAddr works afterwards.
func NewUDP(conn *net.UDPConn) (UDP, error) {
	enlarge(conn)
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &batchSocket{in: newMessages()}
	var dupErr error
	err = raw.Control(func(fd uintptr) { s.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err = errors.Join(err, dupErr); err != nil {
		return nil, err
	}
	if err := errors.Join(conn.Close(), unix.SetNonblock(s.fd, false)); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *batchSocket) Drain(receive func(netip.AddrPort, []byte)) (total int) {
	for m := s.in; total < maxDrain; {
		n, errno := m.receive(s.fd)
		if errno != 0 {
			break
		}
		for i := range n {
			receive(readAddress(&m.addresses[i]), m.bytes[i][:m.headers[i].length])
			m.headers[i].Namelen = unix.SizeofSockaddrInet6
		}
		if total += n; n < batchSize {
			break
		}
	}
	return total
}

// batchSender holds datagrams back until it has a call's worth.
type batchSender struct {
	fd     int
	out    *messages
	filled int
}

func (s *batchSocket) NewSender() Sender { return &batchSender{fd: s.fd, out: newMessages()} }

func (s *batchSender) Send(to netip.AddrPort, datagram []byte) {
	m, i := s.out, s.filled
	m.vectors[i].SetLen(copy(m.bytes[i][:], datagram))
	m.headers[i].Namelen = writeAddress(&m.addresses[i], to)
	s.filled++
	if s.filled == batchSize {
		s.Flush()
	}
}

func (s *batchSender) Flush() {
	for sent := 0; sent < s.filled; {
		switch n, errno := s.out.send(s.fd, sent, s.filled); errno {
		case 0:
			sent += n
		case unix.EINTR:
		default:
			sent++ // that one is lost, as on any network
		}
	}
	s.filled = 0
}

// ReadBuffer halves what Linux reports, since that counts its own bookkeeping.
func (s *batchSocket) ReadBuffer() int {
	size, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	return size / 2
}

func (s *batchSocket) Close() error { return unix.Close(s.fd) }

// readAddress keeps an IPv4 address that is mapped into IPv6 as it is, so that
// writeAddress gives the socket back the family that it uses.
func readAddress(raw *[unix.SizeofSockaddrInet6]byte) netip.AddrPort {
	port := binary.BigEndian.Uint16(raw[2:])
	if binary.NativeEndian.Uint16(raw[:]) == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), port)
	}
	address := netip.AddrFrom16([16]byte(raw[8:]))
	if scope := binary.NativeEndian.Uint32(raw[24:]); scope != 0 {
		address = address.WithZone(strconv.FormatUint(uint64(scope), 10))
	}
	return netip.AddrPortFrom(address, port)
}

func writeAddress(raw *[unix.SizeofSockaddrInet6]byte, to netip.AddrPort) (length uint32) {
	clear(raw[:])
	binary.BigEndian.PutUint16(raw[2:], to.Port())
	if to.Addr().Is4() {
		binary.NativeEndian.PutUint16(raw[:], unix.AF_INET)
		*(*[4]byte)(raw[4:]) = to.Addr().As4()
		return unix.SizeofSockaddrInet4
	}
	binary.NativeEndian.PutUint16(raw[:], unix.AF_INET6)
	*(*[16]byte)(raw[8:]) = to.Addr().As16()
	if zone := to.Addr().Zone(); zone != "" {
		scope, _ := strconv.ParseUint(zone, 10, 32) // readAddress wrote it
		binary.NativeEndian.PutUint32(raw[24:], uint32(scope))
	}
	return unix.SizeofSockaddrInet6
}
