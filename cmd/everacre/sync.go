package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/everacre/everacre/api/client"
)

func init() { register[syncCommand]("sync", "Bring a client cache up to date, with its assets.") }

type syncCommand struct {
	URL   string `arg:"" help:"The server, such as http://127.0.0.1:8080."`
	Cache string `required:"" placeholder:"DIR" help:"The cache's folder. It is made if there is none."`
	Map   string `placeholder:"NAME" help:"Only this map."`
	JSON  bool   `help:"Print one JSON object."`
}

func (c *syncCommand) Run(ctx context.Context, out *output) error {
	if c.Cache == "" {
		return errors.New("--cache must name a folder")
	}
	cache, err := client.OpenCache(c.Cache)
	if err != nil {
		return err
	}
	if !strings.Contains(c.URL, "://") {
		c.URL = "http://" + c.URL
	}
	syncer := client.NewSyncer(cache, c.URL, nil)
	bar := progressLine{w: out.Stderr}
	if f, ok := out.Stderr.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		bar.width, _, _ = term.GetSize(int(f.Fd()))
		syncer.Progress = bar.show
	}
	var counts client.SyncCounts
	if c.Map == "" {
		counts, err = syncer.SyncAll(ctx)
	} else {
		counts, err = syncer.SyncMap(ctx, c.Map)
	}
	if bar.clear(); err != nil {
		return err
	}
	if c.JSON {
		return out.JSON(counts)
	}
	_, err = fmt.Fprintf(out.Stdout, "Zones: %d current, %d patched, %d fetched, %d removed.\n",
		counts.Current, counts.Patched, counts.Fetched, counts.Removed)
	return err
}

// progressLine rewrites one line of a terminal.
type progressLine struct {
	w      io.Writer
	width  int // 0 if not known
	shown  time.Time
	length int
}

func (l *progressLine) show(p client.SyncProgress) {
	if p.Map == "" || time.Since(l.shown) < 100*time.Millisecond {
		return
	}
	text := fmt.Sprintf("%d %s of %q", p.Done, p.Unit, p.Map)
	if p.Total > 0 {
		text = fmt.Sprintf("%d/%d %s of %q", p.Done, p.Total, p.Unit, p.Map)
	}
	if l.width > 1 {
		text = fmt.Sprintf("%.*s", l.width-1, text) // a wrapped line cannot be rewritten
	}
	fmt.Fprintf(l.w, "\r%-*s", l.length, text)
	l.shown, l.length = time.Now(), max(l.length, len([]rune(text)))
}

func (l *progressLine) clear() {
	if l.length > 0 {
		fmt.Fprintf(l.w, "\r%*s\r", l.length, "")
	}
}
