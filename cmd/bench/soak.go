package main

import (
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

// soak keeps 1,000 bots coming and going while a map is saved every second, and
// prints what the server holds as time passes.
func (b *bench) soak(ctx context.Context, w io.Writer, length time.Duration) error {
	s, err := b.serve(ctx, spread(soakSwarms*soakSwarmSize).side)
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
	var visits, faults atomic.Int64
	for i := range soakSwarms {
		repeat(time.Second, func(n int) error {
			// Each swarm stays for another time, so that they come and go apart.
			r, err := swarm.Run(ctx, swarm.Options{
				URL: s.address, AdminToken: adminToken, Map: mapName, Players: soakSwarmSize,
				Moves: [...]string{"walk", "curve"}[i%2], Duration: time.Duration(20+7*i) * time.Second, Seed: uint64(n),
			})
			visits.Add(int64(r.Players))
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
		database, err := os.Stat(s.dir + ".db")
		if err = errors.Join(collectErr, readErr, memoryErr, filesErr, err); err == nil {
			fmt.Fprintf(w, "| %.0f | %.0f | %d | %.0f | %.0f | %.0f | %d | %.1f |\n", time.Since(began).Minutes(), r.metrics["players"],
				visits.Load(), resident, r.metrics["go_memstats_heap_alloc_bytes"]/1e6, r.metrics["go_goroutines"], len(files), float64(database.Size())/1e6)
		}
		return err
	})
	err = group.Wait()
	fmt.Fprintf(w, "\n%d disconnects, ghosts and missing entities.\n", faults.Load())
	return err
}
