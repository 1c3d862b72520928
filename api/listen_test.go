package api

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/everacre/everacre/api/internal/rest"
)

// pipes is a listener in memory, so that the clock can be fake.
type pipes struct {
	net.Listener
	waiting chan net.Conn
}

type loopbackPipe struct{ net.Conn }

func (loopbackPipe) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv6loopback} }

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p.waiting; open {
		return loopbackPipe{conn}, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error {
	close(p.waiting)
	return p.Listener.Close()
}

func TestSlowClientsAreCutOffOnTime(t *testing.T) {
	config := testConfig(t)
	synctest.Test(t, func(t *testing.T) {
		s := &Server{config: config}
		check(t, s.listenHTTP())
		listener, gaveUp := pipes{s.listener, make(chan net.Conn)}, make(chan struct{})
		s.listener, s.rest = listener, rest.New(rest.Options{Fallback: func(*http.Request) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				if r.URL.Path == "/large" {
					_, _ = w.Write(make([]byte, 1<<20))
					close(gaveUp)
				}
			})
		}})
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- s.serveHTTP(ctx) }()
		for _, c := range []struct {
			what, sent string
			reads      bool
			want       time.Duration
		}{
			{"half a header", "GET / HTTP/1.1\r\n", true, 10 * time.Second},
			{"half a body", "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{", true, 30 * time.Second},
			{"idle", "GET / HTTP/1.1\r\nHost: x\r\n\r\n", true, time.Minute},
			{"never reads", "GET /large HTTP/1.1\r\nHost: x\r\n\r\n", false, 5 * time.Minute},
		} {
			near, far := net.Pipe()
			listener.waiting <- far
			began := time.Now()
			fmt.Fprint(near, c.sent)
			if c.reads {
				_, _ = io.Copy(io.Discard, near)
			} else {
				<-gaveUp
			}
			if took := time.Since(began); took.Truncate(time.Second) != c.want {
				t.Errorf("%s: cut off after %v, want %v", c.what, took, c.want)
			}
			near.Close()
		}
		stop()
		check(t, <-ended)
	})
}
