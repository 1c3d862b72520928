package content

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func startPolling(t *testing.T, f files) (*screen, *Watcher) {
	s := &screen{t: t, dir: f.write(t), shown: map[string][]string{}}
	w, err := startWatcher(newLibrary(s.dir, nil, s), byPolling)
	must(t, err)
	return s, w
}

// An open handle is what keeps Windows from renaming a folder, and what macOS runs out of.
func TestPollingHoldsNothingOpen(t *testing.T) {
	many := files{}
	for i := range 50 {
		many[fmt.Sprintf("maps/d%d/m.tmx", i)] = dot(i)
	}
	s, w := startPolling(t, many)
	s.rename("maps", "areas")
	w.renew = true
	for deadline := time.Now().Add(time.Minute); s.shown["areas/d7/m"] == nil; w.wake() {
		if time.Now().After(deadline) {
			t.Fatal("the rename was not seen")
		}
		time.Sleep(time.Until(w.nextWake()))
	}
	w.wake()
	if w.notify != nil {
		t.Error("the folder is watched")
	}
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, s.dir) {
			t.Errorf("%s is open", target)
		}
	}
}

func TestPollingWaitsForAYAMLMapThatGrows(t *testing.T) {
	const head, row = "legend: {.: x}\nrows: |\n", "  ..\n"
	s, w := startPolling(t, files{"m.yaml": head + row})
	// Each time, the file was due to be read, but has grown since the last poll.
	for rows := 2; rows < 5; rows++ {
		s.write(files{"m.yaml": head + strings.Repeat(row, rows)})
		w.pending["m.yaml"], w.first = time.Now(), time.Now().Add(-patience)
		before := time.Now()
		w.wake()
		if time.Since(before) >= quietYAML {
			t.Skip("the machine stalled for as long as a file must be quiet")
		}
		equal(t, "versions while it is written", len(s.shown["m"]), 1)
	}
	w.pending["m.yaml"] = time.Now()
	w.wake()
	equal(t, "versions once it is quiet", len(s.shown["m"]), 2)
}

func TestABrokenLinkIsNoSave(t *testing.T) {
	s, w := startPolling(t, files{"m.tmx": dot(0)})
	if err := os.Symlink(t.TempDir(), s.path("outside")); err != nil {
		t.Skip(err)
	}
	equal(t, "changes", fmt.Sprint(w.poller.poll(), w.poller.poll()), "[outside] []")
}
