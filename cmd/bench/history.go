package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/content"
)

// replayedEdit is what one real edit cost a stale client.
type replayedEdit struct {
	pair, kind string
	csv        bool // both files are CSV, where generic tools are at their best
	best       int  // the least bytes among the generic tools
	bytes      int
	requests   int
}

// benchHistory replays the edits in dataDir/history, and prints the bytes that
// bring a stale client up to date beside those of generic diff tools.
func benchHistory(ctx context.Context, w io.Writer, dataDir string) error {
	dir := filepath.Join(dataDir, "history")
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		_, err := fmt.Fprintf(w, "Skipped the real edits: there is no folder %s.\n", dir)
		return err
	}
	edits, err := replayHistory(ctx, dir)
	if err != nil {
		return err
	}
	fmt.Fprintln(w, "Real edits: bytes of response bodies, without assets, beside the best of xdelta3, bsdiff and zstd --patch-from")
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "pair\tedit\trequests\tEveracre\tbest tool\tratio\t")
	all, onlyCSV := sumEdits(edits)
	for _, e := range append(edits, all, onlyCSV) {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%.3f\t\n", e.pair, e.kind, e.requests, e.bytes, e.best, e.ratio())
	}
	return table.Flush()
}

func (e replayedEdit) ratio() float64 { return float64(e.bytes) / float64(e.best) }

func sumEdits(edits []replayedEdit) (all, onlyCSV replayedEdit) {
	sum := func(kind string, counts func(replayedEdit) bool) replayedEdit {
		total, n := replayedEdit{pair: "total"}, 0
		for _, e := range edits {
			if counts(e) {
				total.best, total.bytes, total.requests, n = total.best+e.best, total.bytes+e.bytes, total.requests+e.requests, n+1
			}
		}
		total.kind = fmt.Sprint(n, " ", kind)
		return total
	}
	return sum("pairs", func(replayedEdit) bool { return true }), sum("CSV pairs", func(e replayedEdit) bool { return e.csv })
}

func replayHistory(ctx context.Context, dir string) ([]replayedEdit, error) {
	baselines, err := readTSV(filepath.Join(dir, "baselines.tsv"))
	if err != nil {
		return nil, err
	}
	kinds, err := readTSV(filepath.Join(dir, "kinds.tsv"))
	if err != nil {
		return nil, err
	}
	edits := make([]replayedEdit, len(baselines))
	for i, row := range baselines {
		if i >= len(kinds) || kinds[i]["pair"] != row["pair"] {
			return nil, fmt.Errorf("kinds.tsv does not list pair %s where baselines.tsv does", row["pair"])
		}
		e := &edits[i]
		e.pair, e.kind, e.best = row["pair"], kinds[i]["kind"], math.MaxInt
		e.csv = kinds[i]["encoding_before"] == "csv" && kinds[i]["encoding_after"] == "csv"
		for _, tool := range []string{"xdelta3", "bsdiff", "zstd_patch"} {
			size, err := strconv.Atoi(row[tool])
			if err != nil {
				return nil, fmt.Errorf("baselines.tsv, pair %s: %w", e.pair, err)
			}
			e.best = min(e.best, size)
		}
		if err := e.replay(ctx, filepath.Join(dir, e.pair), row["map"]); err != nil {
			return nil, fmt.Errorf("pair %s: %w", e.pair, err)
		}
	}
	return edits, nil
}

// readTSV returns each row's values by the name of their column.
func readTSV(path string) (rows []map[string]string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	for i := 1; i < len(records); i++ {
		row := map[string]string{}
		for column, name := range records[0] {
			row[name] = records[i][column]
		}
		rows = append(rows, row)
	}
	return rows, err
}

// replay serves the folder before the edit and then the one after it, from one
// database, and syncs one cache with each.
func (e *replayedEdit) replay(ctx context.Context, dir, mapName string) error {
	scratch, err := os.MkdirTemp("", "everacre-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	cache, err := client.OpenCache("")
	if err != nil {
		return err
	}
	// If the new map were broken, the server would go on serving the old at no cost.
	if _, err := content.ReadMap(filepath.Join(dir, "after"), mapName); err != nil {
		return err
	}
	for _, side := range []string{"before", "after"} {
		server, err := api.New(api.Config{
			Dir: filepath.Join(dir, side), DB: filepath.Join(scratch, "world.db"),
			HTTP: "127.0.0.1:0", UDP: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler),
		})
		if err != nil {
			return err
		}
		serving, stop := context.WithCancel(ctx)
		ended := make(chan error)
		go func() { ended <- server.Run(serving) }()
		e.bytes, e.requests = 0, 0
		meter := &editMeter{edit: e}
		_, err = client.NewSyncer(cache, server.URL(), &http.Client{Transport: meter}).SyncMap(ctx, mapName)
		meter.CloseIdleConnections()
		stop()
		if err := errors.Join(err, <-ended); err != nil {
			return err
		}
	}
	return nil
}

// editMeter counts bodies as they travel, before they are decompressed.
type editMeter struct {
	http.Transport
	edit *replayedEdit
}

func (m *editMeter) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasPrefix(request.URL.Path, "/v1/assets/") {
		return m.Transport.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Set("Accept-Encoding", "gzip") // as net/http would, but then it leaves the body alone
	response, err := m.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	m.edit.bytes, m.edit.requests = m.edit.bytes+len(data), m.edit.requests+1
	counted := *response
	counted.Body = io.NopCloser(bytes.NewReader(data))
	if response.Header.Get("Content-Encoding") == "gzip" {
		counted.Body, err = gzip.NewReader(counted.Body)
	}
	return &counted, err
}
