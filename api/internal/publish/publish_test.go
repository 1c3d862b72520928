package publish

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/everacre/everacre/api/internal/testing/apptest"
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/store"
	"github.com/everacre/everacre/world"
)

// realm hands maps to a Publisher itself, in place of the watcher's clock.
type realm struct {
	*Publisher
	t         *testing.T
	options   Options
	log       bytes.Buffer
	set       []*world.MapData
	withdrawn []string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRealm(t *testing.T, history int, town *apptest.Map) *realm {
	db, err := store.Open(filepath.Join(t.TempDir(), "world.db"))
	check(t, err)
	t.Cleanup(func() { db.Close() })
	r := &realm{t: t}
	r.options = Options{
		Dir: t.TempDir(), Store: db, History: history, Log: slog.New(slog.NewTextHandler(&r.log, nil)),
		Set:      func(m *world.MapData) { r.set = append(r.set, m) },
		Withdraw: func(name string) { r.withdrawn = append(r.withdrawn, name) },
	}
	town.Save(t, r.options.Dir, "town")
	r.restart()
	return r
}

func (r *realm) restart() {
	r.set = nil
	p, err := Open(r.options)
	check(r.t, err)
	check(r.t, p.Close())
	r.Publisher = p
}

func (r *realm) save(m *apptest.Map) {
	m.Save(r.t, r.options.Dir, "town")
	read, err := content.ReadMap(r.options.Dir, "town")
	check(r.t, err)
	check(r.t, sink{r.Publisher}.Publish(read))
}

func TestMapIsServedThenSetThenAnnounced(t *testing.T) {
	town := apptest.NewMap(40, "Ground", "Collision")
	r := newRealm(t, 0, town)
	events, stop := r.Subscribe()
	defer stop()
	var got *world.MapData
	r.Publisher.options.Set = func(m *world.MapData) {
		if got = m; r.Map("town").Revision != m.Revision || len(events) > 0 {
			t.Error("the world heard before HTTP could serve it, or after the announcement")
		}
	}
	r.save(town.Set(1, 33, 1, 1))
	if zone := got.Zones[patch.Coord{X: 1}]; zone.Version != 2 || !zone.Solid[32+1] || got.Zones[patch.Coord{}].Version != 1 {
		t.Errorf("the world got %+v", got.Zones)
	}
	if event := <-events; event.Name != "revision" || string(event.Data) != `{"map":"town","revision":2}` {
		t.Errorf("got the event %s %s", event.Name, event.Data)
	}
}

func TestServersOwnChangeReachesOnlyTheWorld(t *testing.T) {
	town := apptest.NewMap(8, "Ground")
	r := newRealm(t, 0, town)
	events, stop := r.Subscribe()
	defer stop()
	before := r.Map("town").Hash
	town.Extra = `<objectgroup name="_secrets"><object id="1" name="treasure" x="16" y="16"/></objectgroup>`
	r.save(town)
	r.save(town)
	if len(r.set) != 2 || len(r.set[1].Rules.Objects) != 1 || r.set[1].Revision != 1 || r.Map("town").Hash != before || len(events) > 0 {
		t.Errorf("the world got %d maps, the last %+v, with %d events", len(r.set), r.set[len(r.set)-1], len(events))
	}
}

func TestBrokenFileAtStartServesTheLastGoodVersion(t *testing.T) {
	r := newRealm(t, 0, apptest.NewMap(8, "Ground", "Collision").Set(1, 2, 0, 1))
	apptest.WriteFile(t, filepath.Join(r.options.Dir, "town.tmx"), []byte("<map>\n<layer"))
	r.restart()
	if len(r.set) != 1 || !r.set[0].Zones[patch.Coord{}].Solid[2] || r.ContentErrors() == 0 || !strings.Contains(r.log.String(), "at=town.tmx:2") {
		t.Errorf("the world got %v, with %d errors and the log:\n%s", r.set, r.ContentErrors(), &r.log)
	}
}

func TestWithdrawnMapReturnsWithItsVersions(t *testing.T) {
	town := apptest.NewMap(8, "Ground")
	r := newRealm(t, 0, town)
	r.save(town.Set(0, 0, 0, 99))
	apptest.NewMap(9, "Ground").Save(t, r.options.Dir, "other")
	check(t, os.Remove(filepath.Join(r.options.Dir, "town.tmx")))
	check(t, sink{r.Publisher}.Withdraw("town"))
	if r.Map("town") != nil || len(r.withdrawn) != 1 {
		t.Errorf("still served; the world was told %v", r.withdrawn)
	}
	if r.restart(); len(r.set) != 1 || r.set[0].Name != "other" {
		t.Errorf("after a restart the world got %v", r.set)
	}
	if r.save(town); len(r.set) != 2 || r.Map("town").Stamp(patch.Coord{}).Version != 2 {
		t.Errorf("after its return the world got %v", r.set)
	}
}

func TestEachDiffIsComputedOnce(t *testing.T) {
	town := apptest.NewMap(40, "Ground")
	r := newRealm(t, 0, town)
	old := r.Map("town")
	r.save(town.Set(0, 0, 0, 99))
	m := r.Map("town")
	var clients sync.WaitGroup
	for i := range 2000 {
		clients.Go(func() {
			// No made-up version earns a computation of its own.
			for _, have := range []patch.Stamp{old.Stamp(patch.Coord{}), {Version: 1, Hash: patch.Hash{byte(i)}}} {
				if _, err := r.ZonePatch(m, patch.Coord{}, r.ZoneBase(m, patch.Coord{}, have)); err != nil {
					t.Error(err)
				}
			}
			if _, err := r.MapPatch(m, old.Hash); err != nil {
				t.Error(err)
			}
		})
	}
	if clients.Wait(); r.DiffsComputed() != 3 {
		t.Errorf("computed %d patches; want a diff, a snapshot and a map patch", r.DiffsComputed())
	}
}

func TestReaderThatASaveOvertakesStartsAgain(t *testing.T) {
	town := apptest.NewMap(8, "Ground")
	r := newRealm(t, 1, town)
	var served uint64
	check(t, r.With("town", func(m *Map) error {
		if served = m.Revision; served == 1 {
			r.save(town.Set(0, 0, 0, 99))
		}
		_, err := r.ZonePatch(m, patch.Coord{}, patch.Stamp{})
		return err
	}))
	if served != 2 {
		t.Errorf("served revision %d", served)
	}
}

func TestSlowSubscriberIsCutOff(t *testing.T) {
	var p Publisher
	events, stop := p.Subscribe()
	defer stop()
	for range eventBacklog + 5 {
		p.events.send("revision", revisionEvent{})
	}
	n := 0
	for range events {
		n++
	}
	if n != eventBacklog {
		t.Errorf("got %d events before the end", n)
	}
}
