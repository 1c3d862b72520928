package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	adminToken      = "bench"
	mapName         = "field"
	anyLoopbackPort = "127.0.0.1:0"
)

// server is the built binary or a game, with a database of its own.
type server struct {
	*process
	dir, db string
	side    int
	isGame  bool
}

// newField returns a server that is yet to start, with one open map.
func (b *bench) newField(side int) (*server, error) {
	parent, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	s := &server{dir: filepath.Join(parent, "world"), db: filepath.Join(parent, "world.db"), side: side}
	if err := os.Mkdir(s.dir, 0o755); err != nil {
		return nil, err
	}
	return s, s.save(1)
}

func (b *bench) start(ctx context.Context, s *server, flags ...string) (err error) {
	flags = append(flags, "--db", s.db, "--http", anyLoopbackPort, "--udp", anyLoopbackPort, "--admin-token", adminToken)
	s.process, err = start(exec.CommandContext(ctx, b.binary, append([]string{"serve", s.dir}, flags...)...))
	return err
}

func (b *bench) serve(ctx context.Context, side int, flags ...string) (*server, error) {
	s, err := b.newField(side)
	if err != nil {
		return nil, err
	}
	return s, b.start(ctx, s, flags...)
}

// serveGame serves the open map, unless the order names a folder.
func (b *bench) serveGame(ctx context.Context, side int, order gameOrder) (*server, error) {
	s, err := b.newField(max(side, 1))
	if err != nil {
		return nil, err
	}
	order.Dir, order.DB = cmp.Or(order.Dir, s.dir), s.db
	input, err := json.Marshal(order)
	if err != nil {
		return nil, err
	}
	s.isGame = true
	s.process, err = startChild(ctx, "game", string(input))
	return s, err
}

// save writes the map: one tile everywhere, and another in its first cell.
func (s *server) save(firstTile int) error {
	text := fmt.Sprintf(`<map orientation="orthogonal" width="%[1]d" height="%[1]d" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="ground" tilewidth="16" tileheight="16" tilecount="256" columns="16"/>
<layer id="1" name="Ground" width="%[1]d" height="%[1]d"><data encoding="csv">%d%s</data></layer>
</map>`, s.side, firstTile, strings.Repeat(",1", s.side*s.side-1))
	draft := filepath.Join(s.dir, "..", "draft")
	if err := os.WriteFile(draft, []byte(text), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(s.dir, mapName+".tmx"))
}

func (s *server) get(ctx context.Context, path string) ([]byte, error) {
	return s.call(ctx, http.MethodGet, path)
}

func (s *server) call(ctx context.Context, method, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.address+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return answer, err
}

// reading is the server's metrics and CPU time at a moment.
type reading struct {
	usage
	bots    usage // of this process
	metrics map[string]float64
}

func (s *server) read(ctx context.Context) (r reading, err error) {
	text, err := s.get(ctx, "/metrics")
	if err != nil {
		return r, err
	}
	if s.isGame {
		counters, err := s.get(ctx, countersPath)
		if err != nil {
			return r, err
		}
		text = append(text, counters...)
	}
	r.metrics = map[string]float64{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.metrics[strings.TrimPrefix(name, "everacre_")], _ = strconv.ParseFloat(value, 64)
	}
	if r.bots, err = usageOf(os.Getpid()); err != nil {
		return r, err
	}
	r.usage, err = s.usage()
	return r, err
}

// interval is the time between two readings.
type interval struct{ from, to reading }

func (i interval) growth(metric string) float64 { return i.to.metrics[metric] - i.from.metrics[metric] }

func (i interval) rate(metric string) float64 {
	return i.growth(metric) / i.to.at.Sub(i.from.at).Seconds()
}

// millis returns the upper edge of the bucket that holds a quantile of a
// histogram. It is infinite if the histogram got no value.
func (i interval) millis(histogram string, quantile float64) float64 {
	least, count := math.Inf(1), i.growth(histogram+"_count")
	for name := range i.to.metrics {
		edge, isBucket := strings.CutPrefix(name, histogram+`_bucket{le="`)
		seconds, err := strconv.ParseFloat(strings.TrimSuffix(edge, `"}`), 64)
		if isBucket && err == nil && count > 0 && i.growth(name) >= quantile*count {
			least = min(least, seconds*1000)
		}
	}
	return least
}
