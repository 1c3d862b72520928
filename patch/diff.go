package patch

import "github.com/everacre/everacre/patch/internal/arith"

// Diff returns a patch that turns a into b. It is a snapshot of b when a is nil
// or empty, or when that is no larger. It fails only for an invalid zone.
func Diff(a, b *Zone) ([]byte, error) {
	old, err := a.flatten()
	if err != nil {
		return nil, err
	}
	next, err := b.flatten()
	if err != nil {
		return nil, err
	}
	return shortest(canFollow(old, next), func(c *codec, based bool) {
		if based {
			c.zone(old, next)
		} else {
			c.zone(flat{}, next)
		}
	})
}

// Apply returns the zone that a patch makes of a, which a snapshot ignores.
// Damage, or the wrong a, may give a wrong zone and no error: check its hash.
func Apply(a *Zone, patch []byte) (*Zone, error) {
	c := &codec{Coder: arith.NewReader(patch)}
	var old flat
	if c.Raw(1, 0) == 1 {
		var err error
		if old, err = a.flatten(); err != nil {
			return nil, err
		}
	}
	next := c.zone(old, flat{})
	if _, err := c.Finish(); err != nil {
		return nil, err
	}
	return next.zone()
}

// DiffLayout is Diff for layouts' canonical bytes.
func DiffLayout(a, b []byte) ([]byte, error) {
	return shortest(len(a) > 0, func(c *codec, based bool) {
		if based {
			c.text(a, b)
		} else {
			c.text(nil, b)
		}
	})
}

// ApplyLayout is Apply for layouts' canonical bytes.
func ApplyLayout(a, patch []byte) ([]byte, error) {
	c := &codec{Coder: arith.NewReader(patch)}
	if c.Raw(1, 0) == 0 {
		a = nil
	}
	b := c.text(a, nil)
	if _, err := c.Finish(); err != nil {
		return nil, err
	}
	return b, nil
}

// IsSnapshot reports whether a patch of a zone or a layout stands alone.
func IsSnapshot(patch []byte) bool {
	// The first decision is at even odds, so it is the first bit, inverted.
	return len(patch) > 0 && patch[0] >= 0x80
}

func canFollow(old, next flat) bool { return !old.empty() && old.size == next.size }

// shortest writes a snapshot and, if it can, a diff, and returns the shorter.
func shortest(canDiff bool, write func(c *codec, based bool)) ([]byte, error) {
	attempt := func(based bool) ([]byte, error) {
		c := newWriter()
		defer writers.Put(c)
		c.Raw(1, uint64(arith.Flag(based)))
		write(c, based)
		return c.Finish()
	}
	snapshot, err := attempt(false)
	if err != nil || !canDiff {
		return snapshot, err
	}
	if diff, err := attempt(true); err != nil || len(diff) < len(snapshot) {
		return diff, err
	}
	return snapshot, nil
}
