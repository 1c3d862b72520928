package content

import (
	"bytes"
	"time"
)

// cutWait is how long a file that looks half-written must stay so to be believed.
const cutWait = time.Second

// cuts notices saves that may have stalled halfway, since half of a table or a
// script can make sense.
type cuts struct {
	last  map[string][]byte // by file
	until time.Time
}

func (c *cuts) note(file string, data []byte, now time.Time) {
	if c.last == nil {
		c.last = map[string][]byte{}
	}
	old := c.last[file]
	// A file that stalls again grows, and is still unfinished.
	stalledAgain := now.Before(c.until) && len(data) > len(old) && bytes.HasPrefix(data, old) && !bytes.HasSuffix(data, []byte("\n"))
	if stalledAgain || looksCut(old, data) {
		c.until = now.Add(cutWait)
	}
	c.last[file] = data
}

// looksCut reports whether a file has lost its end.
func looksCut(old, data []byte) bool {
	const page = 4096
	newline := []byte("\n")
	switch {
	case len(data) >= len(old):
		return false
	case bytes.HasPrefix(old, data), len(data)%page == 0, len(old) > page && len(data) < len(old)*3/4:
		return true
	}
	return bytes.Count(data, newline) < bytes.Count(old, newline) && !bytes.Equal(lastLine(old), lastLine(data))
}

func lastLine(data []byte) []byte {
	data = bytes.TrimSpace(data)
	return data[bytes.LastIndexByte(data, '\n')+1:]
}
