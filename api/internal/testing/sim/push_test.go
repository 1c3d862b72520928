package sim

import (
	"fmt"
	"testing"
	"time"

	"github.com/everacre/everacre/api/internal/bots"
	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
	"github.com/everacre/everacre/world/move"
)

// carried names the built-in component, for the audit.
var carried = world.NewComponent[string]("everacre.carried", world.Everyone)

// longestStride runs for a while, and returns the most tiles a second by which each
// client drew an entity moving between two frames.
func (r *rig) longestStride(id world.ID, millis int64) map[*Client]float64 {
	last, longest := map[*Client]move.Point{}, map[*Client]float64{}
	for _, c := range r.clients {
		last[c], _ = c.drawn(id)
	}
	r.frames(millis, func() {
		for _, c := range r.clients {
			at, _ := c.drawn(id)
			last[c], longest[c] = at, max(longest[c], at.Distance(last[c])*1000/frameMillis)
		}
	})
	return longest
}

func TestAKnockBackIsDrawnAtItsSpeed(t *testing.T) {
	slow := bots.Network{RoundTrip: 200 * time.Millisecond, Jitter: 20 * time.Millisecond}
	for _, network := range []bots.Network{clean, slow, bad} {
		for _, walk := range []float64{0, 5, -5} {
			t.Run(fmt.Sprint(network, walk), func(t *testing.T) {
				eachSeed(t, network, func(t *testing.T, r *rig) {
					victim, watcher := r.join(at(50, 50)), r.join(at(50, 52))
					victim.steer(walk, 0)
					r.Run(1000)
					r.edit(victim.ID, func(e *world.Entity) { e.Push(move.Point{X: 12, Y: 9}, 400*time.Millisecond) })
					longest := r.longestStride(victim.ID, 2000)
					// A clock is read to the millisecond, which is a tenth of these frames.
					const most = 15 * 1.11
					if longest[victim] > most || longest[watcher] > most && network.Loss == 0 {
						t.Errorf("the victim saw %v tiles a second, and the watcher %v", longest[victim], longest[watcher])
					}
					if r.blameless(); r.position(victim.ID).Y != 50+8*115.0/256 {
						t.Errorf("it stands at %v", r.position(victim.ID))
					}
				})
			})
		}
	}
}

func TestPushesAndRidesLeaveAllAgreed(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		ids := []world.ID{r.spawn(at(50, 50)), r.spawn(at(50, 50))}
		for range 3 {
			c := r.join(at(50, 50))
			c.circle()
			ids = append(ids, c.ID)
		}
		for range 150 {
			r.do(func(tx *world.Tx) {
				e, other := tx.Entity(ids[r.Random.IntN(len(ids))]), tx.Entity(ids[r.Random.IntN(len(ids))])
				way := move.Point{X: 20*r.Random.Float64() - 10, Y: 20*r.Random.Float64() - 10}
				switch r.Random.IntN(5) {
				case 0:
					_ = e.Carry(other, way.Scale(0.1)) // which may be its carrier
				case 1:
					r.must(e.Teleport(at(50+way.X, 50+way.Y)))
				case 2:
					e.Drop(other)
				default:
					e.Push(way, time.Duration(r.Random.IntN(600))*time.Millisecond)
				}
			})
			r.Run(r.Random.Int64N(200))
		}
		for _, c := range r.clients {
			c.stop()
		}
		r.settle(3000)
		for _, c := range r.clients {
			if c.Sessions != 1 {
				t.Errorf("the client of %d had %d sessions", c.ID, c.Sessions)
			}
		}
	})
}

func TestWhatIsCarriedIsDrawnWithItsCarrier(t *testing.T) {
	eachSeed(t, bad, func(t *testing.T, r *rig) {
		boat, horse := r.spawn(at(50, 50)), r.spawn(at(50, 50))
		passenger, rider := r.join(at(50, 50)), r.join(at(50, 50))
		offset := move.Point{X: 0.25, Y: -0.5}
		r.do(func(tx *world.Tx) {
			r.must(tx.Entity(boat).Carry(tx.Entity(passenger.ID), offset))
			r.must(tx.Entity(rider.ID).Carry(tx.Entity(horse), offset))
			tx.Entity(boat).Steer(move.Point{X: 3})
		})
		r.Run(1000)
		passenger.circle()
		rider.circle()
		r.frames(3000, func() {
			for _, c := range r.clients {
				for _, pair := range [][2]world.ID{{boat, passenger.ID}, {rider.ID, horse}} {
					carrier, _ := c.drawn(pair[0])
					if carried, _ := c.drawn(pair[1]); carried.Distance(carrier.Add(offset)) > 1e-9 {
						t.Fatalf("%d draws %d at %v, and its carrier at %v", c.ID, pair[1], carried, carrier)
					}
				}
			}
			// A client that knows nothing of carrying has only these.
			if body, _ := passenger.Body(); body.Position.Point().Distance(r.position(passenger.ID)) > 4 {
				t.Fatalf("the passenger's own body is at %v, and not near %v", body.Position.Point(), r.position(passenger.ID))
			}
			if passenger.Entities[uint64(horse)].Track.Last().Velocity != passenger.Entities[uint64(rider.ID)].Track.Last().Velocity {
				t.Fatal("the horse's legs are not its rider's")
			}
		})
		r.edit(boat, func(e *world.Entity) { e.Steer(move.Point{}) })
		r.blameless()
	})
}

func TestPushVectors(t *testing.T) {
	v := &vectors{t: t}
	for _, p := range []move.Push{{Tick: 35_000_000_000, Ticks: 8, Velocity: move.Vec{X: 154, Y: -115}}, {Tick: 1, Ticks: move.MaxPush, Velocity: move.Vec{Z: move.MaxSpeed}}} {
		fields := object{"tick": p.Tick, "ticks": p.Ticks, "velocity": [3]int32{p.Velocity.X, p.Velocity.Y, p.Velocity.Z}}
		read, err := wire.ReadPush(v.op("push", wire.AppendPush(nil, p), fields))
		v.same(read, p, err)
	}
	checkVectors(t, "push.json", v.cases)
}
