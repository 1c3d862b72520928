package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/realm"
	"github.com/everacre/everacre/store"
)

// maxBody bounds a request's body, unless its route says otherwise.
const maxBody = 1 << 20

// answerType returns body.Msgpack if the client accepts it, or sent it and
// asked for nothing in particular. Otherwise it returns body.JSON.
func answerType(c echo.Context) string {
	header := c.Request().Header
	accept := header.Get("Accept")
	if accept == "" || accept == "*/*" {
		accept = header.Get("Content-Type")
	}
	if body.IsMsgpack(accept) {
		return body.Msgpack
	}
	return body.JSON
}

// respond sends v in the answer type. It may not be cached unless the handler
// has set Cache-Control.
func respond(c echo.Context, status int, v any) error {
	mediaType := answerType(c)
	data, err := body.Marshal(mediaType, v)
	if err != nil {
		return err
	}
	header := c.Response().Header()
	addVary(header, "Accept, Content-Type")
	if header.Get("Cache-Control") == "" {
		header.Set("Cache-Control", "no-store")
	}
	return c.Blob(status, mediaType, data)
}

// noContent answers 204, unless err is set.
func noContent(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// decode reads the request's body into v: as msgpack if it says so, and else as
// JSON, whatever it says, so that curl -d works. An empty body leaves v alone.
func decode(c echo.Context, v any) error { return decodeUpTo(c, maxBody, v) }

func decodeUpTo(c echo.Context, limit int64, v any) error {
	data, err := readBody(c.Request(), limit)
	if err != nil || len(data) == 0 {
		return err
	}
	if err := body.Unmarshal(c.Request().Header.Get("Content-Type"), data, v); err != nil {
		return badRequest("the body cannot be read: %v", err)
	}
	return nil
}

// readBody leaves the body to be read again, for the request may yet be relayed.
func readBody(r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength <= limit {
		data, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
		if err != nil {
			return nil, badRequest("the body did not arrive whole")
		}
		if int64(len(data)) <= limit {
			r.Body = io.NopCloser(bytes.NewReader(data))
			return data, nil
		}
	}
	return nil, body.Problemf(http.StatusRequestEntityTooLarge, "too_large", "the body is larger than %d bytes", limit)
}

// param returns a path parameter, such as a map's name, decoded exactly once.
func param(c echo.Context, name string) string {
	value := c.Param(name)
	// Echo routes on the raw path when there is one, and else on the decoded one.
	if c.Request().URL.RawPath != "" {
		if decoded, err := url.PathUnescape(value); err == nil {
			return decoded
		}
	}
	return value
}

func badRequest(format string, args ...any) error {
	return body.Problemf(http.StatusBadRequest, "bad_request", format, args...)
}

func notFound(format string, args ...any) error {
	return body.Problemf(http.StatusNotFound, "not_found", format, args...)
}

func (s *Server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	p := s.problemFor(r, err)
	header := w.Header()
	for _, name := range []string{"ETag", "Content-Encoding", "Content-Length"} {
		header.Del(name)
	}
	header.Set("Content-Type", body.ProblemJSON)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if p.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(p.RetryAfter))
	}
	if p.Status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // fails only if the client has gone
}

func (s *Server) problemFor(r *http.Request, err error) *body.Problem {
	if p, ok := errors.AsType[*body.Problem](err); ok {
		return p
	}
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok {
		return body.Problemf(routing.Code, "no_route", "this server has no route %s %.200s", r.Method, r.URL.EscapedPath())
	}
	var p *body.Problem
	switch {
	case errors.Is(err, store.ErrWrite) && s.options.Node != nil:
		p = body.Problemf(http.StatusServiceUnavailable, "cannot_save", "the server cannot save at present: %v", cmp.Or(s.options.Node.Fault(), realm.ErrMoving))
	case errors.Is(err, realm.ErrMoving):
		p = body.Problemf(http.StatusServiceUnavailable, "realm_offline", "%v", realm.ErrMoving)
	case errors.Is(err, store.ErrWrite):
		p = body.Problemf(http.StatusServiceUnavailable, "cannot_save", "the server cannot save at present; /healthz says why")
	case errors.Is(err, realm.ErrStuck):
		p = body.Problemf(http.StatusServiceUnavailable, "realm_offline", "the world is stuck at present; /healthz says why")
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		p = body.Problemf(http.StatusServiceUnavailable, "busy", "the server could not answer in time")
	default:
		// The query is left out, since it may hold a ticket.
		s.log.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
		return body.Problemf(http.StatusInternalServerError, "internal", "the server failed; its log has the cause")
	}
	p.RetryAfter = 1
	return p
}
