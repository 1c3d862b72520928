package live

import (
	"log/slog"
	"testing"

	"github.com/everacre/everacre/api/internal/wire"
)

func TestEnteringOverAndOverKeepsFewSessions(t *testing.T) {
	h := NewHubs(Options{Hubs: 1, Log: slog.New(slog.DiscardHandler)}).List[0]
	for range 2 * MaxPerNetwork {
		if _, err := h.Admit(0, 1, 0, "192.0.2.1"); err != nil {
			t.Fatal(err)
		}
	}
	if h.Flush(1000, nil); len(h.sessions) != maxEntries || len(h.all) != maxEntries || len(h.tickets) != maxEntries {
		t.Errorf("it keeps %d sessions", len(h.sessions))
	}
	h.Flush(entryLife, nil)
	if h.Flush(entryLife+wire.Timeout, nil); len(h.sessions)+len(h.all)+len(h.tickets)+len(h.entries)+len(h.Stats.networks.sessions) > 0 {
		t.Errorf("after they expired, it keeps %+v", h)
	}
}
