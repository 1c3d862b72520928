package content

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A screen is a Sink that remembers what players would have seen.
type screen struct {
	t   *testing.T
	dir string

	mu     sync.Mutex
	shown  map[string][]string // each version's tiles, by map
	errors int
}

func (s *screen) Publish(m *Map) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown[m.Name] = append(s.shown[m.Name], strings.Join(tiles(m), ";"))
	return nil
}

func (s *screen) Withdraw(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown[name] = append(s.shown[name], "withdrawn")
	return nil
}

func (s *screen) Report(problems []Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.errors = CountErrors(problems)
}

// watch follows a folder by its events alone, unless adjust says otherwise.
func watch(t *testing.T, dir string, adjust func(*Watcher)) *screen {
	return watchBy(t, byEvents, dir, adjust)
}

func watchBy(t *testing.T, how strategy, dir string, adjust func(*Watcher)) *screen {
	s := &screen{t: t, dir: dir, shown: map[string][]string{}}
	w, err := startWatcher(newLibrary(dir, nil, s), how)
	must(t, err)
	if w.watchErr != nil {
		must(t, w.Close())
		t.Skipf("this system gives no watches: %v", w.watchErr)
	}
	w.rescanEvery, w.nextScan = time.Hour, time.Now().Add(time.Hour)
	if adjust != nil {
		adjust(w)
	}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { w.Run(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
		must(t, w.Close())
	})
	return s
}

func (s *screen) until(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		s.mu.Lock()
		ok, state := done(), fmt.Sprint(s.shown)
		s.mu.Unlock()
		if ok {
			return
		}
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s; saw %s", what, state)
		}
	}
}

// shows waits until a map is dot(index), and checks that it has only ever been a dot.
func (s *screen) shows(name string, index int) {
	s.t.Helper()
	s.until(fmt.Sprint(name, " to show ", index), func() bool {
		all := s.shown[name]
		for _, version := range all {
			if !strings.HasPrefix(version, "L 0,0 grass:") {
				s.t.Errorf("%s was once %q", name, version)
			}
		}
		return len(all) > 0 && all[len(all)-1] == fmt.Sprint("L 0,0 grass:", index)
	})
}

func (s *screen) path(name string) string { return filepath.Join(s.dir, name) }
func (s *screen) write(f files)           { f.writeTo(s.t, s.dir) }
func (s *screen) rename(from, to string)  { must(s.t, os.Rename(s.path(from), s.path(to))) }

func TestWaysToSave(t *testing.T) {
	t.Run("by events", func(t *testing.T) { waysToSave(t, byEvents) })
	t.Run("by polling", func(t *testing.T) { waysToSave(t, byPolling) })
}

