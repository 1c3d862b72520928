package gametest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/everacre/everacre/api/gametest"
	"github.com/everacre/everacre/world"
)

const (
	oneShard  = "start: yard\n"
	twoShards = oneShard + "shards: {below: [cellar]}\n"
)

var (
	cellarFloor = world.Place{Map: "cellar", Point: world.Point{X: 1.5, Y: 1.5}}
	stairs      = world.Point{X: 3.5, Y: 2.5}
	descend     = world.NewMessage[int]("descend")
	gift        = world.NewPost[int]("gift")
)

func write(t *testing.T, options gametest.Options, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(options.Dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// withCellar is the yard, with stairs down to a cellar.
func withCellar(t *testing.T, settings string) (*gametest.Realm, gametest.Options) {
	options := folder(t, yard+"entities: [{type: warp, x: 3, y: 2, props: {dest_map: cellar, dest_x: 1, dest_y: 1}}]\n")
	write(t, options, "cellar.yaml", yard)
	write(t, options, "world.yaml", settings)
	game := newGame()
	game.OnJoin(func(_ *world.Tx, e *world.Entity) error { note.Send(e, "joined"); return nil })
	descend.Handle(game, func(_ *world.Tx, e *world.Entity, _ int) error {
		note.Send(e, "down")
		return e.Teleport(cellarFloor)
	})
	gift.Handle(game, func(_ *world.Tx, to *world.Entity, _ world.ID, amount int) error {
		held, _ := coins.Get(to)
		coins.Set(to, held+amount)
		return nil
	})
	return gametest.New(t, game, options), options
}

func shardOf(s *gametest.Shard) (name string) {
	_ = s.Do(func(tx *world.Tx) error { name = tx.Shard(); return nil })
	return name
}

func TestAGamePlaysAlikeInOneShardAndInTwo(t *testing.T) {
	for settings, cellarsShard := range map[string]string{oneShard: "main", twoShards: "below"} {
		realm, _ := withCellar(t, settings)
		ada, bo := realm.Join("Ada"), realm.Join("Bo")
		_ = realm.Do(func(tx *world.Tx) error {
			key, err := tx.Spawn(world.Spawn{Kind: "key"})
			key.SetOwner(tx.Character("Ada"))
			bell.Start(tx.Character("Ada"), time.Hour, 0)
			tx.Character("Ada").JoinGroup("all")
			return err
		})
		ada.Events()
		want(t, "the way down", ada.Send("descend", 0), "<nil>")
		want(t, "her place and bag", fmt.Sprint(ada.Me().At, ada.Owned()[0].Kind), fmt.Sprint(cellarFloor, "key"))
		want(t, "that she saw Bo go", slices.Contains(ada.Events(), gametest.Event{Kind: "left", Entity: bo.ID()}), "true")
		want(t, "the shards", []string{shardOf(realm.At(ada.ID())), shardOf(realm.On("cellar")), shardOf(realm.At(bo.ID()))},
			fmt.Sprintf("[%s %[1]s main]", cellarsShard))

		_ = realm.Do(func(tx *world.Tx) error {
			gift.SendToName(tx.Character("Bo"), "Ada", 5)
			note.SendToGroup(tx, "all", "hello")
			return nil
		})
		realm.Skip(day)
		want(t, "her coins", string(ada.Me().Components["coins"]), "5")
		want(t, "her messages", gametest.Read(ada, note), "[joined down hello 1 01:00]")

		bo.WalkTo(stairs)
		want(t, "whom Bo meets", bo.Find("Ada").At, fmt.Sprint(cellarFloor))
		realm.Crash(day)
		want(t, "her place after a crash", realm.Join("Ada").Me().At, fmt.Sprint(cellarFloor))
	}
}

func TestAPlayerSteersAndSendsThroughACrossing(t *testing.T) {
	realm, _ := withCellar(t, twoShards)
	ada := realm.Join("Ada")
	ada.WalkTo(world.Point{X: 1.5, Y: 2.5})
	ada.Steer(world.Point{X: 4})
	for range 20 {
		want(t, "a refusal", ada.Send("earn", -1), "no debts")
		want(t, "a message", ada.Send("earn", 1), "<nil>")
	}
	want(t, "her coins", string(ada.Me().Components["coins"]), "20")
	want(t, "that she walked on", ada.Me().At.Map == "cellar" && ada.Me().At.X > 2, "true")
}

func TestNewCharactersStartInAnotherShardAndShardsCanChange(t *testing.T) {
	realm, options := withCellar(t, "start: cellar\nshards: {below: [cellar]}")
	for i, settings := range []string{oneShard, twoShards, twoShards, oneShard + "shards: {a: [yard], b: [cellar]}", oneShard} {
		ada := realm.Join("Ada")
		want(t, "a message", ada.Send("earn", 1), "<nil>")
		want(t, "her place and coins", fmt.Sprintf("%s %s", ada.Me().At.Map, ada.Me().Components["coins"]), fmt.Sprint("cellar ", i+1))
		write(t, options, "world.yaml", settings)
		realm.Restart(0)
	}
}
