package cluster_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/everacre/everacre/api/client"
	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/api/internal/testing/clustertest"
	"github.com/everacre/everacre/world"
)

type purse struct {
	Coins, Sent, Got, Joins int
	Deeds                   []int
}

type deed struct {
	ID   int    `json:"id"`
	Kind string `json:"kind"`
	To   string `json:"to"`
	X    int    `json:"x"`
	Y    int    `json:"y"`
}

var (
	purseOf = world.NewComponent[purse]("purse", world.Owner)
	doDeed  = world.NewMessage[deed]("deed")
	done    = world.NewMessage[[]int]("done")
	echo    = world.NewMessage[int]("echo")

	marketMaps = []string{"town", "east", "west"}
)

func market(t testing.TB) string { return apptest.Copy(t, "testdata/market") }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func admin(t testing.TB, status int, url, route, content string) string {
	t.Helper()
	return apptest.Expect(t, status, url, route, apptest.AdminToken, content)
}

type trader struct {
	*client.Conn
	t     testing.TB
	login *client.Client
	name  string
}

func enter(t testing.TB, url, name, token string) *trader {
	t.Helper()
	p := &trader{t: t, login: client.New(url), name: name}
	p.login.SetToken(token)
	ctx, cancel := context.WithTimeout(t.Context(), apptest.Patience)
	defer cancel()
	var err error
	p.Conn, err = p.login.Play(ctx, name, client.Options{SkipAssets: true})
	check(t, err)
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func (p *trader) purse() purse {
	held, _ := client.Get(p.Me(), purseOf)
	return held
}

// ask sends a message, and waits for one of its kind or another.
func ask[Q, A any](ctx context.Context, p *trader, question world.Message[Q], value Q, answer world.Message[A], fits func(A) bool) (A, error) {
	var got A
	err := client.Send(p.Conn, question, value)
	for ok := false; err == nil && (!ok || !fits(got)); {
		var event client.Event
		event, err = p.Next(ctx)
		got, ok = client.Read(event, answer)
	}
	return got, err
}

// try returns the trader's last deeds once this one is saved.
func (p *trader) try(ctx context.Context, d deed) ([]int, error) {
	return ask(ctx, p, doDeed, d, done, func(saved []int) bool { return saved[len(saved)-1] == d.ID })
}

func (p *trader) do(d deed) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), apptest.Patience)
	defer cancel()
	_, err := p.try(ctx, d)
	check(p.t, err)
}

func (p *trader) goTo(mapName string) {
	p.t.Helper()
	p.do(deed{ID: -1 - rand.IntN(1<<30), Kind: "go", To: mapName})
	apptest.Eventually(p.t, p.name+" is in "+mapName, func() bool { return p.mapName() == mapName })
}

// digest has a hash for each bucket of a node's database.
func digest(t testing.TB, n *clustertest.Node) string {
	status, backup, err := n.Call("GET /v1/admin/backup", "")
	if err != nil || status != http.StatusOK {
		t.Fatal(status, err)
	}
	_, backup, _ = bytes.Cut(backup, []byte("\n"))
	path := filepath.Join(filepath.Dir(n.DB), "copy")
	check(t, os.WriteFile(path, backup[:len(backup)-sha256.Size], 0o600))
	db := must(bolt.Open(path, 0, &bolt.Options{ReadOnly: true}))
	defer db.Close()
	var text bytes.Buffer
	check(t, db.View(func(tx *bolt.Tx) error {
		return tx.ForEach(func(name []byte, b *bolt.Bucket) error {
			fmt.Fprintf(&text, "%s=%.4x ", name, hashOf(b))
			return nil
		})
	}))
	return text.String()
}

func hashOf(b *bolt.Bucket) []byte {
	sum := sha256.New()
	fmt.Fprint(sum, b.Sequence())
	_ = b.ForEach(func(key, value []byte) error {
		if inner := b.Bucket(key); inner != nil {
			value = hashOf(inner)
		}
		fmt.Fprintf(sum, "%x %x\n", key, value)
		return nil
	})
	return sum.Sum(nil)
}

// awaitSameData compares every key and value.
func awaitSameData(t testing.TB, nodes ...*clustertest.Node) {
	t.Helper()
	var first, other string
	defer func() {
		if first != other {
			t.Logf("the databases differ:\n%s\n%s", first, other)
		}
	}()
	for _, n := range nodes[1:] {
		apptest.Eventually(t, n.Name+" has the same data", func() bool {
			first, other = digest(t, nodes[0]), digest(t, n)
			return first == other
		})
	}
}

func (p *trader) mapName() string { return p.View().Map }
