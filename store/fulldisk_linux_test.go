package store

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// smallDisk returns a folder with room for 4 MiB. It runs the test again in a
// process that may mount one, and returns "" in the first process.
func smallDisk(t *testing.T) string {
	const variable = "SMALL_DISK"
	if dir := os.Getenv(variable); dir != "" {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=4m"); err != nil {
			t.Skipf("cannot mount a small disk: %v", err)
		}
		return dir
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+t.TempDir())
	child.SysProcAttr = &syscall.SysProcAttr{
		Unshareflags: syscall.CLONE_NEWNS, Cloneflags: syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := child.CombinedOutput()
	switch {
	case child.ProcessState == nil, strings.Contains(string(output), "--- SKIP"):
		t.Skipf("this system lends no small disk: %v\n%s", err, output)
	case err != nil:
		t.Fatalf("%v\n%s", err, output)
	}
	return ""
}

func TestAnImageThatDoesNotFitLeavesNoTrace(t *testing.T) {
	dir := smallDisk(t)
	if dir == "" {
		return
	}
	s, err := Open(filepath.Join(dir, "world.db"))
	must(t, err)
	sketch{image: "small"}.publish(t, s, 0)
	if _, err := s.Publish(sketch{image: strings.Repeat("x", 8<<20)}.draft(t), 0); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v; want a full disk", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "other"), make([]byte, 3<<20), 0o600); err != nil {
		t.Errorf("the disk is still full: %v", err)
	}
	if err := s.Health(); err != nil {
		t.Errorf("players' writes fit, but are refused: %v", err)
	}
	sketch{image: strings.Repeat("x", 100<<10)}.publish(t, s, 0)
	must(t, s.Close())

	s, err = Open(filepath.Join(dir, "world.db"))
	must(t, err)
	defer s.Close()
	if history, err := s.History("town"); err != nil || history.Revision != 2 {
		t.Errorf("got %+v, %v", history, err)
	}
}
