package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/static"
	"github.com/everacre/everacre/patch"
)

// script is a server in memory that answers every request by writing a body.
type script struct {
	length int64 // what it claims, or 0
	write  func(io.Writer)
}

func (s script) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, w := io.Pipe()
	context.AfterFunc(r.Context(), func() { w.CloseWithError(context.Cause(r.Context())) })
	go s.write(w)
	return &http.Response{StatusCode: http.StatusOK, ContentLength: s.length, Body: answer}, nil
}

func (s script) syncer() *Syncer {
	cache, _ := OpenCache("")
	return NewSyncer(cache, "http://server", &http.Client{Transport: s})
}

func endless(w io.Writer) {
	for err, block := error(nil), make([]byte, 64<<10); err == nil; {
		_, err = w.Write(block)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestLoginLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := New("server"), time.Now()
		c.HTTP = &http.Client{Transport: script{write: func(io.Writer) {}}}
		if err := c.Guest(t.Context()); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != time.Minute {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
		c.HTTP = &http.Client{Transport: script{write: endless}}
		expectError(t, c.Guest(t.Context()), "larger than 4194304 bytes")
	})
}

func TestASyncEndsAfterSilenceButNotWhileBytesCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, err := script{write: func(w io.Writer) {
			for range 10 {
				time.Sleep(time.Minute)
				_, _ = w.Write([]byte{' '})
			}
		}}.syncer().SyncAll(t.Context())
		if !errors.Is(err, errSyncStalled) || time.Since(began) != 12*time.Minute {
			t.Errorf("got %v after %v", err, time.Since(began))
		}
	})
}

func TestASyncsAnswerIsBounded(t *testing.T) {
	_, err := script{256<<20 + 1, endless}.syncer().SyncAll(t.Context())
	expectError(t, err, "larger than 268435456 bytes")

	s := script{write: endless}.syncer()
	s.maxAnswer = 1 << 20
	_, err = s.SyncAll(t.Context())
	expectError(t, err, "larger than 1048576 bytes")
}

func TestWhatASyncUnpacksIsBounded(t *testing.T) {
	zone, _ := (&patch.Zone{Size: 1, Solid: []bool{true}}).Bytes()
	m := patch.Map{Zones: map[patch.Coord]patch.Stamp{}, Read: func(patch.Coord) ([]byte, error) { return zone, nil }}
	for x := range int32(1000) {
		m.Zones[patch.Coord{X: x}] = patch.Stamp{Version: 1}
	}
	data, _ := patch.DiffMap(patch.Map{}, m)
	answer, _ := body.Marshal(body.JSON, static.MapPatch{Kind: static.Snapshot, Data: data})
	s := script{write: func(w io.Writer) {
		_, _ = w.Write(answer)
		w.(io.Closer).Close()
	}}.syncer()
	s.maxUnpacked = 100_000
	_, err := s.SyncMap(t.Context(), "town")
	expectError(t, err, "takes more than 100000 bytes")
	if coords, _ := s.cache.Zones("town"); len(coords) > 0 {
		t.Errorf("%d zones were kept", len(coords))
	}
}
