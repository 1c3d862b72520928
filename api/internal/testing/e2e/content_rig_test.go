package e2e

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/everacre/everacre/api/internal/publish"
	"github.com/everacre/everacre/api/internal/rest"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/store"
)

// contentRig serves a folder's content routes on a real socket. It reads the
// folder only when told, so that tests need not wait for the watcher.
type contentRig struct {
	t         testing.TB
	dir, url  string
	history   int
	db        *store.Store
	publisher *publish.Publisher
	handler   atomic.Pointer[rest.Server]
	requests  atomic.Int64
}

func (r *contentRig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func newContentRig(t testing.TB) *contentRig {
	r := &contentRig{t: t, dir: t.TempDir()}
	r.newDatabase()
	r.paint(0)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.requests.Add(1)
		r.handler.Load().ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *contentRig) newDatabase() {
	db, err := store.Open(filepath.Join(r.t.TempDir(), "world.db"))
	r.check(err)
	r.t.Cleanup(func() { db.Close() })
	r.db = db
}

// paint writes the tileset's image.
func (r *contentRig) paint(shade uint8) {
	picture := image.NewGray(image.Rect(0, 0, 1024, 1024))
	picture.Pix[0] = shade
	var file bytes.Buffer
	r.check((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
	apptest.WriteFile(r.t, filepath.Join(r.dir, "tiles.png"), file.Bytes())
}

func (r *contentRig) save(name string, m *apptest.Map) {
	m.Save(r.t, r.dir, name)
	r.reload()
}

func (r *contentRig) reload() {
	publisher, err := publish.Open(publish.Options{Dir: r.dir, Store: r.db, History: r.history})
	r.check(err)
	r.check(publisher.Close())
	if publisher.ContentErrors() > 0 {
		r.t.Fatal(publisher.Problems())
	}
	server := rest.New(rest.Options{AdminToken: apptest.AdminToken})
	server.MountContent(publisher, func() {})
	r.publisher = publisher
	r.handler.Store(server)
}

type contentAnswer struct {
	status int
	header http.Header
	body   []byte
}

// send posts payload if there is one. headers are names and values by turns.
func (r *contentRig) send(path, payload string, headers ...string) contentAnswer {
	r.t.Helper()
	method := http.MethodGet
	if payload != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, r.url+path, bytes.NewReader([]byte(payload)))
	r.check(err)
	request.Header.Set("Accept-Encoding", "identity")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	r.check(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	r.check(err)
	return contentAnswer{response.StatusCode, response.Header, data}
}
