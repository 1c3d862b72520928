package rest

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
)

const (
	maxStreams           = 4096
	maxStreamsPerAddress = 64

	// heartbeat keeps proxies from closing a quiet stream, and finds dead clients.
	heartbeat          = 20 * time.Second
	streamWriteTimeout = 10 * time.Second
)

type streamCounts struct {
	mu        sync.Mutex
	total     int
	byAddress map[string]int
}

// add counts a stream in or out, and reports whether the limits allowed it.
func (s *streamCounts) add(address string, n int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.total+n > maxStreams || s.byAddress[address]+n > maxStreamsPerAddress {
		return false
	}
	if s.byAddress == nil {
		s.byAddress = map[string]int{}
	}
	s.total += n
	if s.byAddress[address] += n; s.byAddress[address] == 0 {
		delete(s.byAddress, address)
	}
	return true
}

func (r *contentRoutes) events(c echo.Context) error {
	request, response := c.Request(), c.Response()
	if caller := r.server.caller(c); !caller.Admin {
		address := caller.Network()
		if !r.streams.add(address, 1) {
			return body.Problemf(http.StatusTooManyRequests, "too_many_streams",
				"at most %d event streams may be open, and %d from one address", maxStreams, maxStreamsPerAddress)
		}
		defer r.streams.add(address, -1)
	}
	events, stop := r.publisher.Subscribe()
	defer stop()

	response.Header().Set("Content-Type", "text/event-stream")
	response.Header().Set("Cache-Control", "no-store")
	response.Header().Set("X-Accel-Buffering", "no") // or nginx holds events back
	control := http.NewResponseController(response.Writer)
	// The server's time-outs are for single answers. Not every writer has them.
	_ = control.SetReadDeadline(time.Time{})
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	for text := ": open\n\n"; ; {
		_ = control.SetWriteDeadline(time.Now().Add(streamWriteTimeout))
		if _, err := response.Write([]byte(text)); err != nil || control.Flush() != nil {
			return nil // the client has gone
		}
		_ = control.SetWriteDeadline(time.Time{}) // HTTP/2 would end an idle stream at it
		select {
		case event, open := <-events:
			if !open {
				return nil
			}
			text = fmt.Sprintf("event: %s\ndata: %s\n\n", event.Name, event.Data)
		case <-beat.C:
			text = ":\n\n"
		case <-request.Context().Done():
			return nil
		}
	}
}
