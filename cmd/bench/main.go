// Bench runs every comparison against the built binary over loopback, and prints
// the results as Markdown tables. Run it from the repository's top folder, on an
// otherwise idle Linux machine. docs/performance.md explains the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"
)

// childVariable names the part that this program plays when it starts itself.
const childVariable = "EVERACRE_BENCH_CHILD"

type bench struct {
	shared, scratch, binary string
	measure                 time.Duration
	profiles                string
	scale                   float64

	running string // the job's name
	results results
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	switch os.Getenv(childVariable) {
	case "floor":
		err = serveFloor(ctx)
	case "echo":
		err = serveBareEcho(ctx)
	case "game":
		err = serveGame(ctx)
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
	flag.Float64Var(&b.scale, "scale", 1, "the share of players and entities to use, to try the bench itself")
	runs := flag.Int("runs", 3, "how many rounds to run")
	onlyTargets := flag.Bool("targets", false, "run only the work that has a target, and its peers")
	list := flag.Bool("list", false, "name the work that would run")
	only := flag.String("only", "", "run only the work whose name matches this regular expression")
	plot := flag.String("plot", "", "write the plot of cost against players to this SVG file")
	soak := flag.Duration("soak", 0, "in place of the comparisons, watch a busy server for this long")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	if *runs < 1 || !(b.scale > 0) {
		return errors.New("-runs and -scale must be above 0")
	}
	wanted := func(name string) bool { return pattern.MatchString(name) && (!*onlyTargets || hasTarget(name)) }
	if *list {
		for _, j := range append(b.jobs(), job{name: "history"}) {
			if wanted(j.name) {
				fmt.Println(j.name)
			}
		}
		return nil
	}
	if *soak == 0 && wanted("history") {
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
	jobs := slices.DeleteFunc(b.jobs(), func(j job) bool { return !wanted(j.name) })
	if len(jobs) == 0 && !wanted("history") {
		return fmt.Errorf("no work matches -only %q; -list names all", *only)
	}
	err = b.runRounds(ctx, jobs, *runs)
	b.report(os.Stdout, jobs)
	if *plot != "" && err == nil {
		return os.WriteFile(*plot, b.plot(), 0o644)
	}
	return err
}

// runRounds runs each job once in a round, so that peers alternate with Everacre.
// It goes on after a failure, so that the other figures are not lost.
func (b *bench) runRounds(ctx context.Context, jobs []job, rounds int) (failures error) {
	lastRound := rounds
	for _, j := range jobs {
		lastRound = max(lastRound, j.runs)
	}
	for round := 1; round <= lastRound; round++ {
		for _, j := range jobs {
			runs := cmp.Or(j.runs, rounds)
			if round > runs {
				continue
			}
			fmt.Fprintf(os.Stderr, "run %d of %d: %s\n", round, runs, j.name)
			began := time.Now()
			b.running = j.name
			switch f, err := j.run(ctx); {
			case ctx.Err() != nil:
				return errors.Join(failures, ctx.Err())
			case errors.Is(err, errors.ErrUnsupported):
				fmt.Fprintln(os.Stderr, "  skipped:", err)
			case err != nil:
				fmt.Fprintln(os.Stderr, "  failed:", err)
				failures = errors.Join(failures, fmt.Errorf("%s: %w", j.name, err))
			default:
				fmt.Fprintf(os.Stderr, "  in %.0f s: %s\n", time.Since(began).Seconds(), f)
				b.results.add(j.name, f)
			}
		}
	}
	return failures
}
