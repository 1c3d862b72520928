package socket

import (
	"bufio"
	"bytes"
	"context"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/everacre/everacre/api/internal/wire"
)

const (
	// pipeQueue is how many bytes wait for a slow WebSocket. Further packets are
	// dropped, and the session sends them again as it would over UDP.
	pipeQueue = 64 << 10

	// A WebSocket's packets are read at up to pipeRate a second.
	pipeRate  = 1000
	pipeBurst = 500

	// frameBuffer holds most packets whole. Larger ones go round it.
	frameBuffer = 256
)

// WebSocket carries one session's packets. One goroutine may Send, Flush and Close,
// which never wait, while another runs Read.
type WebSocket struct {
	conn  *websocket.Conn
	spool *spool
}

// Accept upgrades a request. If it fails, it has answered.
func Accept(w http.ResponseWriter, r *http.Request, options *websocket.AcceptOptions) (*WebSocket, error) {
	upgrade := &upgrade{ResponseWriter: w}
	conn, err := websocket.Accept(upgrade, r, options)
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(wire.MaxPacket)
	return &WebSocket{conn, upgrade.spool}, nil
}

// upgrade hands the WebSocket library a spool, with smaller buffers than HTTP's.
type upgrade struct {
	http.ResponseWriter
	spool *spool
}

func (u *upgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	u.spool = newSpool(conn)
	reader := buffers.Reader
	if reader.Buffered() == 0 {
		reader = bufio.NewReaderSize(u.spool, frameBuffer)
	}
	return u.spool, bufio.NewReadWriter(reader, bufio.NewWriterSize(u.spool, frameBuffer)), nil
}

// Send holds a packet back until Flush.
func (ws *WebSocket) Send(packet []byte) {
	if ws.spool.hold() < pipeQueue {
		_ = ws.conn.Write(context.Background(), websocket.MessageBinary, packet) // Read meets a failure too
	}
}

// Flush sends the packets that were held back.
func (ws *WebSocket) Flush() { ws.spool.release() }

// Close ends the connection after its last packets, within about two seconds.
func (ws *WebSocket) Close() {
	ws.Flush()
	cut := time.AfterFunc(linger, func() { ws.spool.Close() })
	go func() {
		defer cut.Stop()
		ws.conn.Close(websocket.StatusNormalClosure, "")
	}()
}

// Read passes on each packet, which receive must not keep, until the connection ends.
func (ws *WebSocket) Read(receive func(packet []byte)) {
	defer func() { _ = ws.conn.CloseNow() }()
	limit := rate.NewLimiter(pipeRate, pipeBurst)
	var packet bytes.Buffer
	for {
		if !limit.Allow() {
			time.Sleep(limit.Reserve().Delay())
		}
		_, message, err := ws.conn.Reader(context.Background())
		if err != nil {
			return
		}
		packet.Reset()
		if _, err := packet.ReadFrom(message); err != nil {
			return
		}
		receive(packet.Bytes())
	}
}
