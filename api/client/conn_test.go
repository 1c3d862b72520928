package client

import (
	"testing"

	"github.com/everacre/everacre/world"
)

func TestUnreadEventsAreBounded(t *testing.T) {
	var q eventQueue
	for i := range maxEvents + 3 {
		q.add(Event{Entity: world.ID(i)})
	}
	if len(q.waiting) != maxEvents || q.dropped != 3 || q.waiting[0].Entity != 3 {
		t.Errorf("%d events wait from %d on, and %d were dropped", len(q.waiting), q.waiting[0].Entity, q.dropped)
	}
}
