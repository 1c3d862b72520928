package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/everacre/everacre/world"
)

func TestBackupIsOneMoment(t *testing.T) {
	s, dir := openNew(t), t.TempDir()
	must(t, s.Save(coins(1, 500)))
	var saver sync.WaitGroup
	defer saver.Wait()
	saver.Go(func() {
		for id := world.ID(1); id < 30*50; id += 50 {
			changes := coins(id+500, 50)
			for i := range world.ID(50) {
				changes.Deleted = append(changes.Deleted, id+i)
			}
			if err := s.Save(changes); err != nil {
				t.Error(err)
			}
		}
	})
	backup, restored := filepath.Join(dir, "backup"), filepath.Join(dir, "restored.db")
	for range 5 {
		must(t, s.Backup(backup, true))
		must(t, Restore(backup, restored, true))
		copied := openAt(t, restored)
		if all, _ := loadAll(t, copied); len(all) != 500 {
			t.Errorf("%d coins, want 500", len(all))
		}
		must(t, copied.Close())
	}
}

func TestRestoreRefusals(t *testing.T) {
	s, dir := openNew(t), t.TempDir()
	backup, bad, target := filepath.Join(dir, "backup"), filepath.Join(dir, "bad"), filepath.Join(dir, "world.db")
	must(t, s.Backup(backup, false))
	must(t, os.WriteFile(target, []byte("precious"), 0o600))
	if err := s.Backup(target, false); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a backup over a file: %v", err)
	}
	if err := Restore(backup, target, false); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a restore over a file: %v", err)
	}
	if err := Restore(backup, s.Path(), true); !errors.Is(err, ErrLocked) {
		t.Errorf("a restore over a running database: %v", err)
	}
	good := fileBytes(t, backup)
	flipped := bytes.Clone(good)
	flipped[len(good)/2] ^= 1
	for name, file := range map[string][]byte{"empty": nil, "cut": good[:len(good)-1], "flipped": flipped, "text": []byte("hello")} {
		must(t, os.WriteFile(bad, file, 0o600))
		if Restore(bad, target, true) == nil || ReceiveBackup(bytes.NewReader(file), target, true) == nil {
			t.Errorf("%s: taken for a backup", name)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 3 || string(fileBytes(t, target)) != "precious" {
		t.Errorf("refusals left %v, and %q in the target", left, fileBytes(t, target))
	}
}

func TestABackupThatAStoppedStartLeftIsRemoved(t *testing.T) {
	dir := t.TempDir()
	stays := map[string]bool{".world.db.before-1.backup.7.tmp": false, "world.db.before-1.backup": true, ".other.db.before-1.backup.7.tmp": true}
	for name := range stays {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	s, err := Open(filepath.Join(dir, "world.db"))
	must(t, err)
	defer s.Close()
	for name, want := range stays {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
