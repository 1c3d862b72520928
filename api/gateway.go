package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/gateway"
	"github.com/everacre/everacre/store"
)

// openGateway starts the gateway in this process, unless it is in another.
func (s *Server) openGateway() (err error) {
	c := &s.config
	if c.Gateway != "" {
		s.rest.PointToGateway(c.Gateway)
		return nil
	}
	options := gateway.Options{
		Store: s.store, Log: c.Log, Secret: c.RealmSecret,
		NoGuests: c.NoGuests, NoRegistration: c.NoRegistration, GuestLife: c.GuestLife,
	}
	if s.node != nil {
		options.Standby = func() bool { return !s.node.Holds(store.GatewayRole) }
	}
	if c.Login != nil {
		options.Login = func(ctx context.Context, credentials json.RawMessage) (id, name string, err error) {
			identity, err := c.Login(ctx, credentials)
			return identity.ID, identity.Name, err
		}
	}
	if s.realm != nil {
		options.Revoked = func(ctx context.Context) { _ = s.member.Sync(ctx) } // it logs, and tries again
	}
	if s.gateway, err = gateway.New(options); err != nil {
		return err
	}
	if s.node == nil {
		s.loops = append(s.loops, s.gateway.Run)
	}
	s.rest.MountGateway(s.gateway)
	if s.realm == nil {
		s.rest.MountBans(s.gateway) // a realm mounts its own, which also expel the player
		s.rest.PointToRealms()
	}
	return nil
}

// joinGateway has the gateway list the realm.
func (s *Server) joinGateway() (err error) {
	c := &s.config
	options := gateway.MemberOptions{
		Name: c.Realm, URL: c.PublicURL, Link: s.gateway, Roster: s.realm, Store: s.store, Log: c.Log, AcceptGateway: c.AcceptGateway,
	}
	if c.Gateway != "" {
		options.Link = &gateway.Remote{URL: c.Gateway, Secret: c.RealmSecret}
		options.URL = cmp.Or(c.PublicURL, s.urlOf(s.listener.Addr().String()))
		if c.PublicURL == "" && s.listener.Addr().(*net.TCPAddr).IP.IsUnspecified() {
			c.Log.Warn("players are sent to the address from which the gateway hears this realm; name another with --public-url")
		}
	}
	if s.member, err = gateway.NewMember(options); err != nil {
		return err
	}
	// A gateway that is down may come back. One that refuses will not relent.
	err = s.member.Join(context.Background())
	if refusal, ok := errors.AsType[*body.Problem](err); ok && refusal.Status < http.StatusInternalServerError {
		if c.Gateway == "" {
			return errors.New("with no --gateway, the realm is its own, but " + refusal.Detail)
		}
		return fmt.Errorf("cannot join the --gateway %s: %w", c.Gateway, err)
	}
	s.loops = append(s.loops, s.member.Run)
	s.rest.MountBans(s.member)
	return nil
}
