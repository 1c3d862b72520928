package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/api/internal/testing/apptest"
)

func commandOutput(t testing.TB, args ...string) string {
	t.Helper()
	stdout, stderr, err := apptest.Run(t, args...)
	if err != nil {
		t.Fatalf("everacre %v: %v\n%s", args, err, stderr)
	}
	return stdout
}

func runSync(t testing.TB, args ...string) (counts client.SyncCounts) {
	t.Helper()
	if err := json.Unmarshal([]byte(commandOutput(t, append([]string{"sync", "--json"}, args...)...)), &counts); err != nil {
		t.Fatal(err)
	}
	return counts
}

func pageText(t testing.TB, address string) string {
	t.Helper()
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func servedMaps(t testing.TB, server *apptest.Process) []static.MapEntry {
	t.Helper()
	var list static.MapList
	if err := json.Unmarshal([]byte(pageText(t, server.URL+"/v1/maps")), &list); err != nil {
		t.Fatal(err)
	}
	return list.Maps
}

func awaitRevision(t testing.TB, server *apptest.Process, name string, revision uint64) {
	t.Helper()
	apptest.Eventually(t, fmt.Sprintf("%s is at revision %d", name, revision), func() bool {
		return slices.ContainsFunc(servedMaps(t, server), func(m static.MapEntry) bool { return m.Name == name && m.Revision == revision })
	})
}

func expectEqualDumps(t testing.TB, a, b, name string) {
	t.Helper()
	if dump := commandOutput(t, "dump", a, name); !strings.Contains(dump, `{"kind":"tile",`) || dump != commandOutput(t, "dump", b, name) {
		t.Errorf("the dumps of %s are empty, or differ", name)
	}
}

var firstCSVCell = regexp.MustCompile(`(encoding="csv">\s*)\d+`)

// setFirstTile changes the first cell of a map file's first layer.
func setFirstTile(t testing.TB, path string, gid int) {
	t.Helper()
	text, err := os.ReadFile(path)
	at := firstCSVCell.FindSubmatchIndex(text)
	if err != nil || at == nil {
		t.Fatalf("%s has no CSV layer: %v", path, err)
	}
	apptest.WriteFile(t, path, append(fmt.Append(bytes.Clone(text[:at[3]]), gid), text[at[1]:]...))
}

func TestSyncARealGamesMaps(t *testing.T) {
	dir, cache := apptest.Copy(t, apptest.Shared(t, "data/mana")), t.TempDir()
	server := apptest.Start(t, "serve", dir)
	first := runSync(t, server.URL, "--cache", cache)
	maps := servedMaps(t, server)
	if len(maps) != 12 || first.Fetched < len(maps) {
		t.Fatalf("got %+v from %d maps", first, len(maps))
	}
	for _, m := range maps {
		expectEqualDumps(t, dir, cache, m.Name)
	}
	if got := runSync(t, server.URL, "--cache", cache); got != (client.SyncCounts{Current: first.Fetched}) {
		t.Errorf("a second sync: %+v", got)
	}

	setFirstTile(t, filepath.Join(dir, "maps", "001-1.tmx"), 7)
	awaitRevision(t, server, "maps/001-1", 2)
	if got := runSync(t, server.URL, "--cache", cache); got != (client.SyncCounts{Current: first.Fetched - 1, Patched: 1}) {
		t.Errorf("after one tile changed: %+v", got)
	}
	expectEqualDumps(t, dir, cache, "maps/001-1")

	manifests := func() (all string) {
		for _, m := range maps {
			all += pageText(t, server.URL+"/v1/maps/"+url.PathEscape(m.Name))
		}
		return all
	}
	before := manifests()
	if err := server.Stop(); err != nil {
		t.Fatal(err)
	}
	server = apptest.Start(t, "serve", dir)
	if !strings.Contains(before, `"version":2`) || manifests() != before {
		t.Error("a restart changed a manifest")
	}
}

func TestSavesThatChangeNoZone(t *testing.T) {
	const (
		ground = `<tileset firstgid="%d" name="ground" tilewidth="16" tileheight="16" tilecount="4" columns="2"><image source="a.png" width="32" height="32"/></tileset>`
		trees  = `<tileset firstgid="%d" name="trees" tilewidth="16" tileheight="16" tilecount="4" columns="2"><image source="b.png" width="32" height="32"/></tileset>`
	)
	dir := filepath.Join(t.TempDir(), "world")
	save := func(name, tilesets, layer, data, notes string) {
		apptest.WriteFile(t, filepath.Join(dir, name+".tmx"), fmt.Appendf(nil,
			`<map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">%s
<layer name="%s" width="2" height="1">%s</layer>
<layer name="_notes" width="2" height="1"><data encoding="csv">%s</data></layer></map>`, tilesets, layer, data, notes))
	}
	tilesets, csv := fmt.Sprintf(ground+trees, 1, 5), `<data encoding="csv">2,7</data>`
	for _, name := range []string{"encoding", "firstgid", "renamed", "private", "zz-last"} {
		save(name, tilesets, "Ground", csv, "0,0")
	}
	server, cache := apptest.Start(t, "serve", dir), t.TempDir()
	runSync(t, server.URL, "--cache", cache)

	save("encoding", tilesets, "Ground", `<data encoding="base64">AgAAAAcAAAA=</data>`, "0,0")
	save("firstgid", fmt.Sprintf(trees+ground, 1, 101), "Ground", `<data encoding="csv">102,3</data>`, "0,0")
	save("renamed", tilesets, "Floor", csv, "0,0")
	save("private", tilesets, "Ground", csv, "1,6")
	awaitRevision(t, server, "renamed", 2)
	// Two more saves, each awaited, leave no doubt that all of those were read.
	for n := range 2 {
		save("zz-last", tilesets, fmt.Sprint("Ground ", n), csv, "0,0")
		awaitRevision(t, server, "zz-last", uint64(2+n))
	}
	if got := runSync(t, server.URL, "--cache", cache); got != (client.SyncCounts{Current: 5}) {
		t.Errorf("got %+v", got)
	}
	for _, m := range servedMaps(t, server) {
		if expectEqualDumps(t, dir, cache, m.Name); m.Revision != 1 && (m.Name == "encoding" || m.Name == "private") {
			t.Errorf("%s is at revision %d", m.Name, m.Revision)
		}
	}
	if health := pageText(t, server.URL+"/healthz"); !strings.Contains(health, `"content_errors":0`) {
		t.Errorf("a save was refused: %s", health)
	}
}

func TestLogAndRollback(t *testing.T) {
	dir, cache, town := filepath.Join(t.TempDir(), "world"), t.TempDir(), apptest.NewMap(8, "Ground")
	db := "--db=" + dir + ".db"
	town.Set(0, 0, 0, 100).Save(t, dir, "maps/town")
	server := apptest.Start(t, "serve", dir)
	expectTile := func(when string, index int) {
		t.Helper()
		runSync(t, server.URL, "--cache", cache, "--map", "maps/town")
		want := fmt.Sprintf(`{"kind":"tile","layer":"Ground","x":0,"y":0,"tileset":"tiles","tile":%d}`, index)
		if got, _, _ := strings.Cut(commandOutput(t, "dump", cache, "maps/town"), "\n"); got != want {
			t.Errorf("%s: got %s; want %s", when, got, want)
		}
	}
	town.Set(0, 0, 0, 200).Save(t, dir, "maps/town")
	awaitRevision(t, server, "maps/town", 2)
	commandOutput(t, "rollback", "maps/town", "1", db)
	expectTile("after a rollback", 99)
	log := commandOutput(t, "log", db)
	if !regexp.MustCompile(`(?s)rolled back.*revision 3 .* rollback to 1: 1 zone, 1 tile;.*revision 1 .* first published`).MatchString(log) {
		t.Errorf("the log is:\n%s", log)
	}

	server.Kill()
	if offline := commandOutput(t, "log", "maps/town", db); offline != log {
		t.Errorf("without a server the log is:\n%s", offline)
	}
	if _, stderr, err := apptest.Run(t, "rollback", "maps/town", "9", db); err == nil || !strings.Contains(stderr, "1 to 3") {
		t.Errorf("rolling back to no revision: %v, %s", err, stderr)
	}
	commandOutput(t, "rollback", "maps/town", "2", db)
	commandOutput(t, "rollback", "maps/town", "3", db)
	server = apptest.Start(t, "serve", dir)
	expectTile("after a restart", 99)

	town.Set(0, 0, 0, 300).Save(t, dir, "maps/town")
	awaitRevision(t, server, "maps/town", 6)
	expectTile("after the next save", 299)

	apptest.WriteFile(t, filepath.Join(dir, "maps", "town.tmx"), []byte("<map>\n<layer"))
	apptest.Eventually(t, "the broken save is counted and logged", func() bool {
		return strings.Contains(pageText(t, server.URL+"/healthz"), `"content_errors":1`) && strings.Contains(server.Log(), "maps/town.tmx:2")
	})
	expectTile("after a broken save", 299)
}

func TestKilledSyncGoesOn(t *testing.T) {
	dir, cache := filepath.Join(t.TempDir(), "world"), t.TempDir()
	commandOutput(t, "init", dir)
	server := apptest.Start(t, "serve", dir)
	target, _ := url.Parse(server.URL)
	asked := make(chan struct{}, 100)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/v1/assets/") {
			httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
			return
		}
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer proxy.Close()
	sync := exec.CommandContext(t.Context(), apptest.Binary(t), "sync", proxy.URL, "--cache", cache)
	if err := sync.Start(); err != nil {
		t.Fatal(err)
	}
	apptest.Eventually(t, "the sync asks for an asset", func() bool { return len(asked) > 0 })
	_ = sync.Process.Kill()
	_ = sync.Wait()

	if got := runSync(t, server.URL, "--cache", cache); got.Current == 0 || got.Fetched == 0 {
		t.Errorf("got %+v; want the first map kept and the second fetched", got)
	}
	for _, m := range servedMaps(t, server) {
		expectEqualDumps(t, dir, cache, m.Name)
	}
}
