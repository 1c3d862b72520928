package api_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

type Health struct {
	Points int `json:"points"`
}

var health = world.NewComponent[Health]("health", world.Everyone)

var heal = world.NewMessage[int]("heal")

func Example() {
	game := &world.Game{}
	game.Declare(health)
	server, err := api.New(api.Config{Dir: "my-world", Game: game})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := server.Run(ctx); err != nil {
		log.Fatal(err)
	}
}

func Example_hooks() {
	game := &world.Game{}

	heal.Handle(game, func(tx *world.Tx, from *world.Entity, points int) error {
		if points < 1 || points > 10 {
			return world.Refusal("heal 1 to 10 points")
		}
		h, _ := health.Get(from)
		health.Set(from, Health{h.Points + points})
		heal.Broadcast(from, points)
		return nil
	})

	game.OnEnterArea(func(tx *world.Tx, player *world.Entity, area patch.Entity) error {
		if area.Type != "dungeon_gate" {
			return nil
		}
		instance, err := tx.OpenInstance("dungeon")
		if err != nil {
			return err
		}
		start, _ := tx.Start(instance)
		return player.Teleport(start)
	})
}

func ExampleServer_Do() {
	server, _ := api.New(api.Config{})

	server.HandleFunc("POST /revive/{name}", func(w http.ResponseWriter, r *http.Request) {
		if !server.IsAdmin(r) {
			http.Error(w, "admins only", http.StatusUnauthorized)
			return
		}
		err := server.Do(r.Context(), func(tx *world.Tx) error {
			character := tx.Character(r.PathValue("name")) // online or not
			if character == nil {
				return errors.New("no such character")
			}
			health.Set(character, Health{100})
			return nil
		})
		if err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		}
	})
}

func ExampleIdentity() {
	var config api.Config
	var checkTicket func(context.Context, string) (id, name string, err error)

	config.Login = func(ctx context.Context, credentials json.RawMessage) (api.Identity, error) {
		var ticket string
		if err := json.Unmarshal(credentials, &ticket); err != nil {
			return api.Identity{}, errors.New("send your ticket")
		}
		id, name, err := checkTicket(ctx, ticket) // your own
		return api.Identity{ID: id, Name: name}, err
	}
}

func ExampleMigration() {
	var config api.Config

	config.Migrations = []api.Migration{{Name: "hp becomes health", Edit: func(e *api.SavedEntity) error {
		if hp, ok := e.Components["hp"]; ok {
			e.Components["health"] = fmt.Appendf(nil, `{"points":%s}`, hp)
			delete(e.Components, "hp")
		}
		return nil
	}}}
}

func Example_client() {
	ctx := context.Background()

	conn, err := client.New("http://127.0.0.1:8080").Play(ctx, "", client.Options{}) // a guest, with a made-up name
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	conn.Steer(world.Point{X: 5})
	err = client.Send(conn, heal, 3)
	for err == nil {
		var event client.Event
		event, err = conn.Next(ctx)
		if points, ok := client.Read(event, heal); ok {
			fmt.Println(event.Entity, "healed", points)
		}
	}
}

func TestTheGameProgrammersGuideShowsTheseExamples(t *testing.T) {
	squeezed := func(file string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	files, err := filepath.Glob("example*_test.go")
	if err != nil {
		t.Fatal(err)
	}
	var examples string
	for _, file := range files {
		examples += squeezed(file)
	}
	blocks := regexp.MustCompile("```go (.*?)```").FindAllStringSubmatch(squeezed("../docs/games.md")+squeezed("../docs/instances.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the guide has no code")
	}
	for _, block := range blocks {
		if !strings.Contains(examples, block[1]) {
			t.Errorf("no example has this code from the guide: %s", block[1])
		}
	}
}