func waysToSave(t *testing.T, how strategy) {
	const name, file = "maps/deep/m", "maps/deep/m.tmx"
	for what, save := range map[string]func(*screen) (name string){
		"in place with the same size and time": func(s *screen) string {
			info, err := os.Stat(s.path(file))
			must(s.t, err)
			s.write(files{file: dot(1)})
			must(s.t, os.Chtimes(s.path(file), info.ModTime(), info.ModTime()))
			return name
		},
		"by rename": func(s *screen) string {
			s.write(files{file + ".Xa3b": dot(1)})
			s.rename(file+".Xa3b", file)
			return name
		},
		"truncate then write slowly": func(s *screen) string {
			out, err := os.Create(s.path(file))
			must(s.t, err)
			defer out.Close()
			text := dot(1)
			_, err = out.WriteString(text[:len(text)-9])
			must(s.t, err)
			s.until("an error", func() bool { return s.errors == 1 })
			_, err = out.WriteString(text[len(text)-9:])
			must(s.t, err)
			return name
		},
		"delete then create": func(s *screen) string {
			must(s.t, os.Remove(s.path(file)))
			s.write(files{"other.tmx": dot(7)})
			s.shows("other", 7) // so the deletion has been seen
			s.write(files{file: dot(1)})
			return name
		},
		"a new nested folder": func(s *screen) string {
			s.write(files{"a/b/c/new.tmx": dot(1)})
			return "a/b/c/new"
		},
		"a renamed folder": func(s *screen) string {
			s.rename("maps", "areas")
			s.shows("areas/deep/m", 0)
			s.write(files{"areas/deep/m.tmx": dot(1)})
			return "areas/deep/m"
		},
		"a folder made again": func(s *screen) string {
			must(s.t, os.RemoveAll(s.path("maps")))
			s.write(files{file: dot(1)})
			return name
		},
		"a checkout of hundreds of files": func(s *screen) string {
			many := files{".git/index": "x"}
			for i := range 300 {
				many[fmt.Sprintf("d%d/%d.tmx", i%20, i)] = dot(i)
			}
			s.write(many)
			must(s.t, os.Remove(s.path(file)))
			s.write(files{file: dot(1)})
			for i := range 300 {
				s.shows(fmt.Sprintf("d%d/%d", i%20, i), i)
			}
			return name
		},
		"the folder itself replaced": func(s *screen) string {
			s.write(files{"../next/" + file: dot(1)})
			s.rename(".", "../old")
			s.until("an error", func() bool { return s.errors == 1 })
			s.rename("../next", ".")
			return name
		},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			s := watchBy(t, how, files{file: dot(0), "other.tmx": dot(0)}.write(t), nil)
			saved := save(s)
			s.shows(saved, 1)
			// The watches must have survived too.
			s.write(files{saved + ".tmx": dot(2)})
			s.shows(saved, 2)
			s.until("no errors", func() bool { return s.errors == 0 })
		})
	}
}

func TestARepointedLinkIsFollowed(t *testing.T) {
	dir := files{"one/m.tmx": dot(0), "two/m.tmx": dot(1)}.write(t)
	for name, target := range map[string]string{"current": "one", "next": "two"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	s := watch(t, filepath.Join(dir, "current"), nil)
	s.rename("../next", ".")
	s.shows("m", 1)
}

func TestAnOverflowLosesNothing(t *testing.T) {
	dir := files{"m.tmx": dot(0)}.write(t)
	s := watch(t, dir, func(w *Watcher) {
		must(t, w.notify.Remove(dir))
		files{"m.tmx": dot(1), "new/n.tmx": dot(1)}.writeTo(t, dir)
		go func(failures chan error) { failures <- fsnotify.ErrEventOverflow }(w.notify.Errors)
	})
	s.shows("m", 1)
	s.shows("new/n", 1)
	s.write(files{"m.tmx": dot(2)})
	s.shows("m", 2)
}

func TestARescanCoversMountsWithoutEvents(t *testing.T) {
	s := watch(t, files{"m.tmx": dot(0)}.write(t), func(w *Watcher) {
		must(t, w.Close())
		w.notify, w.rescanEvery, w.nextScan = nil, 10*time.Millisecond, time.Now()
	})
	s.write(files{"m.tmx": dot(1)})
	s.shows("m", 1)
}

func TestADeletionNeedsNoLaterEvent(t *testing.T) {
	t.Parallel()
	s := watch(t, files{"m.tmx": dot(0), "other.tmx": dot(0)}.write(t), nil)
	must(t, os.Remove(s.path("m.tmx")))
	s.until("the withdrawal", func() bool { return len(s.shown["m"]) == 2 && s.shown["m"][1] == "withdrawn" })
}

func TestHalfAYAMLMapIsNotPublished(t *testing.T) {
	const half = "legend: {.: x}\nrows: |\n  ..\n"
	s := &screen{t: t, dir: files{"m.yaml": half + "  ..\n"}.write(t), shown: map[string][]string{}}
	w, err := Watch(s.dir, nil, s)
	must(t, err)
	defer w.Close()
	s.write(files{"m.yaml": half})
	w.note(fsnotify.Event{Name: s.path("m.yaml"), Op: fsnotify.Write})
	w.pending["m.yaml"], w.nextScan = time.Now().Add(time.Hour), time.Time{}
	w.look()
	equal(t, "versions while it is written", len(s.shown["m"]), 1)
	w.pending["m.yaml"] = time.Now()
	w.look()
	equal(t, "versions once it is quiet", len(s.shown["m"]), 2)
}
