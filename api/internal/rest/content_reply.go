package rest

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/patch"
)

const (
	replyCacheBytes = 64 << 20

	// Below minCompressed bytes, gzip's frame and header eat what it saves.
	minCompressed = 256

	// A reply over largeReply bytes gets more time than the server's time-out:
	// enough for a client that reads slowestRate bytes a second.
	largeReply  = 256 << 10
	slowestRate = 16 << 10
)

// Header values that replies share. Their capacity is their length, so adding
// to a header never writes to them.
var (
	forever    = []string{"public, max-age=31536000, immutable"}
	revalidate = []string{"no-cache"}
	neverCache = []string{"no-store"}
	varies     = []string{"Accept, Accept-Encoding, Content-Type"} // see answerType
	gzipped    = []string{"gzip"}
)

// replyKey holds all that a reply depends on.
type replyKey struct {
	route, mediaType, name string
	from                   patch.Hash
	to                     patch.Stamp
}

// A reply is a body that is encoded and compressed once, and sent to many.
type reply struct {
	mediaType     []string
	plain, packed representation // packed is empty if gzip gains little
}

type representation struct {
	data         []byte
	etag, length []string
}

func represent(data []byte) representation {
	return representation{data, []string{`"` + patch.Sum(data).String() + `"`}, []string{strconv.Itoa(len(data))}}
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func newReply(mediaType string, data []byte) *reply {
	r := &reply{mediaType: []string{mediaType}, plain: represent(data)}
	switch mediaType {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return r
	}
	if len(data) >= minCompressed {
		var packed bytes.Buffer
		w := gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(w)
		w.Reset(&packed)
		_, _ = w.Write(data) // a Buffer never fails
		_ = w.Close()
		if packed.Len() < len(data)*19/20 {
			r.packed = represent(bytes.Clone(packed.Bytes()))
		}
	}
	return r
}

// patchReply encodes v, which is mostly patches. They compress only as base64.
func patchReply(mediaType string, v any) (*reply, error) {
	data, err := body.Marshal(mediaType, v)
	if mediaType == body.JSON {
		return newReply(mediaType, data), err
	}
	return &reply{mediaType: []string{mediaType}, plain: represent(data)}, err
}

func (r *reply) size() int { return cap(r.plain.data) + cap(r.packed.data) }

func (r *contentRoutes) sendOnce(c echo.Context, key replyKey, caching []string, build func() (*reply, error)) error {
	answer, err := r.replies.Get(key, build)
	if err != nil {
		return err
	}
	return answer.send(c, caching)
}

func setCaching(header http.Header, caching []string) {
	header["Cache-Control"] = caching
	if header["Vary"] != nil {
		addVary(header, varies...)
	} else {
		header["Vary"] = varies
	}
}

func (r *reply) send(c echo.Context, caching []string) error {
	request, response := c.Request(), c.Response()
	header, chosen := response.Header(), &r.plain
	setCaching(header, caching)
	if r.packed.data != nil && body.Weight(request.Header.Get("Accept-Encoding"), "gzip") > 0 {
		header["Content-Encoding"], chosen = gzipped, &r.packed
	}
	if request.Method != http.MethodPost {
		header["Etag"] = chosen.etag
		// Tags are quoted, so this also finds one in a list, or marked as weak.
		if match := request.Header.Get("If-None-Match"); match == "*" || strings.Contains(match, chosen.etag[0]) {
			return c.NoContent(http.StatusNotModified)
		}
	}
	header["Content-Type"], header["Content-Length"] = r.mediaType, chosen.length
	if size := len(chosen.data); size > largeReply {
		allowed := time.Minute + time.Duration(size/slowestRate)*time.Second
		_ = http.NewResponseController(response).SetWriteDeadline(time.Now().Add(allowed)) // not every writer has one
	}
	_, _ = response.Write(chosen.data) // fails only if the client has gone
	return nil
}
