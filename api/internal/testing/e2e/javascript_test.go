package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

var scriptsDir = filepath.Join(apptest.Root(), "api", "internal", "testing", "js")

// nodeCommand returns a command that runs a script of scriptsDir.
func nodeCommand(t *testing.T, script string, env ...string) *exec.Cmd {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		apptest.Missing(t, "Node")
	}
	apptest.DependOnSource()
	ctx, cancel := context.WithTimeout(t.Context(), 5*apptest.Patience)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, node, "--test-reporter=spec", script)
	command.Dir, command.Env = scriptsDir, append(os.Environ(), env...)
	command.WaitDelay = time.Second
	return command
}

// runNodeTests runs each test file of a folder as a subtest.
func runNodeTests(t *testing.T, folder string, env ...string) {
	t.Helper()
	scripts, _ := filepath.Glob(filepath.Join(scriptsDir, folder, "*.test.js"))
	if len(scripts) == 0 {
		t.Fatalf("%s holds no tests", folder)
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			if output, err := nodeCommand(t, script, env...).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func needPackages(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the browsers")
	}
	if _, err := os.Stat(filepath.Join(apptest.Root(), "api", "node_modules")); err != nil {
		apptest.Missing(t, `what "npm ci" installs in api`)
	}
}

// needChromium returns the variable that tells a script where the browser is.
func needChromium(t *testing.T) string {
	t.Helper()
	needPackages(t)
	// The shell is Chromium without its own windows and menus, which cost as much as the pages.
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return "CHROMIUM=" + path
		}
	}
	apptest.Missing(t, "Chromium, on the PATH or named by CHROMIUM,")
	return ""
}

func TestJavaScriptUnits(t *testing.T) {
	t.Parallel()
	runNodeTests(t, "unit")
}

func TestJavaScriptUnderNode(t *testing.T) {
	t.Parallel()
	needPackages(t)
	runNodeTests(t, "node", "EVERACRE_BINARY="+apptest.Binary(t))
}

func TestBrowser(t *testing.T) {
	t.Parallel()
	runNodeTests(t, "browser", needChromium(t), "EVERACRE_BINARY="+apptest.Binary(t))
}
