//go:build unix

package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWhatRootWritesStaysWithTheServersUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	const user, group = 4321, 4322
	ok := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	want := func(path string, uid, gid uint32, mode fs.FileMode) {
		t.Helper()
		info, err := os.Stat(path)
		ok(err)
		if got := info.Sys().(*syscall.Stat_t); got.Uid != uid || got.Gid != gid || info.Mode() != mode {
			t.Errorf("%s is %d:%d %v, want %d:%d %v", filepath.Base(path), got.Uid, got.Gid, info.Mode(), uid, gid, mode)
		}
	}
	roots, users := t.TempDir(), t.TempDir()
	ok(os.Chown(users, user, group))
	backup := filepath.Join(roots, "private.backup")

	s, err := Open(filepath.Join(users, "new.db"))
	ok(err)
	ok(s.Backup(backup, false))
	ok(s.Backup(filepath.Join(users, "beside.backup"), false))
	ok(s.Close())
	ok(Restore(backup, filepath.Join(users, "restored.db"), false))
	for _, name := range []string{"new.db", "restored.db"} {
		want(filepath.Join(users, name), user, group, 0o600)
	}
	want(filepath.Join(users, "beside.backup"), 0, 0, 0o600) // its secrets are not for the folder's owner

	// In a folder of root's, the file that is replaced tells whose it is.
	path := filepath.Join(roots, "replaced.db")
	ok(os.WriteFile(path, []byte("damaged"), 0o600))
	ok(os.Chown(path, user, group))
	ok(os.Chmod(path, 0o640))
	ok(Restore(backup, path, true))
	want(path, user, group, 0o640)

	s, err = Open(path)
	ok(err)
	_, err = s.AdminToken()
	ok(err)
	ok(s.NoteURL("http://127.0.0.1:8080\n"))
	ok(s.Close())
	want(TokenFile(path), user, group, 0o600)
	want(URLFile(path), user, group, 0o600)

	// And once that is lost, its token does.
	ok(os.Remove(path))
	ok(Restore(backup, path, false))
	want(path, user, group, 0o600)
}
