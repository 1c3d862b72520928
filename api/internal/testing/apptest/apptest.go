// Package apptest helps tests find sample data and run the built binary.
package apptest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should be quick. It is
// generous, since the machine may be very busy.
const Patience = 60 * time.Second

// Root returns the repository's top folder.
func Root() string { return root }

// A test starts in its package's folder. The source's own path would not do, as -trimpath removes it.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Missing skips a test that lacks something, or fails it when CI is "true".
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing", what)
}

// Shared returns the path of name, such as "data/mana", in the read-only folder
// of samples beside the repository.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "../shared/"+name)
	}
	return path
}

// Copy returns a writable copy of a folder, which lasts as long as the test.
func Copy(t testing.TB, dir string) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), filepath.Base(dir))
	if err := os.CopyFS(to, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return to
}

// Eventually waits until holds returns true.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Binary returns the path of the everacre binary, built from this tree.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatalf("building everacre: %v\n%s", err, path)
	}
	return path
}

// build returns the compiler's output in place of a path when it fails.
var build = sync.OnceValues(func() (string, error) {
	DependOnSource()
	// "go run" keeps its executable in the build cache, and -n prints where. So
	// all test packages share one link, and there is nothing to clean up.
	var output []byte
	for _, args := range [][]string{{"run", "./cmd/everacre", "version"}, {"run", "-n", "./cmd/everacre"}} {
		command := exec.Command("go", args...)
		command.Dir = Root()
		var err error
		if output, err = command.CombinedOutput(); err != nil {
			return string(output), err
		}
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	path := lines[len(lines)-1]
	_, err := os.Stat(path)
	return path, err
})

// DependOnSource makes go test run a test again when any file of the repository
// changes. It would otherwise see only the files that the test itself looked at.
func DependOnSource() {
	_ = filepath.WalkDir(Root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "node_modules") && entry.IsDir() {
			return filepath.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}
