package realm

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/wire"
)

const (
	// pipeQueue is how many packets wait for a slow WebSocket. Further ones are
	// dropped, and the session sends them again as it would over UDP.
	pipeQueue = 256

	// A WebSocket's packets are read at up to pipeRate a second.
	pipeRate  = 1000
	pipeBurst = 500

	// pipeLinger is how long an ended session's last packets may take.
	pipeLinger = time.Second
)

// pipe is the queue between a session and its WebSocket. The realm's lock guards
// Send and Close.
type pipe struct {
	packets chan []byte
	closed  bool
	cancel  context.CancelFunc
}

func (p *pipe) Send(packet []byte) {
	if !p.closed && len(p.packets) < cap(p.packets) {
		p.packets <- bytes.Clone(packet)
	}
}

func (p *pipe) Close() {
	if !p.closed {
		p.closed = true
		close(p.packets)
		time.AfterFunc(pipeLinger, p.cancel)
	}
}

// ServeWebSocket carries the session of the request's "ticket" parameter until it
// ends. It returns an error, such as live.ErrTicket, only if it has not answered.
func (r *Realm) ServeWebSocket(w http.ResponseWriter, request *http.Request, options *websocket.AcceptOptions) error {
	// The request's own context ends too early for the last packets of a shutdown.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	p := &pipe{packets: make(chan []byte, pipeQueue), cancel: cancel}
	session, err := r.claim(request.URL.Query().Get("ticket"), p)
	if err != nil {
		return err
	}
	defer r.pipes.Done()
	defer r.locked(func() { r.hub.Unplug(r.now(), session) })
	if conn, err := websocket.Accept(w, request, options); err == nil {
		r.carry(ctx, conn, session, p)
	}
	return nil
}

func (r *Realm) claim(ticket string, p *pipe) (*live.Session, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return nil, ErrStopped
	}
	session, err := r.hub.Claim(r.now(), ticket, p)
	if err == nil {
		r.pipes.Add(1)
	}
	return session, err
}

func (r *Realm) carry(ctx context.Context, conn *websocket.Conn, session *live.Session, p *pipe) {
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(wire.MaxPacket)
	go func() {
		for packet := range p.packets {
			if conn.Write(ctx, websocket.MessageBinary, packet) != nil {
				p.cancel()
				return
			}
		}
		conn.Close(websocket.StatusNormalClosure, "")
	}()
	for limit := rate.NewLimiter(pipeRate, pipeBurst); limit.Wait(ctx) == nil; {
		_, packet, err := conn.Read(ctx)
		if err != nil {
			return
		}
		r.locked(func() { r.hub.ReceivePiped(r.now(), session, packet) })
	}
}

func (r *Realm) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}
