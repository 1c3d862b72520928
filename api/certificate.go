package api

import (
	"crypto/tls"
	"log/slog"
	"sync"
	"time"
)

// rereadCertificate is how long a renewed certificate may go unnoticed.
const rereadCertificate = 10 * time.Second

// certificateFiles follows a certificate's files, so that renewing it needs no restart.
type certificateFiles struct {
	cert, key string
	log       *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	read    time.Time
}

func (c *certificateFiles) load() error {
	c.read = time.Now()
	certificate, err := tls.LoadX509KeyPair(c.cert, c.key)
	if err == nil {
		c.current = &certificate
	}
	return err
}

func (c *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.read) > rereadCertificate {
		if err := c.load(); err != nil {
			c.log.Warn("keeping the last good TLS certificate", "error", err)
		}
	}
	return c.current, nil
}
