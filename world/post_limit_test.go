package world

import (
	"strings"
	"testing"
)

func TestPostsThatWaitAreBounded(t *testing.T) {
	game, letter := &Game{}, NewPost[int]("letter")
	letter.Handle(game, func(*Tx, *Entity, ID, int) error { return nil })
	w := New(game, Options{})
	send := func(tx *Tx) error { letter.Send(tx.Realm(), tx.Realm().ID(), 0); return nil }
	w.agenda.postsWaiting = maxPosts - 1
	for tick := range int64(2) { // a delivery makes room
		if err := w.Run(send); err != nil {
			t.Fatal(err)
		}
		if err := w.Run(send); err == nil || !strings.Contains(err.Error(), "1000000 posts are waiting") {
			t.Errorf("got %v", err)
		}
		w.Tick(tick+1, nil)
	}
}
