package api

import (
	"context"

	"github.com/everacre/everacre/api/internal/publish"
)

func (s *Server) openRealm() (err error) {
	c := &s.config
	if err := s.refuseStrangeFolder(); err != nil {
		return err
	}
	if err := s.migrate(); err != nil {
		return err
	}
	s.publisher, err = publish.Open(publish.Options{Dir: c.Dir, Store: s.store, History: c.History, Log: c.Log})
	if err != nil {
		return err
	}
	s.closers = append(s.closers, s.publisher.Close)
	s.loops = append(s.loops, s.publisher.Run)
	s.rest.MountContent(s.publisher)
	s.metrics.NewGauge("everacre_diffs_computed_total", func() float64 { return float64(s.publisher.DiffsComputed()) })
	return s.joinGateway(emptyRoster{})
}

// emptyRoster is that of a realm that serves content, and has no live world.
type emptyRoster struct{}

func (emptyRoster) Players() int                                { return 0 }
func (emptyRoster) Expel(context.Context, string, string) error { return nil }
func (emptyRoster) Erase(context.Context, []string) error       { return nil }
