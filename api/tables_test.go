package api

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
)

type item struct {
	ID    string `json:"id"`
	Price int    `json:"price"`
	Cost  int    `json:"_cost,omitempty"`
}

var itemTable = world.NewTable[item]("items")

func serveItems(t testing.TB, rows string) *folderGame {
	game := &world.Game{}
	itemTable.Share(game)
	return serveGame(t, game, files{"world.yaml": "tables: data\n", "data/items.csv": rows})
}

func (g *folderGame) item(key string) (row item) {
	check(g.t, g.Apply(func(tx *world.Tx) error { row, _ = itemTable.Get(tx, key); return nil }))
	return row
}

func TestGoHooksGetTypedRowsAndAMisfitKeepsTheLastGoodOnes(t *testing.T) {
	t.Parallel()
	g := serveItems(t, "id,price,_cost\n7,12,5\n")
	want := item{"7", 12, 5}
	g.save(files{"data/items.csv": "id,price,_cost\n7,13,5\n8,1.5,1\n"})
	g.awaitProblem(`"file":"data/items.csv","line":3,"what":"the column \"price\" needs int, and not 1.5"`)
	g.save(files{"data/items.csv": "id,prise,_cost\n7,13,5\n8,15,11\n"})
	g.awaitProblem(`has no column \"price\"`)
	g.save(files{"data/items.csv": "_id,id,price\n1,7,13\n2,8,15000\n"})
	g.awaitProblem("players would get the keys")
	if g.restart(); g.item("7") != want || g.item("8") != (item{}) {
		t.Errorf("got %v, want %v", g.item("7"), want)
	}
	err := g.Apply(func(tx *world.Tx) error { world.NewTable[item]("other").Keys(tx); return nil })
	if err == nil || !strings.Contains(err.Error(), `has not declared the table "other"`) {
		t.Error(err)
	}
}

func TestARollbackOfATableHoldsUntilItsFileChanges(t *testing.T) {
	t.Parallel()
	g := serveItems(t, "id,price\naxe,1\n")
	g.config.History = 3
	g.save(files{"data/items.csv": "id,price\naxe,2\n"})
	g.await("/v1/admin/tables", `"revision":2`)
	g.expect(404, "POST /v1/admin/tables/items/rollback", apptest.AdminToken, `{"revision":9}`)
	g.expect(200, "POST /v1/admin/tables/items/rollback", apptest.AdminToken, `{"revision":1}`)
	if g.restart(); g.item("axe").Price != 1 {
		t.Errorf("after a restart the axe is %v", g.item("axe"))
	}
	g.save(files{"data/items.csv": "id,price\naxe,3\n"})
	apptest.Eventually(t, "the file wins", func() bool { return g.item("axe").Price == 3 })
	g.expect(404, "GET /v1/admin/tables/items/revisions/1", apptest.AdminToken, "")
	g.expect(200, "GET /v1/admin/tables/items/revisions/2", apptest.AdminToken, "")
}

func priceList(changed, price, cost int) string {
	rows := []byte("id,name,price,_cost\n")
	for i := range 5000 {
		if i == changed {
			rows = fmt.Appendf(rows, "item%d,Item %[1]d,%d,%d\n", i, price, cost)
		} else {
			rows = fmt.Appendf(rows, "item%d,Item %[1]d,100,50\n", i)
		}
	}
	return string(rows)
}

func TestOnePriceInFiveThousandCostsAClientAtMost100Bytes(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	g := serveItems(t, priceList(4711, 100, 50))
	dir := t.TempDir()
	cache, err := client.OpenCache(dir)
	check(t, err)
	conn, err := client.New(g.URL()).Play(ctx, "Ada", client.Options{Cache: cache})
	check(t, err)
	defer conn.Close()
	first, err := conn.Table(ctx, "items")
	check(t, err)
	if _, err := conn.Table(ctx, "odds"); !errors.As(err, new(*client.Problem)) {
		t.Errorf("an unshared table gave %v", err)
	}
	awaitPrice := func(want int) *client.Table {
		t.Helper()
		for event := (client.Event{}); event.Kind != client.TableChanged; {
			event, err = conn.Next(ctx)
			check(t, err)
		}
		table, err := conn.Table(ctx, "items")
		check(t, err)
		if row, _ := client.Row[item](table, "item4711"); row != (item{"item4711", want, 0}) || len(table.Keys()) != 5000 {
			t.Fatalf("the row is %v, of %d", row, len(table.Keys()))
		}
		return table
	}

	g.save(files{"data/items.csv": priceList(4711, 100, 51)})
	g.await("/v1/admin/tables", `"revision":2`)
	computed := g.publisher.DiffsComputed()
	g.save(files{"data/items.csv": priceList(4711, 125, 51)})
	second := awaitPrice(125)
	if g.publisher.DiffsComputed() != computed {
		t.Error("the client had to ask")
	}
	fetched := g.expect(200, "GET /v1/tables/items?have="+first.Version(), "", "")
	if len(fetched) > 100 || !strings.HasSuffix(fetched, `"set":{"4711":{"price":125}}}`) {
		t.Errorf("a client that was away gets %d bytes: %s", len(fetched), fetched)
	}
	apptest.Eventually(t, "the cache has it", func() bool { return cache.Table("items").Version() == second.Version() })

	// On a busy machine, other datagrams can arrive between two looks.
	least := uint64(1000)
	for price := 900; price < 910 && least > 100; price++ {
		var before, looked uint64
		changed := func(e client.Event) bool { return e.Kind == client.TableChanged }
		g.save(files{"data/items.csv": priceList(4711, price, 51)})
		apptest.Eventually(t, "the client hears", func() bool {
			before, looked = looked, conn.Stats().BytesReceived
			return slices.ContainsFunc(conn.Events(), changed)
		})
		least = min(least, conn.Stats().BytesReceived-before)
	}
	t.Logf("%d bytes of datagrams, or %d of an HTTP body", least, len(fetched))
	if least > 100 {
		t.Error("that is too much")
	}

	// A large change is fetched, and so is one that a damaged cache cannot follow.
	check(t, os.WriteFile(dir+"/everacre-cache-v1/tables/"+patch.Sum([]byte("items")).String(), []byte("damaged for good"), 0o644))
	g.save(files{"data/items.csv": strings.ReplaceAll(priceList(4711, 126, 51), ",100,", ",101,")})
	awaitPrice(126)
}
