// Bench runs every comparison against the built binary over loopback, and prints
// the results as Markdown tables. Run it from the repository's top folder, on an
// otherwise idle Linux machine. docs/performance.md explains the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"
	"time"
)

// childVariable names the part that this program plays when it starts itself.
const childVariable = "EVERACRE_BENCH_CHILD"

type bench struct {
	shared, scratch, binary string
	measure                 time.Duration
	profiles                string
	results                 results
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	switch os.Getenv(childVariable) {
	case "floor":
		err = serveFloor(ctx)
	case "echo":
		err = serveBareEcho(ctx)
	default:
		err = run(ctx)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	b := &bench{results: results{}}
	flag.StringVar(&b.shared, "shared", "../shared", "the folder with data/ and peers/")
	flag.DurationVar(&b.measure, "measure", 8*time.Second, "how long each run is measured")
	flag.StringVar(&b.profiles, "profiles", "", "write the server's CPU profiles to this folder, which slows it a little")
	runs := flag.Int("runs", 3, "how many times to run everything")
	only := flag.String("only", "", "run only the work whose name matches this regular expression")
	plot := flag.String("plot", "", "write the plot of cost against players to this SVG file")
	soak := flag.Duration("soak", 0, "in place of the comparisons, watch a busy server for this long")
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	if *soak == 0 && wanted.MatchString("history") {
		if err := benchHistory(ctx, os.Stdout, filepath.Join(b.shared, "data")); err != nil {
			return err
		}
	}
	if b.scratch, err = os.MkdirTemp("", "everacre-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.binary = filepath.Join(b.scratch, "everacre")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "./cmd/everacre").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the server; run this from the repository's top folder: %w\n%s", err, output)
	}
	if *soak > 0 {
		return b.soak(ctx, os.Stdout, *soak)
	}
	// Each round runs everything once, so that peers alternate with Everacre.
	for round := 1; round <= *runs; round++ {
		for _, job := range b.jobs() {
			if !wanted.MatchString(job.name) {
				continue
			}
			fmt.Fprintf(os.Stderr, "round %d of %d: %s\n", round, *runs, job.name)
			if err := job.run(ctx, job.name); errors.Is(err, errors.ErrUnsupported) {
				fmt.Fprintln(os.Stderr, "  skipped:", err)
			} else if err != nil {
				return fmt.Errorf("%s: %w", job.name, err)
			}
		}
	}
	b.report(os.Stdout)
	if *plot != "" {
		return os.WriteFile(*plot, b.plot(), 0o644)
	}
	return nil
}

type job struct {
	name string
	run  func(ctx context.Context, name string) error
}

// sparseCounts are the players in the runs of one density.
var sparseCounts = []int{1000, 3000, 10_000}

func sparseName(players int) string { return fmt.Sprint(players, " spread") }

func (b *bench) jobs() (jobs []job) {
	dense := func(players int, label, moves string, variants ...string) {
		name := fmt.Sprint(players, " ", label)
		jobs = append(jobs, job{name, b.live(load{players: players, side: 64, moves: moves, dense: true})})
		for _, variant := range variants {
			jobs = append(jobs, job{name + " colyseus " + variant, b.colyseus(players, moves, variant)})
		}
	}
	dense(500, "idle", "idle")
	dense(500, "walk", "walk", "reckon", "stream")
	dense(500, "curve", "curve", "reckon", "stream")
	dense(500, "sprints", filepath.Join(b.shared, "data", "movement", "sprints.csv"))
	dense(2000, "walk", "walk", "reckon")
	for _, players := range sparseCounts {
		jobs = append(jobs, job{sparseName(players), b.live(spread(players))})
	}
	return append(jobs, job{"2000 fetch", b.crowdFetches}, job{"ready diff", b.readyDiff})
}
