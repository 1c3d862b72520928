package api

import (
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

func TestSendRateReachesTheSessions(t *testing.T) {
	t.Parallel()
	var ticks atomic.Int64
	count := world.NewComponent[int64]("count", world.Everyone)
	config := testConfig(t)
	config.Game, config.SendRate = &world.Game{}, 2
	config.Game.Declare(count)
	config.Game.OnTick(func(tx *world.Tx) error {
		for _, player := range tx.Players() {
			count.Set(player, ticks.Add(1)) // news in every tick
		}
		return nil
	})
	s := runServer(t, New, config)
	ada := client.New(s.URL())
	check(t, ada.Guest(t.Context()))
	play(t, ada, "Ada")
	sent := func() int {
		metrics := s.expect(200, "GET /metrics", apptest.AdminToken, "")
		n, err := strconv.Atoi(regexp.MustCompile(`(?m)^everacre_sent_packets_total (\d+)`).FindStringSubmatch(metrics)[1])
		check(t, err)
		return n
	}
	began, before, first := time.Now(), sent(), ticks.Load()
	apptest.Eventually(t, "40 ticks", func() bool { return ticks.Load() >= first+40 })
	// Half the default rate leaves room for acknowledgements, and a slow machine only sends fewer.
	if got := sent() - before; got == 0 || float64(got) > 10*time.Since(began).Seconds() {
		t.Errorf("%d packets were sent in %v", got, time.Since(began))
	}
}
