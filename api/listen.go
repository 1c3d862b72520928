package api

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"
)

// Limits on slow and greedy HTTP clients.
const (
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = 5 * time.Minute
	idleTimeout   = 60 * time.Second
	maxHeader     = 64 << 10

	// At shutdown, requests get shutdownGrace before their contexts end, which
	// is what ends an event stream, and shutdownLimit before they are cut off.
	shutdownGrace = 200 * time.Millisecond
	shutdownLimit = time.Second
)

func (s *Server) listenHTTP() (err error) {
	c := &s.config
	s.http = &http.Server{
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout,
		IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeader,
		ErrorLog:  slog.NewLogLogger(c.Log.Handler(), slog.LevelWarn),
		ConnState: (&connectionLimit{proxies: s.proxies, open: map[string]int{}}).track,
	}
	if c.TLSCert != "" {
		certificate := &certificateFiles{cert: c.TLSCert, key: c.TLSKey, log: c.Log}
		if err := certificate.load(); err != nil {
			return fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
		}
		s.http.TLSConfig = &tls.Config{GetCertificate: certificate.get}
	}
	if s.listener, err = net.Listen("tcp", c.HTTP); err != nil {
		return explainListen("--http", c.HTTP, err)
	}
	s.closeLater(s.listener)
	return nil
}

func (s *Server) listenUDP() error {
	socket, err := net.ListenPacket("udp", s.config.UDP)
	if err != nil {
		return explainListen("--udp", s.config.UDP, err)
	}
	s.udp = socket.(*net.UDPConn)
	s.closeLater(socket)
	return nil
}

// closeLater is for a socket that its user may have closed by then.
func (s *Server) closeLater(socket interface{ Close() error }) {
	s.closers = append(s.closers, func() error {
		socket.Close()
		return nil
	})
}

func explainListen(flag, address string, err error) error {
	if system, ok := errors.AsType[*os.SyscallError](err); ok {
		err = system.Err
	} else if op, ok := errors.AsType[*net.OpError](err); ok {
		err = op.Err
	}
	return fmt.Errorf("cannot listen on %s: %w; choose another address with %s HOST:PORT", address, err, flag)
}

// serveHTTP returns once ctx has ended and the requests in progress have too.
func (s *Server) serveHTTP(ctx context.Context) error {
	requests, endRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer endRequests()
	s.http.Handler = s.rest
	s.http.BaseContext = func(net.Listener) context.Context { return requests }
	failed := make(chan error, 1)
	go func() {
		if s.config.TLSCert != "" {
			failed <- s.http.ServeTLS(s.listener, "", "")
		} else {
			failed <- s.http.Serve(s.listener)
		}
	}()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	defer time.AfterFunc(shutdownGrace, endRequests).Stop()
	limit, cancel := context.WithTimeout(context.Background(), shutdownLimit)
	defer cancel()
	if s.http.Shutdown(limit) != nil {
		s.http.Close()
	}
	return err
}

// URL returns the address to open in a browser, such as "http://127.0.0.1:8080".
func (s *Server) URL() string { return cmp.Or(s.config.PublicURL, s.localURL()) }

// localURL reaches the server from this machine.
func (s *Server) localURL() string {
	address := *s.listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return s.urlOf(address.String())
}

func (s *Server) urlOf(address string) string {
	if s.config.TLSCert != "" {
		return "https://" + address
	}
	return "http://" + address
}
