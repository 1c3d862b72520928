package api

import (
	"fmt"
	"net/http"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/body"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

// BenchmarkTenThousandGuests has guests get a session, a pass, a character and an
// entry, and then delete themselves. Clients and server share the process.
func BenchmarkTenThousandGuests(b *testing.B) {
	s, ctx := runServer(b, New, testConfig(b)), b.Context()
	web := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}
	defer web.CloseIdleConnections()
	guests := make([]*client.Client, 10_000)
	each := func(f func(i int) error) {
		var group errgroup.Group
		group.SetLimit(256)
		for i := range guests {
			group.Go(func() error { return f(i) })
		}
		check(b, group.Wait())
	}
	for b.Loop() {
		began := b.Elapsed()
		each(func(i int) error {
			c := client.New(s.URL())
			c.HTTP, c.AdminToken, guests[i] = web, apptest.AdminToken, c
			if err := c.Guest(ctx); err != nil {
				return err
			}
			character, err := c.CreateCharacter(ctx, "")
			if err != nil {
				return err
			}
			url, pass, _ := c.Pass(ctx)
			r, _ := http.NewRequest(http.MethodPost, fmt.Sprintf("%s/v1/characters/%d/enter", url, character.ID), nil)
			r.Header = http.Header{"Authorization": {"Bearer " + pass}, "X-Admin-Token": {apptest.AdminToken}}
			response, err := web.Do(r) //nolint:bodyclose // ReadResponse closes it
			if err != nil {
				return err
			}
			return body.ReadResponse(response, 4096, nil)
		})
		b.ReportMetric((b.Elapsed() - began).Seconds(), "s-to-enter")
		each(func(i int) error { return guests[i].DeleteAccount(ctx, "") })
		check(b, s.member.Sync(ctx))
		check(b, s.Apply(func(tx *world.Tx) error {
			for _, e := range tx.All() {
				if e.Account() != "" {
					return fmt.Errorf("%s is left", e.Name())
				}
			}
			return nil
		}))
	}
}
