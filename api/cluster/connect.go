package cluster

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/time/rate"
)

const (
	retryWait = 250 * time.Millisecond

	// callLimit is for one request to JetStream, which may be lost in an election.
	callLimit = time.Second
)

// refusal is a failure that trying again would not cure.
type refusal struct{ error }

func refusef(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// persist tries a step of joining until it works or is refused.
func (m *member) persist(what string, try func() error) error {
	logged := rate.Sometimes{Interval: 10 * time.Second}
	for {
		err := try()
		if refused, is := errors.AsType[refusal](err); is || err == nil {
			return refused.error
		}
		logged.Do(func() { m.log.Info("waiting for "+what, "reason", err) })
		if !m.sleep(retryWait) {
			return errStopped
		}
	}
}

func (m *member) connect() error {
	c := m.config
	options := []nats.Option{
		nats.Name("everacre " + c.Node), nats.IgnoreDiscoveredServers(), nats.IgnoreAuthErrorAbort(),
		nats.MaxReconnects(-1), nats.ReconnectWait(100 * time.Millisecond), nats.ReconnectJitter(0, 0), nats.Timeout(time.Second),
		nats.PingInterval(500 * time.Millisecond), nats.MaxPingsOutstanding(3), nats.FlusherTimeout(5 * time.Second),
		nats.ReconnectBufSize(-1), // what could not be sent must not arrive much later
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if m.ctx.Err() == nil {
				m.log.Warn("lost the connection to NATS", "error", err)
			}
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) { m.log.Info("connected to NATS again", "url", conn.ConnectedUrlRedacted()) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { m.log.Warn("NATS reports a fault", "error", err) }),
	}
	if c.Credentials != "" {
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Cert != "" {
		options = append(options, nats.ClientCert(c.Cert, c.Key))
	}
	return m.persist("NATS", func() (err error) {
		if m.conn, err = nats.Connect(strings.Join(c.URLs, ","), options...); err != nil {
			return explainConnect(err)
		}
		m.js, err = jetstream.New(m.conn)
		return err
	})
}

func explainConnect(err error) error {
	network, isNetwork := errors.AsType[*net.OpError](err)
	if errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF) || isNetwork && network.Op != "remote error" {
		return err
	}
	text := err.Error()
	if strings.HasPrefix(text, "parse ") {
		text = "a URL is not like nats://10.0.0.5:4222" // the cause would show its password
	}
	return refusef("cannot connect to NATS: %s; check --cluster, --cluster-credentials, --cluster-ca and --cluster-cert", text)
}
