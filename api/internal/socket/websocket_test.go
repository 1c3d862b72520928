package socket

import (
	"bytes"
	"encoding/binary"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/wire"
)

// eachWebSocket runs a test on both ends of a connection, with and without TLS.
func eachWebSocket(t *testing.T, test func(t *testing.T, server *WebSocket, client *websocket.Conn)) {
	for name, serve := range map[string]func(http.Handler) *httptest.Server{"plain": httptest.NewServer, "TLS": httptest.NewTLSServer} {
		t.Run(name, func(t *testing.T) {
			accepted := make(chan *WebSocket, 1)
			site := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				ws, err := Accept(w, r, nil)
				if err != nil {
					t.Error(err)
				}
				accepted <- ws
			}))
			defer site.Close()
			client, _, err := websocket.Dial(t.Context(), site.URL, &websocket.DialOptions{HTTPClient: site.Client()}) //nolint:bodyclose // Dial does
			check(t, err)
			defer func() { _ = client.CloseNow() }()
			test(t, <-accepted, client)
		})
	}
}

func TestSlowReaderGetsWholePacketsInOrderAndHoldsNobodyUp(t *testing.T) {
	eachWebSocket(t, func(t *testing.T, server *WebSocket, client *websocket.Conn) {
		go server.Read(func([]byte) {})
		const packets = 30_000 // far more than the system's buffers hold
		numbered := func(n uint32) []byte { return bytes.Repeat(binary.BigEndian.AppendUint32(nil, n), wire.MaxPacket/4) }
		for n := range uint32(packets) {
			server.Send(numbered(n + 1))
			server.Flush()
		}
		if waiting := server.spool.hold(); waiting > pipeQueue+2*wire.MaxPacket {
			t.Errorf("%d bytes wait", waiting)
		}
		server.Close()
		got, last := 0, uint32(0)
		for _, packet, err := client.Read(t.Context()); err == nil; _, packet, err = client.Read(t.Context()) {
			n := binary.BigEndian.Uint32(packet)
			if n <= last || !bytes.Equal(packet, numbered(n)) {
				t.Fatalf("after packet %d came %x", last, packet)
			}
			got, last = got+1, n
		}
		if got == 0 || got == packets {
			t.Errorf("%d of %d packets came", got, packets)
		}
	})
}

func TestLastPacketComesBeforeTheClose(t *testing.T) {
	eachWebSocket(t, func(t *testing.T, server *WebSocket, client *websocket.Conn) {
		go server.Read(func([]byte) {})
		server.Send([]byte("goodbye"))
		server.Close()
		_, packet, _ := client.Read(t.Context())
		if _, _, err := client.Read(t.Context()); string(packet) != "goodbye" || websocket.CloseStatus(err) != websocket.StatusNormalClosure {
			t.Errorf("got %q, and then %v", packet, err)
		}
	})
}

func TestClosingEndsReadThoughThePeerNeverAnswers(t *testing.T) {
	eachWebSocket(t, func(_ *testing.T, server *WebSocket, _ *websocket.Conn) {
		server.Close()
		server.Read(func([]byte) {})
	})
}
