package world_test

import (
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/everacre/everacre/patch"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// doze saves, and lets all that is unused come to rest and be collected.
func (r *rig) doze() {
	r.ticks(1)
	r.save()
	r.ticks(700)
	runtime.GC()
	r.told = nil
}

func TestAHookCannotTellThatAnEntityHasRested(t *testing.T) {
	r := newRig(t, newGame(), flat("town", patch.Entity{ID: "1", Type: "chest", Name: "_vault", X: 200, Y: 200}))
	r.do(func(tx *world.Tx) {
		ada, _ := tx.CreateCharacter("ada's", "Ada")
		ada.SetViewDistance(128)
		for i := range 20 {
			item, _ := tx.Spawn(world.Spawn{Kind: "coin", Name: fmt.Sprint(i), At: at([]string{"", "town"}[i%2], float64(i*10), 200)})
			item.SetPose(move.Pose{Animation: uint8(i)})
			purse.Set(item, i)
			if i%4 == 0 {
				item.SetOwner(ada)
			}
		}
	})
	before := r.dump()
	r.doze()
	want(t, "entities that are unpacked", r.Unpacked(), 0)
	wantLines(t, r.dump(), before...)
	wantLines(t, r.save())

	r.doze()
	r.do(func(tx *world.Tx) { wantLines(t, []string{fmt.Sprint(ids(tx.Near(at("town", 10, 200), 1)))}, "[4]") })
	want(t, "unpacked with the zone of that coin", r.Unpacked(), 2)

	r.doze()
	r.check(r.Join(2))
	r.ticks(1)
	r.do(func(tx *world.Tx) { r.check(tx.Entity(2).Teleport(at("town", 200, 200))) })
	var ada *world.Entity
	r.do(func(tx *world.Tx) { ada = tx.Character("ada") })
	wantLines(t, r.inView(ada), "Ada", "7", "9", "11", "13", "15", "17", "19")
}

func TestAPointerThatAGameKeepsStaysTheEntity(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	kept := r.spawn("chest", at("town", 200, 200))
	r.doze()
	want(t, "entities that are unpacked", r.Unpacked(), 0)
	r.do(func(tx *world.Tx) { want(t, "the same value", tx.Entity(kept.ID()), kept) })

	r.doze()
	_ = r.Run(func(*world.Tx) error { kept.Remove(); return errors.New("undone") })
	r.doze()
	r.do(func(*world.Tx) { purse.Set(kept, 7) })
	r.restart(flat("town"))
	r.do(func(tx *world.Tx) {
		coins, _ := purse.Get(tx.OnMap("town")[0])
		want(t, "coins", coins, 7)
	})
}

func TestWhatIsInUseDoesNotRest(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	ada := r.join("Ada")
	r.spawn("near", at("town", 12, 12))
	r.do(func(tx *world.Tx) {
		item, _ := tx.Spawn(world.Spawn{Kind: "in her bag"})
		item.SetOwner(ada)
	})
	r.doze()
	want(t, "unpacked while she plays", r.Unpacked(), 3)

	r.Leave(ada.ID())
	r.ticks(700)
	want(t, "unpacked before her last place is saved", r.Unpacked() < 3, true)
	r.doze()
	want(t, "unpacked after she has left", r.Unpacked(), 0)
}

func TestALoadedWorldUnpacksNothing(t *testing.T) {
	r := newRig(t, newGame(), flat("town"))
	r.character("Ada")
	r.spawn("coin", at("town", 12, 12))
	r.restart(flat("town"))
	r.ticks(1)
	r.do(func(tx *world.Tx) {
		want(t, "characters found", fmt.Sprint(tx.SearchNames("D"), tx.SearchNames("x")), "[1] []")
	})
	want(t, "entities that are unpacked", r.Unpacked(), 0)
}
