package realm

import (
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// plugIn runs a realm, and connects one player to it over a WebSocket.
func plugIn(t *testing.T, game *world.Game) (*rig, *websocket.Conn) {
	r := start(t, Options{Game: game})
	return r, r.dial(r.enter())
}

func TestWebSocketThatReadsNothingIsDroppedWhileTicksGoOn(t *testing.T) {
	flood, game := world.NewMessage[string]("flood"), &world.Game{}
	left := make(chan struct{})
	game.OnLeave(func(*world.Tx, *world.Entity) error { close(left); return nil })
	game.OnTick(func(tx *world.Tx) error {
		for _, player := range tx.Players() {
			for range 16 {
				flood.Send(player, strings.Repeat("x", 60_000))
			}
		}
		return nil
	})
	r, _ := plugIn(t, game)
	<-left
	apptest.Eventually(t, "the player to be gone", func() bool { return r.Players() == 0 })
	if expired := r.totals.Expired.Load(); expired != 0 {
		t.Error("it was dropped for its silence, and not for its backlog")
	}
}

func TestWebSocketFloodIsReadAtItsRate(t *testing.T) {
	r, conn := plugIn(t, nil)
	const pipeBurst, pipeRate = 500, 1000
	const packets = pipeBurst + pipeRate/4
	began := r.clock.now()
	for range packets {
		if err := conn.Write(t.Context(), websocket.MessageBinary, new(wire.Packet).Append(nil)); err != nil {
			t.Fatal(err)
		}
	}
	apptest.Eventually(t, "every packet to be read", func() bool {
		read := int64(r.totals.PacketsIn.Load())
		// A slow machine only reads fewer. The slack is for rounding the time.
		if allowed := pipeBurst + (r.clock.now()-began+2)*pipeRate/1000; read > allowed {
			t.Fatalf("read %d packets when %d were allowed", read, allowed)
		}
		return read == packets
	})
}

func TestWebSocketMessageOverAPacketEndsTheSession(t *testing.T) {
	r, conn := plugIn(t, nil)
	if err := conn.Write(t.Context(), websocket.MessageBinary, make([]byte, wire.MaxPacket+1)); err != nil {
		t.Fatal(err)
	}
	var err error
	for err == nil {
		_, _, err = conn.Read(t.Context())
	}
	if websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("closed with %v", err)
	}
	apptest.Eventually(t, "the session to end", func() bool { return r.totals.Sessions.Load() == 0 })
}
