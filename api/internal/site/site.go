// Package site serves what runs in a browser, from files embedded in the binary.
//
//	/          the client, whose files lie under /client/
//	/console   the console, whose files lie under /console/
//	/sdk/      the JavaScript SDK, which pages of any origin may import
//	/render/   the map renderer that the client and the console share
//
// The files are served as they are written: there is no build step.
package site

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/sdk/js"
	"github.com/everacre/everacre/api/web"
)

// folders holds the embedded files by the path under which they are served.
var folders = map[string]fs.FS{"/": web.Files, "/sdk/": js.Files}

// The system's own table may be wrong, and a browser refuses a module that is
// served as text/plain.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".png":  "image/png",
	".svg":  "image/svg+xml",
}

var pages = map[string]string{
	"/":        "/client/index.html",
	"/console": "/console/index.html",
}

type file struct {
	contentType, etag string
	body              []byte
}

// files returns the embedded files by the path of their URL.
var files = sync.OnceValue(func() map[string]file {
	all := map[string]file{}
	for prefix, folder := range folders {
		err := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
			contentType, served := contentTypes[path.Ext(name)]
			if err != nil || !served {
				return err
			}
			body, err := fs.ReadFile(folder, name)
			sum := sha256.Sum256(body)
			all[prefix+name] = file{contentType, fmt.Sprintf(`W/"%x"`, sum[:12]), body}
			return err
		})
		if err != nil {
			panic(err) // reading from the binary itself cannot fail
		}
	}
	for route, name := range pages {
		all[route] = all[name]
		delete(all, name)
	}
	return all
})

// Serves reports whether [Handler] has something at a URL's path.
func Serves(urlPath string) bool {
	_, ok := files()[urlPath]
	return ok || urlPath == "/console/"
}

// Paths lists the paths that [Serves] accepts.
func Paths() []string { return append(slices.Collect(maps.Keys(files())), "/console/") }

// Handler serves the pages and their files. A page may connect only to the
// server that it came from, and to the URLs that peers returns when the page is
// loaded: a gateway's realms, or a realm's gateway. Peers may be nil.
func Handler(peers func() []string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		f, ok := files()[r.URL.Path]
		switch {
		case r.URL.Path == "/console/":
			// Relative, so that it holds behind a proxy that adds a prefix.
			header.Set("Location", "../console")
			w.WriteHeader(http.StatusMovedPermanently)
			return
		case !ok:
			http.NotFound(w, r)
			return
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "only GET and HEAD are allowed here", http.StatusMethodNotAllowed)
			return
		}

		header.Set("Content-Type", f.contentType)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		if _, isPage := pages[r.URL.Path]; isPage {
			var urls []string
			if peers != nil {
				urls = peers()
			}
			header.Set("Content-Security-Policy", securityPolicy(r.Host, urls))
			header.Set("Referrer-Policy", "no-referrer")
		} else {
			header.Set("ETag", f.etag)
		}
		if strings.HasPrefix(r.URL.Path, "/sdk/") || strings.HasPrefix(r.URL.Path, "/render/") {
			header.Set("Access-Control-Allow-Origin", "*")
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.body))
	})
}
