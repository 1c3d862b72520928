package e2e

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func reportMedian(b *testing.B, values []float64, unit string) {
	slices.Sort(values)
	b.ReportMetric(values[len(values)/2], unit)
	b.ReportMetric(0, "ns/op")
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
