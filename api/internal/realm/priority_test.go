package realm

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkGivesWayToATick(t *testing.T) {
	for _, c := range []struct{ tick, wait time.Duration }{
		{7 * time.Millisecond, 7 * time.Millisecond},
		{time.Hour, longestGiveWay},
	} {
		synctest.Test(t, func(t *testing.T) {
			var p priority
			waited := func() time.Duration {
				began := time.Now()
				p.giveWay()
				return time.Since(began)
			}
			p.take()
			time.AfterFunc(c.tick, p.release)
			if got := waited(); got != c.wait {
				t.Errorf("waited %v for a tick of %v, want %v", got, c.tick, c.wait)
			}
			time.Sleep(c.tick)
			if got := waited(); got != 0 {
				t.Errorf("waited %v between ticks", got)
			}
		})
	}
}
