package api

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/world"
)

const startInCave = "start: cave\nshards: {deep: [cave], homes: [house]}\n"

func (g *folderGame) admin(status int, route, content string) string {
	g.t.Helper()
	return g.expect(status, route, apptest.AdminToken, content)
}

func TestEntityRoutesReachEveryShard(t *testing.T) {
	g := serveIsles(t, threeIsles)
	_, bo := g.populate()
	house := g.goHome(bo)
	made := g.send("POST /v1/admin/entities", `{"map":"cave","x":1,"y":1,"kind":"bat"}`, bearer(apptest.AdminToken))
	bat := "/v1/admin/entities/" + made.field(t, "id")
	for i, to := range []string{"yard", "cave", "house", house, "cave"} {
		g.admin(200, "PATCH "+bat, fmt.Sprintf(`{"map":%q,"components":{"purse":%d}}`, to, i))
		g.expectIn(bat, fmt.Sprintf(`"map":%q`, to), fmt.Sprintf(`"purse":%d`, i))
		g.expectIn("/v1/admin/entities?map="+url.QueryEscape(to), `"bat"`)
	}
	g.admin(400, "PATCH "+bat, `{"map":"nowhere"}`)
	g.admin(204, "DELETE "+bat, "")
	g.admin(404, "GET "+bat, "")
	g.admin(404, "DELETE "+bat, "")
	for _, absent := range []string{"/1000", "/2000", "/3000", "?map=nowhere", "?map=_2000/house"} {
		g.admin(404, "GET /v1/admin/entities"+absent, "")
	}
	g.admin(201, "POST /v1/admin/entities", fmt.Sprintf(`{"map":%q,"kind":"cat"}`, house))
	g.expectIn("/v1/admin/entities?map="+url.QueryEscape(house), `"cat"`, `"Hal"`, `"saved":true`, `"map":"house"`)
}

func TestEditRoutesReachEveryShard(t *testing.T) {
	g := serveIsles(t, threeIsles)
	_, bo := g.populate()
	for _, name := range []string{"cave", g.goHome(bo)} {
		path := "/v1/admin/maps/" + url.PathEscape(name)
		g.admin(200, "PATCH "+path+"/cells", `{"cells":[{"x":0,"y":0,"solid":true}]}`)
		g.restart()
		g.expectIn(path+"/edits", `"edited":[0,3]`)
		if got := g.admin(200, "DELETE "+path+"/edits?x=0&y=0&width=2&height=2", ""); !strings.Contains(got, `"cleared":1`) {
			t.Errorf("clearing %s: %s", name, got)
		}
		g.expectIn(path+"/edits", `"edited":[3]`)
	}
}

func TestPlayerRoutesReachEveryShard(t *testing.T) {
	g := serveIsles(t, startInCave)
	g.play()
	for name, end := range map[string]func(*client.Client, world.ID){
		"Kicked": func(_ *client.Client, id world.ID) {
			g.admin(204, fmt.Sprintf("POST /v1/admin/players/%d/kick", id), `{"if_online":true}`)
		},
		"Banned": func(_ *client.Client, id world.ID) {
			g.admin(204, fmt.Sprintf("POST /v1/admin/players/%d/ban", id), "")
		},
		"Deleted": func(login *client.Client, id world.ID) { check(t, login.DeleteCharacter(t.Context(), id)) },
		"Erased":  func(login *client.Client, _ world.ID) { check(t, login.DeleteAccount(t.Context(), "")) },
	} {
		login := client.New(g.URL())
		check(t, login.Guest(t.Context()))
		conn := play(t, login, name)
		g.move(conn.ID(), "house")
		apptest.Eventually(t, "it has followed", func() bool { return conn.View().Map == "house" })
		g.expectIn("/v1/admin/players", name)
		g.await("/v1/admin/characters?online=true&name="+name, `"map":"house"`)
		end(login, conn.ID())
		apptest.Eventually(t, name+" is sent away", func() bool { return conn.Err() != nil })
		apptest.Eventually(t, name+" is offline", func() bool { return !strings.Contains(g.get("/v1/admin/players"), name) })
	}
	g.expectIn("/v1/admin/players", "Ada")
	g.await("/v1/admin/characters?online=false", `"total":2`)
	g.expectIn("/v1/admin/characters?online=false", "Kicked", "Banned")
}

func TestCharactersAreMadeOnceWhenTheStartIsInAnotherShard(t *testing.T) {
	g := serveIsles(t, startInCave)
	pass := g.newPass()
	create := func() answer { return g.send("POST /v1/characters", `{"name":"Ada"}`, bearer(pass), testKey) }
	spawn := func() answer {
		return g.send("POST /v1/admin/entities", `{"map":"house","kind":"cat"}`, bearer(apptest.AdminToken), testKey)
	}
	ada, cat := create().field(t, "id"), spawn().field(t, "id")
	for range 2 {
		if got, want := create().field(t, "id")+" "+spawn().field(t, "id"), ada+" "+cat; got != want {
			t.Errorf("repeats made %s, want %s", got, want)
		}
		if got := g.expect(200, "GET /v1/characters", pass, ""); strings.Count(got, `"map":"cave"`) != 1 {
			t.Errorf("her account has %s", got)
		}
		g.expect(409, "POST /v1/characters", g.newPass(), `{"name":"ADA"}`)
		g.restart()
	}
	g.expect(204, "DELETE /v1/characters/"+ada, pass, "")
	g.expect(201, "POST /v1/characters", pass, `{"name":"Ada"}`)
}

func TestANameIsTakenWhileItsCharacterCrosses(t *testing.T) {
	g := serveIsles(t, startInCave)
	create := func() (id world.ID, err error) {
		err = g.Apply(func(tx *world.Tx) error {
			e, err := tx.CreateCharacter("hers", "Ada")
			if err == nil {
				id = e.ID()
			}
			return err
		})
		return id, err
	}
	ada, err := create()
	check(t, err)
	crossed := make(chan struct{})
	var rival sync.WaitGroup
	defer rival.Wait()
	defer close(crossed)
	rival.Go(func() {
		for {
			if _, err := create(); !errors.Is(err, world.ErrNameTaken) {
				t.Errorf("a second Ada: %v", err)
				return
			}
			select {
			case <-crossed:
				return
			default:
			}
		}
	})
	for range 3 {
		for _, to := range []string{"yard", "house", "cave"} {
			g.move(ada, to)
		}
	}
}

func TestDeletingAnAccountErasesItsCharactersInEveryShard(t *testing.T) {
	g := serveIsles(t, threeIsles)
	before := g.inventory()
	login := client.New(g.URL())
	check(t, login.Guest(t.Context()))
	for _, to := range []string{"yard", "house", "cave"} {
		character, err := login.CreateCharacter(t.Context(), "Of the "+to)
		check(t, err)
		g.in(g.At(character.ID), func(tx *world.Tx) error {
			sword, _ := tx.Spawn(world.Spawn{Kind: "sword"})
			sword.SetOwner(tx.Entity(character.ID))
			return tx.Entity(character.ID).Teleport(spot(to))
		})
	}
	check(t, login.DeleteAccount(t.Context(), ""))
	g.await("/v1/admin/characters", `"total":0`)
	g.restart()
	g.expectInventory("after the deletion", before)
}
