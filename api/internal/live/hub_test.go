package live

import (
	"log/slog"
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

func TestEnteringOverAndOverKeepsFewSessions(t *testing.T) {
	h := NewHub(world.New(nil, world.Options{}), slog.New(slog.DiscardHandler))
	for range 2 * MaxPerNetwork {
		_, err := h.Admit(0, 1, 0, "192.0.2.1")
		check(t, err)
	}
	if h.Tick(1000); len(h.sessions) != maxEntries || len(h.all) != maxEntries || len(h.tickets) != maxEntries {
		t.Errorf("it keeps %d sessions", len(h.sessions))
	}
	h.Tick(entryLife)
	if h.Tick(entryLife + wire.Timeout); len(h.sessions)+len(h.all)+len(h.tickets)+len(h.entries)+len(h.networks) > 0 {
		t.Errorf("after they expired, it keeps %+v", h)
	}
}
