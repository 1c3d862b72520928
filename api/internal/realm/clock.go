package realm

import "time"

// clock is the server's. It starts at the time of day, and then ignores changes to that.
type clock struct{ start time.Time }

// now returns the time in milliseconds.
func (c clock) now() int64 { return c.start.UnixMilli() + time.Since(c.start).Milliseconds() }

// until returns how long it is to a time in milliseconds.
func (c clock) until(millis int64) time.Duration {
	return time.Duration(millis-c.start.UnixMilli())*time.Millisecond - time.Since(c.start)
}
