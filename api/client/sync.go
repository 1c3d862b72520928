package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/patch"
)

const (
	// maxSyncAnswer bounds one answer, and maxSyncUnpacked what it may stand for.
	maxSyncAnswer   = 256 << 20
	maxSyncUnpacked = 1 << 30

	// syncPatience is how long a server may send nothing at all.
	syncPatience = 2 * time.Minute
)

var errSyncStalled = errors.New("the server stopped answering")

// Syncer brings a Cache up to date with one server. It remembers what that
// server has confirmed, so make a new one for each session: the server may have
// been restored from a backup in between. It is safe for concurrent use.
type Syncer struct {
	// Progress, if set before the first call, is told how work goes, one call
	// at a time.
	Progress func(SyncProgress)

	cache *Cache
	url   string
	http  *http.Client

	maxAnswer, maxUnpacked int // tests lower them

	reporting sync.Mutex
	mu        sync.Mutex
	confirmed map[string]*confirmedMap
}

// SyncProgress says how far one step of a sync has come.
type SyncProgress struct {
	Map   string
	Unit  string // "bytes", "zones" or "assets"
	Done  int
	Total int // 0 if not known
}

// NewSyncer returns a Syncer for the server at url, such as
// "http://127.0.0.1:8080". A nil client is http.DefaultClient.
func NewSyncer(cache *Cache, url string, client *http.Client) *Syncer {
	return &Syncer{
		cache: cache, url: strings.TrimRight(url, "/"), http: cmp.Or(client, http.DefaultClient),
		maxAnswer: maxSyncAnswer, maxUnpacked: maxSyncUnpacked, confirmed: map[string]*confirmedMap{},
	}
}

func (s *Syncer) report(mapName, unit string, done, total int) {
	if s.Progress != nil {
		s.reporting.Lock()
		defer s.reporting.Unlock()
		s.Progress(SyncProgress{mapName, unit, done, total})
	}
}

// download returns a body and its media type; no body for 204. It posts request
// as msgpack, unless it is nil. arrived may be nil.
func (s *Syncer) download(ctx context.Context, path string, request any, arrived func(done, total int)) ([]byte, string, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(syncPatience, func() { cancel(errSyncStalled) })
	defer stall.Stop()

	method, payload := http.MethodGet, []byte(nil)
	if request != nil {
		var err error
		if payload, err = body.Marshal(body.Msgpack, request); err != nil {
			return nil, "", err
		}
		method = http.MethodPost
	}
	r, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(payload))
	if err != nil {
		return nil, "", err
	}
	if request != nil {
		r.Header.Set("Content-Type", body.Msgpack)
		r.Header["Idempotency-Key"] = nil // not sent; lets net/http retry on a connection that went stale
	}
	response, err := s.http.Do(r)
	if err != nil {
		return nil, "", fmt.Errorf("cannot reach the server: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		return nil, "", nil
	}
	if response.StatusCode != http.StatusOK {
		return nil, "", body.ReadProblem(response)
	}
	var data []byte
	for err == nil {
		data = slices.Grow(data, 4096)
		var n int
		n, err = response.Body.Read(data[len(data):cap(data)])
		if data = data[:len(data)+n]; max(int64(len(data)), response.ContentLength) > int64(s.maxAnswer) {
			return nil, "", fmt.Errorf("the server's answer is larger than %d bytes", s.maxAnswer)
		}
		if stall.Reset(syncPatience); arrived != nil {
			arrived(len(data), int(max(response.ContentLength, 0)))
		}
	}
	if err != io.EOF { //nolint:errorlint // only the bare EOF is a clean end
		return nil, "", fmt.Errorf("the answer did not arrive whole: %w", err)
	}
	return data, response.Header.Get("Content-Type"), nil
}

// ask decodes the answer to a request, and reports whether there was one.
func (s *Syncer) ask(ctx context.Context, mapName, path string, request, answer any) (bool, error) {
	data, mediaType, err := s.download(ctx, path, request, func(done, total int) { s.report(mapName, "bytes", done, total) })
	if err != nil || data == nil {
		return false, err
	}
	if err := body.Unmarshal(mediaType, data, answer); err != nil {
		return false, fmt.Errorf("the answer is not an Everacre server's: %w", err)
	}
	return true, nil
}

// zoneOutcomes notes how each zone that a sync touched was brought up to date.
type zoneOutcomes map[patch.Coord]zoneOutcome

type zoneOutcome int

const (
	zonePatched zoneOutcome = iota + 1
	zoneFetched
	zoneRemoved
)
