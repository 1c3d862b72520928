package script

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/feed"
)

type files map[string]string

func (f files) read(name string) ([]byte, error) {
	if text, ok := f[name]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

// output keeps what a script printed, and its problems, as lines.
type output []string

func (o *output) Print(file string, line int, text string) {
	*o = append(*o, fmt.Sprintf("%s:%d> %s", file, line, text))
}

func (o *output) Fail(p content.Problem) {
	*o = append(*o, fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.What))
}

// rig plays a script with one player, Ada.
type rig struct {
	*world.World
	t    testing.TB
	out  output
	tick int64
	ada  world.ID
}

// load returns nil after a problem.
func (r *rig) load(engine Engine, folder files, tables ...*world.TableData) (game *world.Game) {
	bundle, problems := engine.BundleScript("main.ts", folder.read)
	if bundle != nil {
		game, problems = engine.Load(bundle, tables, &r.out)
	}
	for _, p := range problems {
		r.out.Fail(p)
	}
	return game
}

func play(t testing.TB, folder files, tables ...*world.TableData) *rig {
	return playOn(t, Engine{Limit: time.Minute}, folder, tables...)
}

func playOn(t testing.TB, engine Engine, folder files, tables ...*world.TableData) *rig {
	t.Helper()
	r := &rig{t: t, tick: 1000}
	game := r.load(engine, folder, tables...)
	if game == nil {
		t.Fatalf("the script did not load: %q", r.out)
	}
	r.World = world.New(game, world.Options{Tick: r.tick})
	yard := &world.MapData{Name: "yard", ZoneSize: 32, Bounds: patch.Rect{Width: 64, Height: 64}}
	yard.Rules.Start = patch.Point{X: 5.5, Y: 5.5}
	r.SetMap(yard)
	err := r.Run(func(tx *world.Tx) error {
		ada, err := tx.CreateCharacter("ada's", "Ada")
		if err == nil {
			r.ada = ada.ID()
		}
		return err
	})
	if err == nil {
		err = r.Join(r.ada)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.ticks(1)
	return r
}

func (r *rig) ticks(n int) {
	for range n {
		r.tick++
		r.Tick(r.tick, func(t *feed.Tick) {
			for _, notice := range t.Notices {
				for _, m := range notice.Messages {
					r.out = append(r.out, fmt.Sprintf("to Ada: %s %s", m.Name, m.JSON))
				}
			}
		})
	}
}

func (r *rig) send(name, json string) {
	r.Deliver(r.ada, feed.Message{Name: name, JSON: []byte(json)})
	r.ticks(1)
}

// state describes every entity.
func (r *rig) state() (text string) {
	_ = r.Run(func(tx *world.Tx) error {
		for _, e := range tx.All() {
			text += fmt.Sprintf("%s %v %s\n", e.Kind(), e.Place(), e.Components())
		}
		return nil
	})
	return text
}

// expect checks the lines since its last call. One that ends in "…" is a prefix.
func (r *rig) expect(wanted ...string) {
	r.t.Helper()
	matches := func(got, want string) bool {
		prefix, cut := strings.CutSuffix(want, "…")
		return got == want || cut && strings.HasPrefix(got, prefix)
	}
	if !slices.EqualFunc(r.out, wanted, matches) {
		r.t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(r.out, "\n  "), strings.Join(wanted, "\n  "))
	}
	r.out = nil
}

const imports = `import { chat, component, game, message, refusal, say, table, wander } from "everacre/server"; `
