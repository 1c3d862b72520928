package realm

import (
	"net/http"

	"github.com/coder/websocket"

	"github.com/everacre/everacre/api/internal/live"
	"github.com/everacre/everacre/api/internal/socket"
)

// ServeWebSocket connects the session of the request's "ticket" parameter. It returns
// an error, such as live.ErrTicket, only if it has not answered.
func (r *Realm) ServeWebSocket(w http.ResponseWriter, request *http.Request, options *websocket.AcceptOptions) error {
	run, keeper, session, err := r.claim(request.URL.Query().Get("ticket"))
	if err != nil {
		return err
	}
	pipe, err := socket.Accept(w, request, options)
	if err != nil {
		keeper.mail.post(letter{session: session, broken: true}, nil)
		return nil
	}
	err = keeper.with(func(hub *live.Hub) error {
		hub.Plug(r.clock.now(), session, pipe)
		// A goroutine of its own lets go of the request, and of its deep stack.
		run.pipes.Go(func() {
			pipe.Read(func(packet []byte) { keeper.mail.post(letter{session: session}, packet) })
			keeper.mail.post(letter{session: session, broken: true}, nil)
		})
		return nil
	})
	if err != nil {
		pipe.Close()
	}
	return nil
}

// claim spends a ticket, and returns its session and who keeps that.
func (r *Realm) claim(ticket string) (run *runner, keeper *worker, session *live.Session, err error) {
	err = live.ErrTicket
	for run := range r.runners {
		for _, keeper := range run.workers {
			err = keeper.with(func(hub *live.Hub) (err error) {
				session, err = hub.Claim(ticket)
				return err
			})
			if err == nil {
				return run, keeper, session, nil
			}
		}
	}
	return nil, nil, nil, err
}
