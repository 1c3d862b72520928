package realm

import (
	"log/slog"
	"net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/replica"
	"github.com/everacre/everacre/api/internal/socket"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// player is a client on a real socket, which the test's goroutine drives.
type player struct {
	*replica.Replica
	clock   clock
	packets chan []byte
	receive func(packet []byte)
	send    func()
}

func (p *player) poll() {
	for len(p.packets) > 0 {
		p.receive(<-p.packets)
	}
	p.send()
}

func (r *rig) play(overWebSocket bool) *player {
	entry := r.enter()
	p := &player{clock: clock{time.Now()}, packets: make(chan []byte, 1000)}
	var read func() ([]byte, error)
	if overWebSocket {
		conn := r.dial(entry)
		p.Replica = replica.New(p.clock.now())
		read = func() ([]byte, error) { _, packet, err := conn.Read(r.t.Context()); return packet, err }
		p.receive = func(packet []byte) { _ = p.Receive(p.clock.now(), packet, false) }
		p.send = func() {
			p.Poll(p.clock.now(), func(packet []byte) { _ = conn.Write(r.t.Context(), websocket.MessageBinary, packet) })
		}
	} else {
		conn, sealed := must(net.DialUDP("udp", nil, r.address)), must(replica.NewSealed(p.clock.now(), entry))
		r.t.Cleanup(func() { conn.Close() })
		p.Replica = sealed.Replica
		read = func() ([]byte, error) { b := make([]byte, wire.MaxDatagram); n, err := conn.Read(b); return b[:n], err }
		p.receive = func(datagram []byte) { sealed.Receive(p.clock.now(), datagram) }
		p.send = func() { sealed.Poll(p.clock.now(), func(datagram []byte) { _, _ = conn.Write(datagram) }) }
	}
	go func() {
		for packet, err := read(); err == nil; packet, err = read() {
			p.packets <- packet
		}
	}()
	return p
}

func (r *rig) until(what string, players []*player, done func(*player) bool) {
	r.t.Helper()
	apptest.Eventually(r.t, what, func() bool {
		all := true
		for _, p := range players {
			p.poll()
			all = all && done(p)
		}
		return all
	})
}

func TestPlayersOfSeveralWorkersSeeEachOtherAndHearOfTheStop(t *testing.T) {
	r := start(t, Options{Workers: 3})
	var players []*player
	for i := range 12 {
		players = append(players, r.play(i%2 == 0))
	}
	r.until("all to see all", players, func(p *player) bool { return len(p.Entities) == len(players) })
	stopped := make(chan error)
	go func() { stopped <- r.stop() }()
	r.until("the goodbyes", players, func(p *player) bool { return p.Closed == wire.Stopping })
	if err := <-stopped; err != nil {
		t.Error(err)
	}
}

func TestCallThatEndsItsGoroutineIsUndoneAndTheRealmGoesOn(t *testing.T) {
	r := start(t, Options{})
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = r.Apply(func(tx *world.Tx) error {
			must(tx.Spawn(world.Spawn{Kind: "thing"}))
			runtime.Goexit()
			return nil
		})
		t.Error("Apply returned")
	}()
	<-ended
	count := -1
	if err := r.Apply(func(tx *world.Tx) error { count = len(tx.All()); return nil }); err != nil || count != 0 {
		t.Errorf("there are %d entities: %v", count, err)
	}
}

func TestSmallUDPBufferIsNamedWithItsFix(t *testing.T) {
	for size, warned := range map[int]bool{212_992: true, socket.Buffer: false, 0: false} {
		var logged logBook
		warnOfSmallBuffer(slog.New(slog.NewTextHandler(&logged, nil)), size)
		if strings.Contains(logged.String(), "net.core.rmem_max=4194304") != warned {
			t.Errorf("for %d bytes it logged %q", size, logged.String())
		}
	}
}
