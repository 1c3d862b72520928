package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/everacre/everacre/api/gametest"
	"github.com/everacre/everacre/world"
)

type Score struct {
	Kills int `json:"kills"`
}

type Board struct {
	Top  []world.Ranked `json:"top"`
	Rank int            `json:"rank"`
}

var (
	score       = world.NewComponent[Score]("score", world.Owner)
	deadliest   = world.NewRanking(score, "kills")
	leaderboard = world.NewMessage[Board]("leaderboard")
)

func addLeaderboard(game *world.Game) {
	game.Declare(score)
	game.Index(deadliest)
	leaderboard.Handle(game, func(tx *world.Tx, from *world.Entity, _ Board) error {
		leaderboard.Send(from, Board{Top: deadliest.Top(tx, 10), Rank: deadliest.Rank(from)})
		return nil
	})
}

func TestTheGuidesLeaderboard(t *testing.T) {
	game := &world.Game{}
	addLeaderboard(game)
	realm := gametest.New(t, game, gametest.Options{Dir: "testdata/my-world"})
	for kills := range 12 {
		player := realm.Join(fmt.Sprint("Player ", kills))
		_ = realm.Do(func(tx *world.Tx) error { score.Set(tx.Entity(player.ID()), Score{kills}); return nil })
	}
	realm.Restart(0)
	last := realm.Join("Player 0")
	if err := last.Send("leaderboard", nil); err != nil {
		t.Fatal(err)
	}
	board := gametest.Read(last, leaderboard)[0]
	if board.Rank != 12 || len(board.Top) != 10 || board.Top[0] != (world.Ranked{Rank: 1, ID: 12, Name: "Player 11", Score: 11}) {
		t.Errorf("got %+v", board)
	}
}

func TestHealingLasts(t *testing.T) {
	realm := gametest.New(t, healingGame(), gametest.Options{Dir: "testdata/my-world"})
	ada := realm.Join("Ada")
	if refusal := ada.Send("heal", 3); refusal != nil {
		t.Fatal(refusal)
	}
	realm.Restart(24 * time.Hour)
	realm.Join("Ada")
	seen := realm.Join("Bo").Find("Ada")
	if h, _ := gametest.Get(*seen, health); h.Points != 3 {
		t.Errorf("Bo sees %+v", h)
	}
}

func healingGame() *world.Game {
	game := &world.Game{}
	game.Declare(health)
	heal.Handle(game, func(_ *world.Tx, from *world.Entity, points int) error {
		health.Set(from, Health{points})
		return nil
	})
	return game
}
