package api

import (
	"cmp"
	"context"
	"errors"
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

// Apply runs f as a hook between two ticks of the main shard, to read or change the
// world. If f fails or panics, its changes are undone. Otherwise they are saved with
// the next checkpoint. A hook must not call it.
func (s *Server) Apply(f func(*world.Tx) error) error { return s.At(0).Apply(f) }

// Do is Apply, and then waits until the changes are on disk, which needs Run to
// be running. While the database cannot be written, it fails without running f.
// If that begins, or ctx ends, during the wait, the changes stand and are saved
// later; in a cluster they may be lost instead.
func (s *Server) Do(ctx context.Context, f func(*world.Tx) error) error { return s.At(0).Do(ctx, f) }

// Shard runs hooks where an entity or a map is at that moment. If another node of a
// cluster runs that shard, they fail with world.ErrElsewhere.
type Shard struct{ target *realm.Target }

// At returns the Shard that has an entity.
func (s *Server) At(entity world.ID) Shard {
	if s.realm == nil {
		return Shard{}
	}
	return Shard{new(s.realm.AtEntity(entity))}
}

// On returns the Shard that has a map or an instance.
func (s *Server) On(mapName string) Shard {
	if s.realm == nil {
		return Shard{}
	}
	return Shard{new(s.realm.AtMap(mapName))}
}

// Apply is as for a Server.
func (s Shard) Apply(f func(*world.Tx) error) error {
	if s.target == nil {
		return errNoWorld
	}
	return s.target.Apply(f)
}

// Do is as for a Server.
func (s Shard) Do(ctx context.Context, f func(*world.Tx) error) error {
	if s.target == nil {
		return errNoWorld
	}
	return s.target.Do(ctx, f)
}

func (s *Server) openWorld() (err error) {
	c := &s.config
	s.realm, err = realm.Open(realm.Options{
		Game: c.Game, Crowd: max(cmp.Or(c.Crowd, defaultCrowd), 0), SendRate: c.SendRate,
		Store: s.store, UDP: s.udp, Metrics: s.metrics, Log: c.Log, Clustered: s.node != nil,
	})
	if err != nil {
		return err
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
		Pause: s.realm.Pause, Resume: s.realm.Resume, Replica: s.node != nil,
	})
	if err != nil {
		return err
	}
	if s.node == nil {
		s.closers, s.loops = append(s.closers, s.publisher.Close), append(s.loops, s.publisher.Run)
	}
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
