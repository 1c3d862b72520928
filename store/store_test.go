package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/world"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openAt(t testing.TB, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func openNew(t testing.TB) *Store { return openAt(t, filepath.Join(t.TempDir(), "new", "world.db")) }

func reopen(t testing.TB, s *Store) *Store {
	path := s.Path()
	must(t, s.Close())
	return openAt(t, path)
}

func fileBytes(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// filledFile returns the used part of a database with n entities, after edit.
func filledFile(t testing.TB, n int, edit func(*bolt.Tx) error) []byte {
	s := openNew(t)
	must(t, s.Save(coins(1, n)))
	if edit != nil {
		must(t, s.db.Update(edit))
	}
	var size int64
	must(t, s.view(func(tx *txn) error { size = tx.Size(); return nil }))
	return fileBytes(t, s.Path())[:size]
}

func TestOpenRefusesAndLeavesTheFile(t *testing.T) {
	good := filledFile(t, 2000, nil)
	zeroed := bytes.Clone(good)
	clear(zeroed[len(good)/3 : len(good)/2])
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":        {nil, "is empty"},
		"short text":   {[]byte("hello\n"), "not a database"},
		"long text":    {bytes.Repeat([]byte("hello\n"), 20000), "not a database"},
		"cut in half":  {good[:len(good)/2], "cut short"},
		"last byte":    {good[:len(good)-1], "cut short"},
		"one page":     {good[:os.Getpagesize()], "damaged"},
		"zeroed pages": {zeroed, "damaged"},
		"misspelt":     {bytes.ReplaceAll(good, []byte("moves"), []byte("movez")), "moves are missing"},
		"foreign":      {filledFile(t, 1, func(tx *bolt.Tx) error { return tx.DeleteBucket(metaBucket) }), "another program"},
		"newer": {filledFile(t, 1, func(tx *bolt.Tx) error {
			return tx.Bucket(metaBucket).Put([]byte("everacre-schema"), []byte{0, 0, 0, 99})
		}), "newer release"},
	} {
		path := filepath.Join(t.TempDir(), "world.db")
		must(t, os.WriteFile(path, c.file, 0o600))
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want the path and %q", name, err, c.want)
		}
		if !bytes.Equal(fileBytes(t, path), c.file) {
			t.Errorf("%s: the file changed", name)
		}
	}
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a file") {
		t.Errorf("a folder: %v", err)
	}
	if _, err := OpenExisting(filepath.Join(t.TempDir(), "none.db")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestOpenSaysWhetherNewOrHeld(t *testing.T) {
	s := openNew(t)
	if _, err := Open(s.Path()); !errors.Is(err, ErrLocked) {
		t.Errorf("second Open: %v", err)
	}
	if !s.Created() || reopen(t, s).Created() {
		t.Error("only the first Open should say that it created the file")
	}
}

// Whatever is overwritten, the outcome is an error or a load, and never a crash.
func FuzzDamagedFile(f *testing.F) {
	good, page := filledFile(f, 400, nil), os.Getpagesize()
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		// Pointers lie at the start of a page, and small values make cycles.
		at := random.IntN(len(good)/page)*page + 4*random.IntN(16)
		f.Add(uint32(at), random.Uint32()>>(random.IntN(2)*28))
	}
	f.Fuzz(func(t *testing.T, at, value uint32) {
		file, path := bytes.Clone(good), filepath.Join(t.TempDir(), "world.db")
		binary.LittleEndian.PutUint32(file[int(at)%(len(file)-4):], value)
		must(t, os.WriteFile(path, file, 0o600))
		s, err := Open(path)
		if err == nil {
			_, _ = s.Load(func(world.Record) error { return nil })
			must(t, s.Close())
		}
		if !bytes.Equal(fileBytes(t, path), file) {
			t.Error("the file changed")
		}
	})
}

func TestAChangedValueIsNoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world.db")
	must(t, os.WriteFile(path, bytes.ReplaceAll(filledFile(t, 5, nil), []byte(`"worth":5`), []byte(`"worth":9`)), 0o600))
	if _, err := openAt(t, path).Load(func(world.Record) error { return nil }); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentWritesShareACommit(t *testing.T) {
	s := openNew(t)
	blocker, err := s.db.Begin(true)
	must(t, err)
	first := blocker.ID()

	// The first write waits for the blocker, and the rest for the first.
	errs := make([]error, 101)
	var wg sync.WaitGroup
	for i := range errs {
		wg.Go(func() { errs[i] = s.CreateAccount(Account{ID: fmt.Sprint(i), Login: fmt.Sprint("login", i%100)}) })
		for queued := -1; queued != i; time.Sleep(time.Microsecond) {
			s.queue.mu.Lock()
			if s.queue.running {
				queued = len(s.queue.waiting)
			}
			s.queue.mu.Unlock()
		}
	}
	must(t, blocker.Rollback())
	wg.Wait()

	must(t, errors.Join(errs[:100]...))
	if !errors.Is(errs[100], ErrLoginTaken) {
		t.Errorf("the duplicate got %v", errs[100])
	}
	must(t, s.view(func(tx *txn) error {
		if commits := tx.ID() - first + 1; commits != 2 {
			t.Errorf("%d commits, want 2", commits)
		}
		return nil
	}))
	if accounts, _ := reopen(t, s).Accounts("", 1000); len(accounts) != 100 {
		t.Errorf("%d accounts, want 100", len(accounts))
	}
}

func TestHealthFollowsTheDisk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := openNew(t)
		s.db.MaxSize = 1 << 20
		if err := s.SetSetting("large", make([]byte, 2<<20)); !errors.Is(err, ErrWrite) || !errors.Is(s.Health(), ErrWrite) {
			t.Fatalf("got %v, and health %v", err, s.Health())
		}
		time.Sleep(2 * probeAfter)
		must(t, s.Health())

		if err := s.Save(coins(1, 50_000)); !errors.Is(err, ErrWrite) {
			t.Fatalf("got %v", err)
		}
		must(t, s.SetSetting("small", []byte("fits")))
		if s.Health() == nil {
			t.Error("a small write hid that the checkpoint is not saved")
		}
		s.db.MaxSize = 0
		must(t, s.Save(coins(1, 50_000)))
		must(t, s.Health())
	})
}

func TestAdminTokenIsMadeOnce(t *testing.T) {
	s := openNew(t)
	first, err := s.AdminToken()
	must(t, err)
	if again, _ := s.AdminToken(); len(first) < 20 || again != first {
		t.Errorf("tokens %q and %q", first, again)
	}
	if info, _ := os.Stat(TokenFile(s.Path())); info.Mode().Perm() != 0o600 && os.PathSeparator == '/' {
		t.Errorf("mode %v", info.Mode())
	}
}
