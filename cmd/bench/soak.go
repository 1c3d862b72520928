package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/api/swarm"
)

const (
	soakSwarms, soakSwarmSize = 4, 250
	soakRows                  = 15
)

// soak keeps 1,000 bots coming and going, half on each transport, while a map is
// saved every second. It prints what the server holds as time passes.
func (b *bench) soak(ctx context.Context, w io.Writer, length time.Duration) error {
	size := b.scaled(soakSwarmSize)
	s, err := b.serve(ctx, spread(soakSwarms*size, overUDP).side)
	if err != nil {
		return err
	}
	defer s.stop()
	group, ctx := errgroup.WithContext(ctx)
	began := time.Now()
	repeat := func(wait time.Duration, work func(n int) error) {
		group.Go(func() (err error) {
			ticker := time.NewTicker(wait)
			defer ticker.Stop()
			for n := 1; err == nil && time.Since(began) < length; n++ {
				select {
				case <-ticker.C:
					err = work(n)
				case <-ctx.Done():
					err = ctx.Err()
				}
			}
			return err
		})
	}
	var visits, samples, faults atomic.Int64
	for i := range soakSwarms {
		repeat(time.Second, func(n int) error {
			// Each swarm stays for another time, so that they come and go apart.
			r, err := swarm.Run(ctx, swarm.Options{
				URL: s.address, AdminToken: adminToken, Map: mapName, Players: size, Transport: bothTransports[i/2].transport,
				Moves: [...]string{"walk", "curve"}[i%2], Duration: time.Duration(20+7*i) * time.Second, Seed: uint64(n),
			})
			visits.Add(int64(r.Players))
			samples.Add(int64(r.Samples))
			faults.Add(int64(r.Disconnects + r.Ghosts + r.Missing))
			return err
		})
	}
	repeat(time.Second, func(n int) error { return s.save(1 + n%256) })
	fmt.Fprintln(w, "| Minute | Players | Visits so far | Resident MB | Live heap MB | Goroutines | Open files | Database MB |\n|---|---|---|---|---|---|---|---|")
	repeat(length/soakRows, func(int) error {
		resident, memoryErr := s.memoryMB("VmRSS")
		_, collectErr := s.get(ctx, "/debug/pprof/heap?gc=1")
		r, readErr := s.read(ctx)
		files, filesErr := os.ReadDir(fmt.Sprintf("/proc/%d/fd", s.command.Process.Pid))
		database, err := os.Stat(s.db)
		if err = errors.Join(collectErr, readErr, memoryErr, filesErr, err); err == nil {
			fmt.Fprintf(w, "| %.0f | %.0f | %d | %.0f | %.0f | %.0f | %d | %.1f |\n", time.Since(began).Minutes(), r.metrics["players"],
				visits.Load(), resident, r.metrics["go_memstats_heap_alloc_bytes"]/1e6, r.metrics["go_goroutines"], len(files), float64(database.Size())/1e6)
		}
		return err
	})
	err = group.Wait()
	fmt.Fprintf(w, "\n%d samples, and %d disconnects, ghosts and missing entities.\n", samples.Load(), faults.Load())
	return cmp.Or(err, judgeSoak(samples.Load(), faults.Load()))
}

func judgeSoak(samples, faults int64) error {
	switch {
	case samples == 0:
		return errors.New("the soak took no sample")
	case faults > 0:
		return fmt.Errorf("the soak had %d disconnects, ghosts and missing entities", faults)
	}
	return nil
}
