//go:build unix

package store

import (
	"fmt"
	"os"
	"syscall"
)

// giveAway hands a file that root has made to the owner of the first of some paths
// that another user owns, since that is who will need to open it.
func giveAway(f *os.File, like ...string) {
	if os.Geteuid() != 0 {
		return
	}
	for _, path := range like {
		if uid, gid, ok := ownerOf(path); ok && uid != 0 {
			_ = f.Chown(uid, gid) // some file systems have no owners to change
			return
		}
	}
}

func ownerOf(path string) (uid, gid int, ok bool) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, 0, false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, 0, false
	}
	return int(stat.Uid), int(stat.Gid), true
}

// ownerHint explains a refusal to open a file of another user's. It is "" otherwise.
func ownerHint(path string) string {
	uid, _, ok := ownerOf(path)
	if !ok || uid == os.Geteuid() {
		return ""
	}
	return fmt.Sprintf("; it belongs to user %d and this is user %d, so run as its owner, or chown it", uid, os.Geteuid())
}
