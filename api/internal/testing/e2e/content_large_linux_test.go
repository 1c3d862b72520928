package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func procText(t testing.TB, p *apptest.Process, file string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.PID, file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func cpuSecondsOf(t testing.TB, p *apptest.Process) float64 {
	_, afterName, _ := strings.Cut(procText(t, p, "stat"), ") ")
	fields := strings.Fields(afterName)
	user, _ := strconv.Atoi(fields[11])
	system, _ := strconv.Atoi(fields[12])
	return float64(user+system) / 100
}

// bytesWrittenBy counts sockets and the log too.
func bytesWrittenBy(t testing.TB, p *apptest.Process) int {
	written, _ := strconv.Atoi(regexp.MustCompile(`wchar: (\d+)`).FindStringSubmatch(procText(t, p, "io"))[1])
	return written
}

// saveNoise writes a square PNG of 4 bytes a pixel.
func saveNoise(t testing.TB, path string, side int, seed byte) {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(picture.Pix)
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	apptest.WriteFile(t, path, file.Bytes())
}

// paintBesideLargeImages serves a map with three 8 MB images. The function that it
// returns paints one tile, and counts the bytes that the server writes.
func paintBesideLargeImages(t testing.TB) (paint func() int) {
	dir, town := filepath.Join(t.TempDir(), "world"), apptest.NewMap(64, "Ground")
	for i, name := range []string{"tiles.png", "sky.png", "hills.png"} {
		saveNoise(t, filepath.Join(dir, name), 1450, byte(i))
	}
	town.Extra = `<imagelayer name="Sky"><image source="sky.png"/></imagelayer><imagelayer name="Hills"><image source="hills.png"/></imagelayer>`
	town.Save(t, dir, "town")
	// With so short a history, most saves prune a revision too.
	server, revision := apptest.Start(t, "serve", dir, "--history", "2"), uint64(1)
	if stored := bytesWrittenBy(t, server); stored < 24e6 {
		t.Fatalf("the images are not in the database: only %d bytes were written", stored)
	}
	return func() int {
		before := bytesWrittenBy(t, server)
		revision++
		town.Set(0, 0, 0, 100+int(revision%100)).Save(t, dir, "town")
		awaitRevision(t, server, "town", revision)
		return bytesWrittenBy(t, server) - before
	}
}

func TestPaintingATileRewritesNoImage(t *testing.T) {
	t.Parallel()
	paint := paintBesideLargeImages(t)
	for range 4 {
		if written := paint(); written >= 1e6 {
			t.Errorf("one tile took %d bytes", written)
		}
	}
}

func BenchmarkPaintBesideLargeImages(b *testing.B) {
	paint, most := paintBesideLargeImages(b), 0
	for b.Loop() {
		most = max(most, paint())
	}
	b.ReportMetric(float64(most)/1e3, "most-kB")
	b.ReportMetric(0, "ns/op")
}

// saveSmallMaps writes different maps, each with an NPC and a warp to the next.
func saveSmallMaps(t testing.TB, dir string, count, version int) {
	name := func(i int) string { return fmt.Sprintf("area%d/room%d", i%count/100, i%count) }
	saveNoise(t, filepath.Join(dir, "tiles.png"), 1024, 0)
	for i := range count {
		m := apptest.NewMap(16, "Ground").Set(0, 0, 0, 1+i%100).Set(0, 1, 0, 1+i/100).Set(0, 2, 0, version)
		m.Extra = `<objectgroup><object id="1" type="npc" x="64" y="64"/><object id="2" type="warp" x="16" y="16" width="16" height="16">
<properties><property name="dest_map" value="` + name(i+1) + `"/></properties></object></objectgroup>`
		m.Save(t, dir, name(i))
	}
}

// smallMapsInGit returns a folder at the tag v1, from which v2 differs in every map.
func smallMapsInGit(b *testing.B, count int) (dir string, checkOut func(tag string)) {
	dir = b.TempDir()
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"}, args...)...)
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	git("init")
	for _, version := range []int{2, 1} {
		saveSmallMaps(b, dir, count, version)
		git("add", ".")
		git("commit", "-m", "Paint")
		git("tag", fmt.Sprint("v", version))
	}
	return dir, func(tag string) { git("checkout", tag) }
}

// awaitLog is patient, since each map waits for the disk.
func awaitLog(t testing.TB, server *apptest.Process, text string, count int) {
	for deadline := time.Now().Add(10 * apptest.Patience); strings.Count(server.Log(), text) < count; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the log never had %d of %q", count, text)
		}
	}
}

// The server's CPU time to start on a new database, to follow a checkout, and to start again.
func BenchmarkLargeFolder(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(count, " maps"), func(b *testing.B) {
			dir, checkOut := smallMapsInGit(b, count)
			var starts, checkouts, restarts []float64
			for b.Loop() {
				checkOut("v1")
				db := filepath.Join(b.TempDir(), "world.db")
				server := apptest.Launch(b, "serve", dir, "--db", db)
				awaitLog(b, server, "the realm is ready", 1)
				started := cpuSecondsOf(b, server)
				checkOut("v2")
				awaitLog(b, server, "revision=2 ", count)
				starts, checkouts = append(starts, started), append(checkouts, cpuSecondsOf(b, server)-started)
				timeStop(b, server)
				server = apptest.Launch(b, "serve", dir, "--db", db)
				awaitLog(b, server, "the realm is ready", 1)
				restarts = append(restarts, cpuSecondsOf(b, server))
				server.Kill()
			}
			reportMedian(b, starts, "start-cpu-s")
			reportMedian(b, checkouts, "checkout-cpu-s")
			reportMedian(b, restarts, "restart-cpu-s")
		})
	}
}

func timeStop(t testing.TB, server *apptest.Process) float64 {
	began := time.Now()
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	return time.Since(began).Seconds()
}

// The longest that SIGTERM takes, over moments in a start and in a checkout of
// 10,000 maps. In the checkout, a client also leaves a request unfinished.
func BenchmarkStopInLargeFolder(b *testing.B) {
	dir, checkOut := smallMapsInGit(b, 10_000)
	var starting, checkingOut float64
	for b.Loop() {
		db := filepath.Join(b.TempDir(), "world.db")
		for i, wait := range []time.Duration{100 * time.Millisecond, 500 * time.Millisecond, 2 * time.Second, 4 * time.Second} {
			server := apptest.Launch(b, "serve", dir, "--db", db)
			time.Sleep(wait)
			starting = max(starting, timeStop(b, server))

			server = apptest.Start(b, "serve", dir, "--db", db)
			slow, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
			if err != nil {
				b.Fatal(err)
			}
			checkOut(fmt.Sprint("v", 2-i%2))
			fmt.Fprint(slow, "GET /healthz HTTP/1.1\r\n")
			time.Sleep(wait)
			checkingOut = max(checkingOut, timeStop(b, server))
			slow.Close()
		}
	}
	b.ReportMetric(starting, "starting-s")
	b.ReportMetric(checkingOut, "checking-out-s")
	b.ReportMetric(0, "ns/op")
}
