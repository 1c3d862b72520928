package content

import (
	"bytes"
	"time"
)

// cutWait is how long a file that looks half-written must stay so to be believed.
const cutWait = time.Second

// cuts notices saves that may have stalled halfway, since half of a table or a
// script can make sense. It has each file of the game.
type cuts map[string]saving

type saving struct {
	believed, newest []byte
	until            time.Time // when newest is believed
}

func (all cuts) note(file string, data []byte, now time.Time) {
	c := all[file]
	if bytes.Equal(data, c.newest) {
		return
	}
	if !now.Before(c.until) {
		c.believed = c.newest
	}
	if looksCut(c.believed, data) {
		all[file] = saving{c.believed, data, now.Add(cutWait)}
	} else {
		all[file] = saving{newest: data}
	}
}

// until returns when all the files are believed.
func (all cuts) until() (last time.Time) {
	for _, c := range all {
		if c.until.After(last) {
			last = c.until
		}
	}
	return last
}

// looksCut reports whether a file has lost its end.
func looksCut(old, data []byte) bool {
	const page = 4096
	newline := []byte("\n")
	switch {
	case bytes.HasSuffix(old, newline) && !bytes.HasSuffix(data, newline):
		return true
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
