package main

import (
	"context"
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
	adminToken = "bench"
	mapName    = "field"
)

// server is the built binary, with a new database and one open map.
type server struct {
	*process
	dir  string
	side int
}

func (b *bench) serve(ctx context.Context, side int, flags ...string) (*server, error) {
	parent, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	s := &server{dir: filepath.Join(parent, "world"), side: side}
	if err := os.Mkdir(s.dir, 0o755); err != nil {
		return nil, err
	}
	if err := s.save(1); err != nil {
		return nil, err
	}
	flags = append(flags, "--http", "127.0.0.1:0", "--udp", "127.0.0.1:0", "--admin-token", adminToken)
	s.process, err = start(exec.CommandContext(ctx, b.binary, append([]string{"serve", s.dir}, flags...)...))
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
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+adminToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", path, response.Status)
	}
	return io.ReadAll(response.Body)
}

// reading is the server's metrics and CPU time at a moment.
type reading struct {
	usage
	metrics map[string]float64
}

func (s *server) read(ctx context.Context) (r reading, err error) {
	text, err := s.get(ctx, "/metrics")
	if err != nil {
		return r, err
	}
	r.metrics = map[string]float64{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		r.metrics[strings.TrimPrefix(name, "everacre_")], _ = strconv.ParseFloat(value, 64)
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

// p99Millis returns the upper edge of the bucket that holds a histogram's 99th
// percentile.
func (i interval) p99Millis(histogram string) float64 {
	least := math.Inf(1)
	for name := range i.to.metrics {
		edge, isBucket := strings.CutPrefix(name, histogram+`_bucket{le="`)
		seconds, err := strconv.ParseFloat(strings.TrimSuffix(edge, `"}`), 64)
		if isBucket && err == nil && i.growth(name) >= 0.99*i.growth(histogram+"_count") {
			least = min(least, seconds*1000)
		}
	}
	return least
}
