package store

import (
	bolt "go.etcd.io/bbolt"
	"golang.org/x/sys/unix"
)

// unmapRead leaves the pages that have been read to the kernel's cache. Otherwise a
// load would keep the whole file resident, beside its copy in the world.
func unmapRead(tx *bolt.Tx) {
	// The mapping is shared and read-only, so this loses nothing, and may fail.
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), unix.MADV_DONTNEED)
}
