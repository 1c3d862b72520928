package rest

import (
	"net/http"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/store"
)

// backupTimeout is how long a client has to download a backup.
const backupTimeout = 6 * time.Hour

// Health is the state of a server.
type Health struct {
	Players       int
	ContentErrors int
	CannotSave    error
	Stuck         error
	Unready       error
	GatewayDown   bool
}

// Operations is what the operator's routes report on.
type Operations struct {
	Health  func() Health
	Metrics *metrics.Set
	Store   *store.Store
}

type operationRoutes struct {
	Operations
	backingUp sync.Mutex
}

// MountOperations adds the routes for health, metrics, profiles and backups.
func (s *Server) MountOperations(o Operations) {
	metrics.ExposeMetadata(true) // the library has this switch only for the whole process
	r := &operationRoutes{Operations: o}
	s.echo.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", r.health)
	s.echo.GET("/metrics", s.admin(r.metrics))
	s.echo.GET("/debug/pprof/:name", s.admin(profile))
	s.echo.GET("/v1/admin/backup", s.admin(r.backup))
}

func (r *operationRoutes) health(c echo.Context) error {
	h, status := r.Health(), http.StatusOK
	answer := struct {
		Status        string `json:"status"`
		Players       int    `json:"players"`
		ContentErrors int    `json:"content_errors"`
		Error         string `json:"error,omitempty"`
		GatewayDown   bool   `json:"gateway_down,omitempty"`
	}{"ok", h.Players, h.ContentErrors, "", h.GatewayDown}
	// A full disk comes first, since the cure for the other is a restart, which would lose what is unsaved.
	switch {
	case h.CannotSave != nil:
		status, answer.Status, answer.Error = http.StatusServiceUnavailable, "cannot_save", h.CannotSave.Error()
	case h.Stuck != nil:
		status, answer.Status, answer.Error = http.StatusServiceUnavailable, "stuck", h.Stuck.Error()
	case h.Unready != nil:
		status, answer.Status, answer.Error = http.StatusServiceUnavailable, "unready", h.Unready.Error()
	}
	return respond(c, status, answer)
}

func (r *operationRoutes) metrics(c echo.Context) error {
	w, h := c.Response(), r.Health()
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	metrics.WriteGaugeUint64(w, "everacre_cannot_save", oneIfFailing(h.CannotSave))
	metrics.WriteGaugeUint64(w, "everacre_stuck", oneIfFailing(h.Stuck))
	metrics.WriteGaugeUint64(w, "everacre_content_errors", uint64(h.ContentErrors))
	metrics.WriteGaugeUint64(w, "everacre_database_bytes", uint64(r.Store.Size()))
	r.Metrics.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
	metrics.WriteFDMetrics(w)
	return nil
}

func oneIfFailing(fault error) uint64 {
	if fault != nil {
		return 1
	}
	return 0
}

// backup goes through a file, so that a slow client holds no transaction open.
func (r *operationRoutes) backup(c echo.Context) error {
	if !r.backingUp.TryLock() {
		return body.Problemf(http.StatusConflict, "busy", "another backup is in progress")
	}
	defer r.backingUp.Unlock()
	allowWriting(c, backupTimeout)
	f, remove, err := r.Store.Spool()
	if err != nil {
		return body.Problemf(http.StatusServiceUnavailable, "cannot_save", "the server cannot write a copy to send: %v", err)
	}
	defer remove()
	c.Response().Header().Set("Cache-Control", "no-store")
	return c.Stream(http.StatusOK, echo.MIMEOctetStream, f)
}

// allowWriting lifts the server's time limit for a long answer.
func allowWriting(c echo.Context, d time.Duration) {
	// It fails only for a writer that has no deadline.
	_ = http.NewResponseController(c.Response().Writer).SetWriteDeadline(time.Now().Add(d))
}
