package content

import (
	"runtime"
	"time"

	"github.com/everacre/everacre/content/internal/folder"
)

// A strategy is how a Watcher hears of saves.
type strategy int

const (
	byEvents strategy = iota
	byPolling
)

// systemStrategy uses events only on Linux. On Windows a watched folder keeps
// those above it from being renamed, and macOS and the BSDs take a descriptor
// for each file in one.
func systemStrategy() strategy {
	if runtime.GOOS == "linux" {
		return byEvents
	}
	return byPolling
}

const (
	pollEvery = 100 * time.Millisecond
	// pollRest is how many times as long as a listing took the next one waits.
	pollRest = 20
)

// A poller finds saves by listing a folder, and holds none of it open meanwhile.
type poller struct {
	listing *folder.Folder
	next    time.Time
}

func newPoller(dir string) *poller {
	p := &poller{listing: folder.New(dir)}
	p.poll()
	return p
}

// poll returns the files that differ from the last time.
func (p *poller) poll() []string {
	began := time.Now()
	changed, _ := p.listing.Poll() // the Watcher's own listing reports the failure
	p.next = time.Now().Add(max(pollEvery, pollRest*min(time.Since(began), time.Second)))
	return changed
}
