package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/apptest"
	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/patch"
)

// keptConnection is a lean HTTP client, so that the server's work is what shows.
type keptConnection struct {
	net.Conn
	reader *bufio.Reader
}

func keepConnection(b *testing.B, url string) keptConnection {
	c, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { c.Close() })
	return keptConnection{c, bufio.NewReader(c)}
}

func (c keptConnection) get(b *testing.B, path string) {
	_, err := io.WriteString(c, "GET "+path+" HTTP/1.1\r\nHost: x\r\nAccept: "+body.Msgpack+"\r\n\r\n")
	if err == nil {
		var response *http.Response
		if response, err = http.ReadResponse(c.reader, nil); err == nil { //nolint:bodyclose // the next line closes it
			err = body.ReadResponse(response, 1<<20, nil)
		}
	}
	if err != nil {
		b.Error(err)
	}
}

func reportMedian(b *testing.B, values []float64, unit string) {
	slices.Sort(values)
	b.ReportMetric(values[len(values)/2], unit)
	b.ReportMetric(0, "ns/op")
}

// The two routes take turns, so that a busy machine slows both alike.
func BenchmarkReadyDiffAgainstBareEcho(b *testing.B) {
	r, town := newContentRig(b), apptest.NewMap(64, "Ground")
	r.save("maps/town", town)
	path := "/v1/maps/maps%2Ftown/zones/0/0?have=1&hash=" + r.publisher.Map("maps/town").Stamp(patch.Coord{}).Hash.String()
	r.save("maps/town", town.Set(0, 0, 0, 99))
	fixed, bare := r.send(path, "", "Accept", body.Msgpack).body, echo.New()
	bare.GET("/fixed", func(c echo.Context) error { return c.Blob(http.StatusOK, body.Msgpack, fixed) })
	bareServer := httptest.NewServer(bare)
	b.Cleanup(bareServer.Close)

	const clients, each = 16, 250
	rate := func(url, path string) func() float64 {
		var connections []keptConnection
		for range clients {
			connections = append(connections, keepConnection(b, url))
		}
		return func() float64 {
			var all sync.WaitGroup
			start := time.Now()
			for _, c := range connections {
				all.Go(func() {
					for range each {
						c.get(b, path)
					}
				})
			}
			all.Wait()
			return clients * each / time.Since(start).Seconds()
		}
	}
	diffRate, bareRate := rate(r.url, path), rate(bareServer.URL, "/fixed")
	var rates, shares []float64
	for b.Loop() {
		ours := diffRate()
		rates, shares = append(rates, ours), append(shares, 100*ours/bareRate())
	}
	reportMedian(b, rates, "requests/s")
	reportMedian(b, shares, "%-of-bare")
}

// From the rename that ends a save until /v1/events announces the revision.
func BenchmarkSaveToVersion(b *testing.B) {
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprint(12*copies, " maps"), func(b *testing.B) {
			dir := apptest.Copy(b, apptest.Shared(b, "data/mana"))
			for n := 1; n < copies; n++ {
				if err := os.CopyFS(filepath.Join(dir, fmt.Sprint("maps", n)), os.DirFS(filepath.Join(dir, "maps"))); err != nil {
					b.Fatal(err)
				}
			}
			response, err := http.Get(apptest.Start(b, "serve", dir).URL + "/v1/events")
			if err != nil {
				b.Fatal(err)
			}
			defer response.Body.Close()
			lines := bufio.NewScanner(response.Body)
			var times []float64
			for b.Loop() {
				setFirstTile(b, filepath.Join(dir, "maps", "099-8.tmx"), 7+len(times)%2)
				start := time.Now()
				for lines.Scan() && !strings.Contains(lines.Text(), "099-8") {
				}
				times = append(times, time.Since(start).Seconds()*1000)
			}
			reportMedian(b, times, "ms")
		})
	}
}

// Every cell is a random one of 256 tiles, which is the worst case for size.
func BenchmarkStartWithHugeMap(b *testing.B) {
	dir, huge, random := b.TempDir(), apptest.NewMap(2048, "A", "B", "C", "D"), rand.New(rand.NewPCG(1, 1))
	for _, layer := range huge.Layers {
		for i := range layer.Cells {
			layer.Cells[i] = 1 + random.IntN(256)
		}
	}
	huge.Save(b, dir, "huge")
	apptest.Binary(b)
	var times, peaks []float64
	for b.Loop() {
		start := time.Now()
		server := apptest.Start(b, "serve", dir, "--db", filepath.Join(b.TempDir(), "world.db"))
		awaitRevision(b, server, "huge", 1)
		times = append(times, time.Since(start).Seconds())
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.PID))
		if match := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); match != nil {
			kibibytes, _ := strconv.ParseFloat(string(match[1]), 64)
			peaks = append(peaks, kibibytes*1024/1e6)
		}
		server.Kill()
	}
	if reportMedian(b, times, "s"); peaks != nil {
		reportMedian(b, peaks, "peak-MB")
	}
}

// After each save, 2,000 connected clients ask for the zone's diff at once.
func BenchmarkCrowdFetchesAfterSave(b *testing.B) {
	dir, town := filepath.Join(b.TempDir(), "world"), apptest.NewMap(32, "Ground")
	town.Save(b, dir, "town")
	server := apptest.Start(b, "serve", dir)
	connections := make([]keptConnection, 2000)
	for i := range connections {
		connections[i] = keepConnection(b, server.URL)
		connections[i].get(b, "/v1/maps")
	}
	before := contentMetrics(b, server)
	var times []float64
	for b.Loop() {
		var have patch.Stamp
		if err := json.Unmarshal([]byte(pageText(b, server.URL+"/v1/maps/town/zones/0/0")), &have); err != nil {
			b.Fatal(err)
		}
		town.Set(0, 0, 0, 100+len(times)).Save(b, dir, "town")
		awaitRevision(b, server, "town", have.Version+1)
		path, start := fmt.Sprintf("/v1/maps/town/zones/0/0?have=%d&hash=%s", have.Version, have.Hash), time.Now()
		var all sync.WaitGroup
		for _, c := range connections {
			all.Go(func() { c.get(b, path) })
		}
		all.Wait()
		times = append(times, time.Since(start).Seconds()*1000)
	}
	after := contentMetrics(b, server)
	grew := func(name string) float64 { return after[name] - before[name] }
	reportMedian(b, times, "ms-for-all")
	b.ReportMetric(grew("everacre_diffs_computed_total")/float64(len(times)), "diffs/save")
	ticks := grew("everacre_tick_seconds_count")
	b.ReportMetric(ticks, "ticks")
	b.ReportMetric(100*grew(`everacre_tick_seconds_bucket{le="0.025"}`)/ticks, "%-ticks-in-25ms")
}

func contentMetrics(b *testing.B, server *apptest.Process) map[string]float64 {
	rig := contentRig{t: b, url: server.URL}
	values := map[string]float64{}
	for line := range strings.Lines(string(rig.send("/metrics", "", "Authorization", "Bearer "+apptest.AdminToken).body)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	return values
}
