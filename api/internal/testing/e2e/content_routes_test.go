package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
)

func TestZoneRoute(t *testing.T) {
	const name = "maps/50% café"
	r, town := newContentRig(t), apptest.NewMap(40, "Ground")
	r.history = 2
	var stamps []patch.Stamp
	for tile := range 3 {
		r.save(name, town.Set(0, 3, 4, 100+tile))
		stamps = append(stamps, r.publisher.Map(name).Stamp(patch.Coord{}))
	}
	zones := "/v1/maps/" + url.PathEscape(name) + "/zones/"
	have := func(version, hashOf int) string {
		return fmt.Sprintf("0/0?have=%d&hash=%s", version, stamps[hashOf-1].Hash)
	}
	want := func(version int) string { return "&want=" + stamps[version-1].Hash.String() }
	for _, c := range []struct {
		path          string
		status        int
		text, caching string
	}{
		{have(3, 3), 204, "", "no-cache"},
		{have(2, 2), 200, `{"kind":"diff","version":3,"hash":"` + stamps[2].Hash.String(), "no-cache"},
		{have(2, 2), 200, `"x":3,"y":4,"count":1,"tileset":1,"index":101}]}`, "no-cache"},
		{have(2, 2) + want(3), 200, `"diff"`, "immutable"},
		{have(3, 3) + want(3), 204, "", "immutable"},
		{have(1, 1) + want(2), 409, "version 3", "no-store"},
		{have(1, 1), 200, `"snapshot"`, "no-cache"}, // pruned
		{have(2, 1), 200, `"snapshot"`, "no-cache"},
		{have(3, 2), 200, `"snapshot"`, "no-cache"},
		{have(9, 3), 200, `"snapshot"`, "no-cache"},
		{"0/0?have=3&hash=junk", 200, `"snapshot"`, "no-cache"},
		{"0/0", 200, `"snapshot"`, "no-cache"},
		{"0/0?have=-1", 400, "have", "no-store"},
		{"4294967296/0", 400, "32 bits", "no-store"},
		{"-1/0", 404, "(-1, 0)", "no-store"},
	} {
		got := r.send(zones+c.path, "")
		if got.status != c.status || !bytes.Contains(got.body, []byte(c.text)) || !strings.Contains(got.header.Get("Cache-Control"), c.caching) ||
			c.status < 300 && !strings.Contains(got.header.Get("Vary"), "Accept,") {
			t.Errorf("%s: got %d %v %.200s", c.path, got.status, got.header, got.body)
		}
	}
}

