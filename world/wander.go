package world

import "time"

// Wander returns the behaviour of an NPC that strolls at a speed, with pauses,
// within a radius in tiles of its map object, or else of wherever it is.
func Wander(radius, speed float64) Behavior {
	return Behavior{
		ThinkEvery: time.Second,
		Think: func(tx *Tx, self *Entity) error {
			if self.Walking() || tx.Rand().IntN(3) > 0 {
				return nil
			}
			to := self.Position()
			if home, ok := self.Home(); ok && home.Map == self.Place().Map {
				to = home.Point
			}
			to.X += (2*tx.Rand().Float64() - 1) * radius
			to.Y += (2*tx.Rand().Float64() - 1) * radius
			self.SetSpeed(speed)
			self.WalkTo(to)
			return nil
		},
	}
}
