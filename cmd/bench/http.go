package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/patch"
)

const (
	msgpack  = "application/msgpack"
	zonePath = "/v1/maps/" + mapName + "/zones/0/0"
)

// connections are lean keep-alive clients, so that the server's work is what shows.
type connections []*bufio.ReadWriter

func connect(ctx context.Context, url string, n int) (all connections, err error) {
	for range n {
		c, err := new(net.Dialer).DialContext(ctx, "tcp", strings.TrimPrefix(url, "http://"))
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { c.Close() })
		all = append(all, bufio.NewReadWriter(bufio.NewReader(c), bufio.NewWriterSize(c, 256)))
	}
	return all, nil
}

func fetch(c *bufio.ReadWriter, path string, body io.Writer) error {
	fmt.Fprint(c, "GET ", path, " HTTP/1.1\r\nHost: bench\r\nAccept: ", msgpack, "\r\n\r\n")
	if err := c.Flush(); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.Reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", path, response.Status)
	}
	_, err = io.Copy(body, response.Body)
	return err
}

// fetchAll has every connection fetch a path some times, and returns how long that took.
func (all connections) fetchAll(path string, times int) (time.Duration, error) {
	var group errgroup.Group
	began := time.Now()
	for _, c := range all {
		group.Go(func() (err error) {
			for i := 0; i < times && err == nil; i++ {
				err = fetch(c, path, io.Discard)
			}
			return err
		})
	}
	err := group.Wait()
	return time.Since(began), err
}

// edit changes a tile, and returns the path of its diff once that is published.
func (s *server) edit(ctx context.Context, tile int) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var old patch.Stamp
	zone, err := s.get(ctx, zonePath)
	if err == nil {
		err = json.Unmarshal(zone, &old)
	}
	before, listErr := s.get(ctx, "/v1/maps")
	err = errors.Join(err, listErr, s.save(tile))
	for list := before; err == nil && string(list) == string(before); list, err = s.get(ctx, "/v1/maps") {
		time.Sleep(10 * time.Millisecond)
	}
	return fmt.Sprintf("%s?have=%d&hash=%s", zonePath, old.Version, old.Hash), err
}

// crowdFetches has 2,000 clients fetch one diff at once after each of some saves,
// while as many players walk.
func (b *bench) crowdFetches(ctx context.Context) (figures, error) {
	const saves = 3
	clients := b.scaled(2000)
	l := spread(clients, overUDP)
	var slowest time.Duration
	l.during = func(ctx context.Context, s *server) error {
		ctx, hangUp := context.WithCancel(ctx)
		defer hangUp()
		all, err := connect(ctx, s.address, clients)
		for i := 0; i < saves && err == nil; i++ {
			var path string
			var took time.Duration
			if path, err = s.edit(ctx, 2+i); err == nil {
				took, err = all.fetchAll(path, 1)
			}
			slowest = max(slowest, took)
			time.Sleep(b.measure / (2 * saves))
		}
		return err
	}
	f, measured, err := b.swarm(ctx, l)
	if err == nil {
		f["diffs"], f["served"] = measured.growth("diffs_computed_total")/saves, slowest.Seconds()*1000
	}
	return f, err
}

// readyDiff compares a diff that is already computed with an Echo route that
// returns the same bytes. The two take turns.
func (b *bench) readyDiff(ctx context.Context) (figures, error) {
	const clients, each, turns = 16, 250, 20
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	s, err := b.serve(ctx, 64)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	path, editErr := s.edit(ctx, 2)
	ours, err := connect(ctx, s.address, clients)
	if err = errors.Join(editErr, err); err != nil {
		return nil, err
	}
	var diff strings.Builder
	if err := fetch(ours[0], path, &diff); err != nil {
		return nil, err
	}
	child, err := startChild(ctx, "echo", diff.String())
	if err != nil {
		return nil, err
	}
	defer child.stop()
	bare, err := connect(ctx, child.address, clients)
	var oursTook, bareTook time.Duration
	for i := 0; i < turns && err == nil; i++ {
		a, oursErr := ours.fetchAll(path, each)
		b, bareErr := bare.fetchAll("/fixed", each)
		oursTook, bareTook, err = oursTook+a, bareTook+b, errors.Join(oursErr, bareErr)
	}
	const requests = clients * each * turns
	return figures{"rate": requests / oursTook.Seconds(), "bare": requests / bareTook.Seconds(), "share": 100 * bareTook.Seconds() / oursTook.Seconds()}, err
}

func serveBareEcho(ctx context.Context) error {
	fixed, readErr := io.ReadAll(os.Stdin)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err = errors.Join(readErr, err); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	router := echo.New()
	router.GET("/fixed", func(c echo.Context) error { return c.Blob(http.StatusOK, msgpack, fixed) })
	fmt.Println(listener.Addr())
	return http.Serve(listener, router)
}
