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
	floorBatch            = 64
	clientBytes, tagBytes = 4, 16
	floorTick             = 50 * time.Millisecond
	ticksPerSecond        = int(time.Second / floorTick)
)

var (
	loopback   = [4]byte{127, 0, 0, 1}
	floorNonce = make([]byte, 12)
)

// floorCiphers gives each client a key of its own, as any server must.
func floorCiphers(clients int) (ciphers []cipher.AEAD) {
	for client := range clients {
		block, _ := aes.NewCipher(binary.BigEndian.AppendUint32(make([]byte, 12), uint32(client))) // the size is right
		aead, _ := cipher.NewGCM(block)
		ciphers = append(ciphers, aead)
	}
	return ciphers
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
// to receive and open, some traffic. This process plays its clients, and listens
// to their sockets as the swarm does, since loopback charges that to the sender.
func measureFloor(ctx context.Context, t traffic, length time.Duration) (float64, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return 0, err
	}
	defer unix.Close(epoll)
	var sockets []int
	for range t.Clients {
		fd, port, err := bindLoopback()
		if err != nil {
			return 0, err
		}
		defer unix.Close(fd)
		if err := unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd)}); err != nil {
			return 0, err
		}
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
	var datagrams [][]byte
	for client, aead := range floorCiphers(t.Clients) {
		head := binary.BigEndian.AppendUint32(nil, uint32(client))
		datagrams = append(datagrams, aead.Seal(head, floorNonce, make([]byte, t.ReceivedSize-clientBytes-tagBytes), nil))
	}
	events, buffer := make([]unix.EpollEvent, 256), make([]byte, 2048)
	before, err := child.usage()
	for sent := 0; err == nil && time.Since(before.at) < length; err = errors.Join(err, ctx.Err()) {
		for due := int(time.Since(before.at)/floorTick+1) * t.Received / ticksPerSecond; sent < due && err == nil; sent++ {
			err = unix.Sendto(sockets[sent%t.Clients], datagrams[sent%t.Clients], 0, server)
		}
		ready, _ := unix.EpollWait(epoll, events, 0)
		for _, event := range events[:max(ready, 0)] {
			_, _ = unix.Read(int(event.Fd), buffer) // only to empty it
		}
		if ready < len(events) {
			time.Sleep(2 * time.Millisecond)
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
	sealers, openers := floorCiphers(t.Clients), floorCiphers(t.Clients)
	packet, next := make([]byte, t.SentSize-tagBytes), 0
	for ticks := time.Tick(floorTick); ctx.Err() == nil; <-ticks {
		for i := range slots {
			slots[i].vector.SetLen(len(slots[i].bytes))
		}
		for n := floorBatch; n == floorBatch; {
			n = call(unix.SYS_RECVMMSG, floorBatch, unix.MSG_DONTWAIT)
			for i := range n {
				client, sealed := binary.BigEndian.Uint32(slots[i].bytes[:]), slots[i].bytes[clientBytes:headers[i].length]
				if _, err := openers[client].Open(sealed[:0], floorNonce, sealed, nil); err != nil {
					return err
				}
			}
		}
		for left := t.Sent / ticksPerSecond; left > 0; left -= floorBatch {
			for i := range min(left, floorBatch) {
				s := &slots[i]
				s.vector.SetLen(len(sealers[next%t.Clients].Seal(s.bytes[:0], floorNonce, packet, nil)))
				s.address = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: loopback}
				binary.BigEndian.PutUint16((*[2]byte)(unsafe.Pointer(&s.address.Port))[:], uint16(t.Ports[next%t.Clients]))
				next++
			}
			if n := min(left, floorBatch); call(unix.SYS_SENDMMSG, n, 0) != n {
				return errors.New("the floor could not send all its datagrams")
			}
		}
	}
	return nil
}
