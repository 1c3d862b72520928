package rest

import (
	"cmp"
	"io"
	"net/http"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/everacre/everacre/api/internal/body"
)

const maxProfileSeconds = 600

// profile serves what net/http/pprof would. Merely importing that package adds
// unguarded routes to http.DefaultServeMux, in every game that embeds us.
func profile(c echo.Context) error {
	c.Response().Header().Set("Cache-Control", "no-store")
	name := c.Param("name")
	switch name {
	case "profile":
		return record(c, pprof.StartCPUProfile, pprof.StopCPUProfile)
	case "trace":
		return record(c, trace.Start, trace.Stop)
	}
	p := pprof.Lookup(name)
	if p == nil {
		return notFound("there is no profile %.40q; try profile, heap, allocs, goroutine or trace", name)
	}
	if c.QueryParam("gc") != "" {
		runtime.GC()
	}
	debug, _ := strconv.Atoi(c.QueryParam("debug")) // absent is 0, the binary form
	return p.WriteTo(c.Response(), debug)
}

func record(c echo.Context, start func(io.Writer) error, stop func()) error {
	seconds, err := strconv.Atoi(cmp.Or(c.QueryParam("seconds"), "30"))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		return badRequest("seconds must be from 1 to %d", maxProfileSeconds)
	}
	length := time.Duration(seconds) * time.Second
	allowWriting(c, length+time.Minute)
	if err := start(c.Response()); err != nil {
		return body.Problemf(http.StatusConflict, "busy", "%v", err)
	}
	defer stop()
	select {
	case <-time.After(length):
	case <-c.Request().Context().Done():
	}
	return nil
}
