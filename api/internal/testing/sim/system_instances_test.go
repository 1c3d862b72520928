package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// The realm's entity lists the saved instances. A hook changes both or neither.
var deeds = world.NewComponent[[]string]("deeds", world.Server)

// instancesSeen counts what the seeds have put to the test.
type instancesSeen struct{ reloaded, deleted, audited int }

func (n *instancesSeen) add(more instancesSeen) {
	*n = instancesSeen{n.reloaded + more.reloaded, n.deleted + more.deleted, n.audited + more.audited}
}

func (n *instancesSeen) check(t *testing.T) {
	t.Logf("saved instances, and players in instances: %+v", *n)
	if *seeds >= 20 && min(n.reloaded, n.deleted, n.audited) == 0 {
		t.Error("instances were not put to the test")
	}
}

// lodge sends an entity into an instance with a key, or deletes one.
func (s *system) lodge(tx *world.Tx, e *world.Entity) {
	spec := pick(s, []world.Instance{
		{Map: "cave", Key: "house", Saved: true, Exit: at(0, 0)},
		{Map: "cave", Key: "manor", Saved: true, Maps: []string{"field", "east"}, Linger: time.Second},
		{Map: "cave", Key: "plot", Saved: true, Width: 70, Height: 10},
		{Map: "field", Key: "raid", Maps: []string{"cave"}, Linger: 3 * time.Second},
		{Map: "field", Key: "maze", Width: 20, Height: 40},
	})
	held, _ := deeds.Get(tx.Realm())
	name, exists := tx.FindInstance(spec.Map, spec.Key)
	if exists && s.Random.IntN(6) == 0 {
		s.note("instance", name, "is deleted")
		s.instancesSeen.deleted++
		tx.DeleteInstance(name)
		deeds.Set(tx.Realm(), slices.DeleteFunc(held, func(deed string) bool { return deed == name }))
		return
	}
	name, err := tx.Instance(spec)
	if err != nil {
		return // one of its maps is withdrawn
	}
	s.note("entity", e.ID(), "goes to", name)
	if spec.Saved && !exists {
		deeds.Set(tx.Realm(), append(held, name))
	}
	if e.Kind() != coinKind { // which would end with the instance
		s.must(e.Teleport(world.Place{Map: name, Point: move.Point{X: 6, Y: 5}}))
	}
}

// auditInstances fails unless the saved instances are those of the deeds, and no entity
// is in one that is gone. It returns how many are saved.
func (s *system) auditInstances() (count int) {
	s.do(func(tx *world.Tx) {
		saved := slices.DeleteFunc(tx.Instances(""), func(name string) bool { info, _ := tx.InstanceAt(name); return !info.Saved })
		if held, _ := deeds.Get(tx.Realm()); !slices.Equal(saved, held) {
			s.Fatalf("the saved instances are %q, want %q", saved, held)
		}
		for _, e := range tx.All() {
			info, exists := tx.InstanceAt(e.Place().Map)
			if !exists && strings.HasPrefix(e.Place().Map, "_") {
				s.Fatalf("entity %d is at %v, which is gone", e.ID(), e.Place())
			}
			if e.Online() && info.Key != "" {
				s.instancesSeen.audited++
			}
		}
		count = len(saved)
	})
	return count
}

// mapOf returns the builders' part of where a character is, and checks that its client
// knows the instance.
func (r *rig) mapOf(tx *world.Tx, c *Client, me *world.Entity) (*world.MapData, error) {
	name, instance := me.Place().Map, ""
	info, _ := tx.InstanceAt(name)
	for template, copied := range info.Names {
		if copied == me.Place().Map {
			name, instance = template, copied
		}
	}
	if r.Maps[name] == nil || c.Instance.Name != instance {
		return nil, fmt.Errorf("it takes itself for being in %+v of %q, and is at %v", c.Instance, c.Map, me.Place())
	}
	m := *r.Maps[name]
	if c.Instance.Generated() {
		m.Bounds, m.Zones = c.Instance.Bounds(m.Bounds), nil
	}
	if played, _ := tx.Map(me.Place().Map); played.Bounds != m.Bounds {
		return nil, fmt.Errorf("it has the bounds %v at %v, want %v", m.Bounds, me.Place(), played.Bounds)
	}
	return &m, nil
}
