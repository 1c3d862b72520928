package main

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The floor shares no code with the server, so that a slow socket there cannot
// raise it. It wakes once a tick, and moves floorBatch datagrams with each call.
const (
	floorBatch     = 64
	floorTick      = 50 * time.Millisecond
	ticksPerSecond = int(time.Second / floorTick)
)

var loopback = [4]byte{127, 0, 0, 1}

func floorCipher() (aead cipher.AEAD, nonce []byte) {
	block, _ := aes.NewCipher(make([]byte, 16)) // the key's size is right
	aead, _ = cipher.NewGCM(block)
	return aead, make([]byte, aead.NonceSize())
}

func bindLoopback() (fd, port int, err error) {
	if fd, err = unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0); err != nil {
		return 0, 0, err
	}
	err = unix.Bind(fd, &unix.SockaddrInet4{Addr: loopback})
	name, nameErr := unix.Getsockname(fd)
	if err = errors.Join(err, nameErr); err != nil {
		return 0, 0, errors.Join(err, unix.Close(fd))
	}
	return fd, name.(*unix.SockaddrInet4).Port, nil
}

// measureFloor returns the cores that a process takes only to seal and send, and
// to receive and open, some traffic. This process plays its clients.
func measureFloor(ctx context.Context, t traffic, length time.Duration) (float64, error) {
	var sockets []int
	for range t.Clients {
		fd, port, err := bindLoopback()
		if err != nil {
			return 0, err
		}
		defer unix.Close(fd)
		sockets, t.Ports = append(sockets, fd), append(t.Ports, port)
	}
	order, err := json.Marshal(t)
	if err != nil {
		return 0, err
	}
	child, err := startChild(ctx, "floor", string(order))
	if err != nil {
		return 0, err
	}
	defer child.stop()
	server := &unix.SockaddrInet4{Addr: loopback}
	if server.Port, err = strconv.Atoi(child.address); err != nil {
		return 0, err
	}
	aead, nonce := floorCipher()
	datagram, buffer := aead.Seal(nil, nonce, make([]byte, t.ReceivedSize-aead.Overhead()), nil), make([]byte, 2048)
	before, err := child.usage()
	ticker := time.NewTicker(floorTick)
	defer ticker.Stop()
	for sender, reader := 0, 0; err == nil && time.Since(before.at) < length; err = errors.Join(err, ctx.Err()) {
		<-ticker.C
		for end := sender + t.Received/ticksPerSecond; sender < end && err == nil; sender++ {
			err = unix.Sendto(sockets[sender%len(sockets)], datagram, 0, server)
		}
		for end := reader + t.Sent/ticksPerSecond; reader < end; reader++ {
			_, _, _ = unix.Recvfrom(sockets[reader%len(sockets)], buffer, unix.MSG_DONTWAIT) // it may not have come yet
		}
	}
	after, usageErr := child.usage()
	return after.coresSince(before), errors.Join(err, usageErr)
}

func serveFloor(ctx context.Context) error {
	var t traffic
	if err := json.NewDecoder(os.Stdin).Decode(&t); err != nil {
		return err
	}
	fd, port, err := bindLoopback()
	if err != nil {
		return err
	}
	if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 4<<20); err != nil {
		return err
	}
	fmt.Println(port)

	slots := new([floorBatch]struct {
		vector  unix.Iovec
		address unix.RawSockaddrInet4
		bytes   [2048]byte
	})
	headers := new([floorBatch]struct {
		unix.Msghdr
		length uint32
	})
	for i := range slots {
		s := &slots[i]
		s.vector.Base = &s.bytes[0]
		headers[i].Msghdr = unix.Msghdr{Name: (*byte)(unsafe.Pointer(&s.address)), Namelen: unix.SizeofSockaddrInet4, Iov: &s.vector, Iovlen: 1}
	}
	call := func(trap uintptr, n, flags int) int {
		moved, _, _ := unix.Syscall6(trap, uintptr(fd), uintptr(unsafe.Pointer(headers)), uintptr(n), uintptr(flags), 0, 0)
		return int(moved)
	}
	aead, nonce := floorCipher()
	packet, next := make([]byte, t.SentSize-aead.Overhead()), 0
	for ticks := time.Tick(floorTick); ctx.Err() == nil; <-ticks {
		for i := range slots {
			slots[i].vector.SetLen(len(slots[i].bytes))
		}
		for n := floorBatch; n == floorBatch; {
			n = call(unix.SYS_RECVMMSG, floorBatch, unix.MSG_DONTWAIT)
			for i := range n {
				if _, err := aead.Open(slots[i].bytes[:0], nonce, slots[i].bytes[:headers[i].length], nil); err != nil {
					return err
				}
			}
		}
		for left := t.Sent / ticksPerSecond; left > 0; left -= floorBatch {
			for i := range min(left, floorBatch) {
				s := &slots[i]
				s.vector.SetLen(len(aead.Seal(s.bytes[:0], nonce, packet, nil)))
				s.address = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: loopback}
				binary.BigEndian.PutUint16((*[2]byte)(unsafe.Pointer(&s.address.Port))[:], uint16(t.Ports[next%len(t.Ports)]))
				next++
			}
			if n := min(left, floorBatch); call(unix.SYS_SENDMMSG, n, 0) != n {
				return errors.New("the floor could not send all its datagrams")
			}
		}
	}
	return nil
}
