package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
)

const module = "github.com/everacre/everacre/"

// A package may import only those after it in this list. One that is not listed
// takes the place of the nearest folder above it that is.
var order = []string{
	"cmd",
	"api/internal/testing/e2e",
	"api/internal/testing/clustertest",
	"api/swarm",
	"api/internal/testing/sim",
	"api/internal/bots",
	"api/script",
	"api/cluster",
	"api",
	"api/client",
	"api/internal/rest",
	"api/internal/gateway",
	"api/internal/realm",
	"api/internal/publish",
	"api/internal/live",
	"api/internal/shard",
	"api/internal/socket",
	"api/internal/replica",
	"api/internal/site",
	"api/web",
	"api/sdk",
	"api/internal/wire",
	"api/internal", // helpers without a place of their own
	"content",
	"store",
	"migrations",
	"world",
	"world/feed",
	"world/move",
	"patch",
}

func rank(pkg string) int {
	for {
		if i := slices.Index(order, pkg); i >= 0 {
			return i
		}
		slash := strings.LastIndex(pkg, "/")
		if slash < 0 {
			return -1
		}
		pkg = pkg[:slash]
	}
}

// list returns, for each of our packages, the packages in a field of "go list".
func list(t *testing.T, field string) map[string][]string {
	apptest.DependOnSource()
	command := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
	command.Dir = apptest.Root()
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		packages[strings.TrimPrefix(fields[0], module)] = fields[1:]
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	for pkg, imports := range list(t, "Imports") {
		if rank(pkg) < 0 {
			t.Errorf("%s has no place in the order", pkg)
		}
		for _, imported := range imports {
			if ours, ok := strings.CutPrefix(imported, module); ok && rank(ours) < rank(pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, ours)
			}
			if strings.Contains(imported, "labstack/echo") && pkg != "api/internal/rest" && !strings.HasPrefix(pkg, "cmd/bench") {
				t.Errorf("%s imports Echo, which belongs in api/internal/rest", pkg)
			}
		}
	}
}

func TestSDKLinksNoServerLibrary(t *testing.T) {
	deps := list(t, "Deps")["api/client"]
	if len(deps) == 0 {
		t.Fatal("api/client was not listed")
	}
	for _, dep := range deps {
		if strings.Contains(dep, "bbolt") || strings.Contains(dep, "labstack") {
			t.Errorf("api/client links %s", dep)
		}
	}
}

func TestAGoGameLinksNoScriptEngine(t *testing.T) {
	isEngine := func(dep string) bool { return strings.Contains(dep, "goja") || strings.Contains(dep, "esbuild") }
	deps := list(t, "Deps")
	if len(deps["api"]) == 0 || slices.ContainsFunc(deps["api"], isEngine) || !slices.ContainsFunc(deps["api/script"], isEngine) {
		t.Errorf("only api/script may link goja and esbuild, and api links %q", deps["api"])
	}
}
