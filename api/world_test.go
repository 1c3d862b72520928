package api

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

func saveTown(t *testing.T, dir, objects string) {
	town := apptest.NewMap(8, "Ground")
	town.Extra = objects
	town.Save(t, dir, "town")
}

// entities describes all of a realm's entities.
func (s running) entities() (lines []string) {
	check(s.t, s.Apply(func(tx *world.Tx) error {
		for _, e := range tx.All() {
			lines = append(lines, fmt.Sprintf("%d %s %s", e.ID(), e.Name(), e.Components()))
		}
		return nil
	}))
	return lines
}

func (s running) play() *client.Conn {
	conn, err := client.New(s.URL()).Play(s.t.Context(), "Ada", client.Options{})
	check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	return conn
}

func TestARollbackBringsBackADeletedNPC(t *testing.T) {
	config := testConfig(t)
	saveTown(t, config.Dir, `<objectgroup><object id="1" type="npc" name="Smith" x="16" y="16"/></objectgroup>`)
	s := runServer(t, New, config)
	check(t, s.Apply(func(tx *world.Tx) error { return tx.All()[0].SetComponent("stock", []byte("7")) }))
	before := s.entities()
	saveTown(t, config.Dir, "")
	apptest.Eventually(t, "the NPC to go", func() bool { return len(s.entities()) == 0 })
	s.stop()
	s = runServer(t, New, config)
	s.expect(200, "POST /v1/admin/maps/town/rollback", apptest.AdminToken, `{"revision":1}`)
	if after := s.entities(); !slices.Equal(after, before) {
		t.Errorf("got %q, want %q", after, before)
	}
}

func TestClientsGetNoLiveObjectOfTheServers(t *testing.T) {
	config := testConfig(t)
	saveTown(t, config.Dir, `<objectgroup><object id="1" type="npc" name="_Spy"/><object id="2" type="npc" name="Smith"/></objectgroup>
		<objectgroup name="_Traps"><object id="3" type="npc" name="Pit"/></objectgroup>`)
	s := runServer(t, New, config)
	conn := s.play()
	var seen []string
	for _, e := range conn.Entities() {
		if e.Kind == "npc" {
			seen = append(seen, e.Name)
		}
	}
	if !slices.Equal(seen, []string{"Smith"}) || len(s.entities()) != 4 {
		t.Errorf("the client has %q of %q", seen, s.entities())
	}
}

func TestAClientThatPushesAtADoorGoesThrough(t *testing.T) {
	config := testConfig(t)
	config.Dir = apptest.Copy(t, filepath.Join(apptest.Root(), "content", "testdata", "cases", "door-in-wall"))
	s := runServer(t, New, config)
	conn := s.play()
	conn.Steer(world.Point{X: 10})
	apptest.Eventually(t, "the player to arrive", func() (arrived bool) {
		check(t, s.Apply(func(tx *world.Tx) error { arrived = tx.Character("Ada").Place().Map == "b"; return nil }))
		return arrived
	})
}

func TestAClientThatLogsInLaterHearsWhyItMoved(t *testing.T) {
	config := testConfig(t)
	saveTown(t, config.Dir, "")
	apptest.NewMap(8, "Ground").Save(t, config.Dir, "well")
	s := runServer(t, New, config)
	login := client.New(s.URL())
	conn, err := login.Play(t.Context(), "Ada", client.Options{})
	check(t, err)
	check(t, s.Apply(func(tx *world.Tx) error { return tx.Character("Ada").Teleport(world.Place{Map: "well"}) }))
	check(t, conn.Close())
	s.stop()

	check(t, os.Remove(filepath.Join(config.Dir, "well.tmx")))
	s = runServer(t, New, config)
	token := login.Token()
	login = client.New(s.URL())
	login.SetToken(token)
	conn, err = login.Play(t.Context(), "Ada", client.Options{})
	check(t, err)
	defer conn.Close()
	var heard string
	apptest.Eventually(t, "the message", func() bool {
		for _, event := range conn.Events() {
			if event.Kind == client.Received && event.Name == "everacre.moved" {
				heard += string(event.JSON)
			}
		}
		return heard != ""
	})
	if want := `{"reason":"withdrawn","from":"well"}`; heard != want {
		t.Errorf("heard %s, want %s", heard, want)
	}
}

func TestTheGamesTimeGoesOnFromTheLastSave(t *testing.T) {
	config, last := testConfig(t), time.Now().Add(time.Hour).Truncate(time.Second)
	saveTown(t, config.Dir, "")
	db, err := store.Open(config.DB)
	check(t, err)
	check(t, db.Save(world.Changes{Clock: last.UnixMilli()})) // the machine's clock has been set back since
	check(t, db.Close())
	for range 2 {
		s := runServer(t, New, config)
		now := func() (now time.Time) {
			check(t, s.Do(context.Background(), func(tx *world.Tx) error { now = tx.Now(); return nil }))
			return now
		}
		first := now()
		if first.Before(last) {
			t.Fatalf("the time went back by %v", last.Sub(first))
		}
		apptest.Eventually(t, "time to pass", func() bool { last = now(); return last.Sub(first) > 200*time.Millisecond })
		s.stop()
	}
}

func TestAGamesCharactersAreNamedByThePlayersRules(t *testing.T) {
	config := testConfig(t)
	saveTown(t, config.Dir, "")
	s := runServer(t, New, config)
	for _, name := range []string{" ", "\u200b", "a\u202eb"} {
		if s.Apply(func(tx *world.Tx) error { _, err := tx.CreateCharacter("account", name); return err }) == nil {
			t.Errorf("%q was taken as a name", name)
		}
	}
}
