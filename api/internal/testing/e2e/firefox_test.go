package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func TestFirefox(t *testing.T) {
	t.Parallel()
	needPackages(t)
	for _, name := range []string{os.Getenv("FIREFOX"), "firefox-esr", "firefox"} {
		if path, err := exec.LookPath(name); err == nil {
			runNodeTests(t, "firefox", "FIREFOX="+path, "EVERACRE_BINARY="+apptest.Binary(t))
			return
		}
	}
	apptest.Missing(t, "Firefox, on the PATH or named by FIREFOX,")
}