// A cache that did not know would hand one client's msgpack to all, for ever.
func TestAnAnswerVariesOnTheHeaderThatChoseItsType(t *testing.T) {
	r := newContentRig(t)
	r.save("town", apptest.NewMap(8, "Ground"))
	for _, name := range []string{"Accept", "Content-Type"} {
		got := r.send("/v1/maps/town/zones/0/0", "", name, "application/msgpack").header
		if got.Get("Content-Type") != "application/msgpack" || !strings.Contains(got.Get("Vary")+",", name+",") {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestOneTileCostsAtMost64Bytes(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(32, "Ground", "Roofs", "Collision")
	r.save("town", town)
	const horizontal = 1 << 31
	for _, edit := range [][2]int{{0, 2}, {0, 0}, {1, horizontal + 4096}, {2, 1}, {1, 0}} {
		m := r.publisher.Map("town")
		have := m.Stamp(patch.Coord{})
		_, old, err := r.publisher.Zones(m, patch.Coord{}, patch.Stamp{})
		r.check(err)
		r.save("town", town.Set(edit[0], 31, 17, edit[1]))
		got := r.send(fmt.Sprintf("/v1/maps/town/zones/0/0?have=%d&hash=%s", have.Version, have.Hash), "", "Accept", body.Msgpack)
		var answer static.MapPatch // which has the same shape
		r.check(body.Unmarshal(body.Msgpack, got.body, &answer))
		zone, err := patch.Apply(old, answer.Data)
		r.check(err)
		if hash, _ := zone.Hash(); len(got.body) > 64 || answer.Kind != "diff" || hash != patch.Hash(answer.Hash) {
			t.Errorf("edit %v: got %d bytes: %+v", edit, len(got.body), answer)
		}
		t.Logf("edit %v: %d bytes", edit, len(got.body))
	}
}

func TestAnswersSuitAnHTTPCache(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(70, "Ground")
	r.save("town", town)
	plain := r.send("/v1/maps/town", "")
	var manifest struct {
		Name     string
		Revision int
		ZoneSize int `json:"zone_size"`
		Zones    []struct{ Hash string }
		Tilesets []patch.TilesetRef
	}
	r.check(json.Unmarshal(plain.body, &manifest))
	if manifest.Name != "town" || manifest.Revision != 1 || manifest.ZoneSize != 32 || len(manifest.Zones) != 9 || len(manifest.Tilesets) != 1 {
		t.Fatalf("the manifest is %s", plain.body)
	}
	packed := r.send("/v1/maps/town", "", "Accept-Encoding", "br, gzip")
	unpacker, err := gzip.NewReader(bytes.NewReader(packed.body))
	r.check(err)
	if unpacked, _ := io.ReadAll(unpacker); !bytes.Equal(unpacked, plain.body) || packed.header.Get("ETag") == plain.header.Get("ETag") {
		t.Errorf("gzipped: %v %s", packed.header, unpacked)
	}
	if got := r.send("/v1/maps/town", "", "Accept-Encoding", "gzip;q=0"); !bytes.Equal(got.body, plain.body) {
		t.Error("gzip was sent though refused")
	}
	var viaMsgpack map[string]any
	r.check(body.Unmarshal(body.Msgpack, r.send("/v1/maps/town", "", "Accept", body.Msgpack).body, &viaMsgpack))
	if viaMsgpack["hash"] != r.publisher.Map("town").Hash.String() {
		t.Errorf("in msgpack the manifest is %v", viaMsgpack)
	}

	asset := "/v1/assets/" + manifest.Tilesets[0].Asset
	tags := map[string]string{}
	for _, path := range []string{"/v1/maps", "/v1/maps/town", "/v1/maps/town/zones/0/0", asset} {
		tags[path] = r.send(path, "").header.Get("ETag")
		if got := r.send(path, "", "If-None-Match", `"other", W/`+tags[path]); got.status != http.StatusNotModified {
			t.Errorf("%s: got %d for its own tag", path, got.status)
		}
	}
	r.save("town", town.Set(0, 0, 0, 99))
	for path, tag := range tags {
		got := r.send(path, "", "If-None-Match", tag)
		if (got.status == http.StatusNotModified) != (path == asset) || strings.Contains(got.header.Get("Cache-Control"), "immutable") != (path == asset) {
			t.Errorf("%s: got %d %v after a save", path, got.status, got.header)
		}
	}
}

func TestSyncAndAdminRoutes(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(40, "Ground")
	r.save("town", town)
	r.save("town", town.Set(0, 33, 2, 99).Set(0, 34, 2, 98))
	zones := func(n int) string {
		var list []string
		for x := range n {
			list = append(list, fmt.Sprintf(`{"x":%d,"y":0}`, x))
		}
		return `{"map":"town","zones":[` + strings.Join(list, ",") + `]}`
	}
	for _, c := range []struct {
		path, payload string
		status        int
		text          string
	}{
		{"/v1/sync", `{"map":"town"}`, 200, `"snapshot"`},
		{"/v1/sync", `{"map":"town","revision":1}`, 200, `{"kind":"diff","revision":2`},
		{"/v1/sync", `{"map":"town","revision":2}`, 204, ""},
		{"/v1/sync", `{"map":"town","revision":2,"hash":"` + patch.Sum(nil).String() + `"}`, 200, `"index"`},
		{"/v1/sync", zones(static.MaxSyncZones), 200, `{"x":1,"y":0,"version":2,"kind":"snapshot"`},
		{"/v1/sync", zones(static.MaxSyncZones + 1), 413, "4096 zones"},
		{"/v1/sync", `{"map":"town","zones":[{},{}]}`, 400, "twice"},
		{"/v1/sync", `{"map":"town","zones":[{"x":4294967296}]}`, 400, "32 bits"},
		{"/v1/sync", `{"map":"town","hash":"junk"}`, 400, "not a hash"},
		{"/v1/sync", `{}`, 400, "name its map"},
		{"/v1/sync", `{"map":"city"}`, 404, "no_map"},
		{"/v1/assets/" + patch.Sum(nil).String(), "", 404, "not found"},
		{"/v1/assets/tiles.png", "", 404, "not a hash"},
		{"/v1/admin/problems", "", 200, `{"problems":[]}`},
		{"/v1/admin/history", "", 200, `"zones":1,"tiles":2,`},
		{"/v1/admin/history?map=city", "", 404, "city"},
		{"/v1/admin/maps/town/revisions/2", "", 200, `[{"x":33,"y":2,"count":2}]`},
		{"/v1/admin/maps/town/revisions/3", "", 404, "1 to 2"},
		{"/v1/admin/maps/town/rollback", `{}`, 400, "revision"},
		{"/v1/admin/maps/city/rollback", `{"revision":1}`, 404, "city"},
		{"/v1/admin/maps/town/rollback", `{"revision":1}`, 200, `{"revision":3}`},
	} {
		if strings.Contains(c.path, "admin") && r.send(c.path, c.payload).status != http.StatusUnauthorized {
			t.Errorf("%s needs no token", c.path)
		}
		got := r.send(c.path, c.payload, "Authorization", "Bearer "+apptest.AdminToken)
		if got.status != c.status || !bytes.Contains(got.body, []byte(c.text)) {
			t.Errorf("%s %.80s: got %d %.300s", c.path, c.payload, got.status, got.body)
		}
	}
}

func TestEventStreams(t *testing.T) {
	r, town := newContentRig(t), apptest.NewMap(8, "Ground")
	r.save("town", town)
	r.save("town", town.Set(0, 0, 0, 99))
	var lines *bufio.Scanner
	for i := range 65 {
		response, err := http.Get(r.url + "/v1/events")
		r.check(err)
		defer response.Body.Close()
		if (response.StatusCode == http.StatusTooManyRequests) != (i == 64) {
			t.Fatalf("stream %d: got %s", i, response.Status)
		}
		if i == 0 {
			lines = bufio.NewScanner(response.Body)
		}
	}
	_, err := r.publisher.Rollback("town", 1)
	r.check(err)
	for _, want := range []string{": open", "", "event: revision", `data: {"map":"town","revision":3}`} {
		if lines.Scan(); lines.Text() != want {
			t.Fatalf("got the line %q; want %q", lines.Text(), want)
		}
	}
}

// stalledReader is a client that never reads its answer.
type stalledReader struct {
	*httptest.ResponseRecorder
	statuses chan<- int
	release  <-chan struct{}
}

func (s stalledReader) Write(data []byte) (int, error) {
	s.statuses <- s.Code
	<-s.release
	return len(data), nil
}

func TestLargeSyncsThatAreNotReadAreBounded(t *testing.T) {
	r, town, random := newContentRig(t), apptest.NewMap(8, "Ground"), rand.NewChaCha8([32]byte{})
	noise := make([]byte, 300<<10)
	_, _ = random.Read(noise)
	town.Extra = fmt.Sprintf(`<objectgroup name="Notes"><object id="1" name="%x"/></objectgroup>`, noise)
	r.save("town", town)
	const large = `{"map":"town","zones":[{"x":0,"y":0}]}`
	statuses, release := make(chan int), make(chan struct{})
	var readers sync.WaitGroup
	waiting := 0
	for status := http.StatusOK; status == http.StatusOK && waiting < 1000; status = <-statuses {
		request := httptest.NewRequest(http.MethodPost, "/v1/sync", strings.NewReader(large))
		request.Header.Set("Accept", body.Msgpack)
		readers.Go(func() { r.handler.Load().ServeHTTP(stalledReader{httptest.NewRecorder(), statuses, release}, request) })
		waiting++
	}
	if small := r.send("/v1/sync", `{"map":"town","zones":[]}`); waiting < 200 || waiting > 230 || small.status != http.StatusOK {
		t.Errorf("%d answers of 300 KiB were let wait, and a small one got %d", waiting, small.status)
	}
	close(release)
	if readers.Wait(); r.send("/v1/sync", large).status != http.StatusOK {
		t.Error("large syncs are still refused")
	}
}
