package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/VictoriaMetrics/metrics"

	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/api/internal/rest"
	"github.com/everacre/everacre/world"
)

const defaultCrowd = 500

var errNoWorld = errors.New("a gateway has no world")

// Apply runs f as a hook between two ticks, to read or change the world. If f
// fails or panics, its changes are undone. Otherwise they are saved with the
// next checkpoint. A hook must not call it.
func (s *Server) Apply(f func(*world.Tx) error) error {
	if s.realm == nil {
		return errNoWorld
	}
	return s.realm.Apply(f)
}

// Do is Apply, and then waits until the changes are on disk, which needs Run to
// be running. While the database cannot be written, it fails without running f.
// If that begins, or ctx ends, during the wait, the changes stand and are saved later.
func (s *Server) Do(ctx context.Context, f func(*world.Tx) error) error {
	if s.realm == nil {
		return errNoWorld
	}
	return s.realm.Do(ctx, f)
}

func (s *Server) openWorld() (err error) {
	c := &s.config
	s.realm, err = realm.Open(realm.Options{
		Game: c.Game, Crowd: max(cmp.Or(c.Crowd, defaultCrowd), 0), SendRate: c.SendRate,
		Store: s.store, UDP: s.udp, Metrics: s.metrics, Log: c.Log,
	})
	if err != nil {
		return fmt.Errorf("cannot load the world from %s: %w", c.DB, err)
	}
	s.closers, s.loops = append(s.closers, s.realm.Close), append(s.loops, s.realm.Run)
	return nil
}

func (s *Server) publishContent() (err error) {
	c := &s.config
	s.publisher, err = publish.Open(publish.Options{
		Dir: c.Dir, Store: s.store, History: c.History, Log: c.Log,
		Set: s.realm.SetMap, Withdraw: s.realm.WithdrawMap, Rename: s.realm.RenameMaps,
		Game: c.Game, Engine: c.Scripts, Play: s.realm.SetGame, Tell: s.realm.Announce,
	})
	if err != nil {
		return err
	}
	s.closers, s.loops = append(s.closers, s.publisher.Close), append(s.loops, s.publisher.Run)
	s.rest.MountContent(s.publisher, s.realm.GiveWay)
	s.metrics.RegisterMetricsWriter(func(w io.Writer) {
		metrics.WriteCounterUint64(w, "everacre_diffs_computed_total", s.publisher.DiffsComputed())
	})
	return nil
}

func (s *Server) admitPlayers() error {
	c, udp := &s.config, *s.udp.LocalAddr().(*net.UDPAddr)
	if udp.IP.IsUnspecified() {
		udp.IP = nil
	} else if udp.IP.IsLoopback() && c.AdvertiseUDP == "" && !s.listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		c.Log.Warn("only browsers can play from other machines, since UDP is on loopback; open it with --udp :7777")
	}
	s.rest.MountRealm(rest.RealmOptions{
		Realm: s.realm, Member: s.member, Store: s.store, UDP: cmp.Or(c.AdvertiseUDP, udp.String()),
	})
	c.Log.Info("the realm is ready", "realm", c.Realm, "maps", len(s.publisher.Maps()), "http", s.listener.Addr().String(), "udp", udp.String())
	return nil
}
