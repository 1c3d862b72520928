package realm

import "github.com/everacre/everacre/world"

// Read calls f between two ticks, as Apply does, for what only the server may ask of
// the world.
func (r *Realm) Read(f func(*world.World) error) error {
	return r.Apply(func(*world.Tx) error { return f(r.shard.World) })
}
