package folder

import (
	"io/fs"
	"syscall"
)

// sameInode also compares change times, which show a write that kept the
// file's size and modification time.
func sameInode(a, b fs.FileInfo) bool {
	x, okX := a.Sys().(*syscall.Stat_t)
	y, okY := b.Sys().(*syscall.Stat_t)
	return okX && okY && x.Dev == y.Dev && x.Ino == y.Ino && x.Ctim == y.Ctim
}
