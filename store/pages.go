package store

import (
	"encoding/binary"
	"fmt"
	"io"

	bolt "go.etcd.io/bbolt"
)

// bbolt's file format 2, which is in the machine's own byte order.
const (
	pageHeaderSize   = 16 // id 8, flags 2, count 2, overflow 4
	pageElementSize  = 16
	bucketHeaderSize = 16 // root page 8, sequence 8
	metaFreelistAt   = 48

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
	bucketEntry  = 0x01

	maxTreeDepth = 128
)

var native = binary.NativeEndian

// checkPages makes sure that following the file's pointers stays inside it and
// ends. bbolt's own check follows them through mapped memory, on a goroutine of
// its own, so a wild or circular one would kill the process.
func checkPages(file io.ReaderAt, tx *bolt.Tx) error {
	size := int64(tx.DB().Info().PageSize)
	w := pageWalk{file: file, pageSize: size, seen: make([]bool, tx.Size()/size)}
	meta := make([]byte, metaFreelistAt+8)
	if _, err := file.ReadAt(meta, int64(tx.ID()%2)*size); err != nil {
		return err
	}
	// A copy made by Tx.WriteTo has the same freelist in both meta pages.
	if id := native.Uint64(meta[metaFreelistAt:]); id != ^uint64(0) {
		if err := w.freelist(id); err != nil {
			return err
		}
	}
	return w.tree(uint64(tx.Cursor().Bucket().Root()), 0)
}

type pageWalk struct {
	file     io.ReaderAt
	pageSize int64
	seen     []bool
	buffers  [maxTreeDepth][]byte // one for each level, reused
}

// read returns a page with its overflow, valid until the next read at that depth.
func (w *pageWalk) read(id uint64, depth int) ([]byte, error) {
	if id < 2 || id >= uint64(len(w.seen)) || w.seen[id] || depth >= maxTreeDepth {
		return nil, fmt.Errorf("a pointer to page %d is wrong", id)
	}
	w.seen[id] = true
	if w.buffers[depth] == nil {
		w.buffers[depth] = make([]byte, w.pageSize)
	}
	page := w.buffers[depth]
	if _, err := w.file.ReadAt(page, int64(id)*w.pageSize); err != nil {
		return nil, err
	}
	overflow := uint64(native.Uint32(page[12:]))
	if native.Uint64(page) != id || id+overflow >= uint64(len(w.seen)) {
		return nil, fmt.Errorf("page %d has a wrong header", id)
	}
	if overflow == 0 {
		return page, nil
	}
	page = make([]byte, int64(overflow+1)*w.pageSize)
	_, err := w.file.ReadAt(page, int64(id)*w.pageSize)
	return page, err
}

func (w *pageWalk) freelist(id uint64) error {
	page, err := w.read(id, 0)
	if err != nil {
		return err
	}
	count, ids := uint64(native.Uint16(page[10:])), page[pageHeaderSize:]
	if count == 0xFFFF {
		count, ids = native.Uint64(ids), ids[8:]
	}
	if native.Uint16(page[8:]) != freelistPage || count > uint64(len(ids)/8) {
		return fmt.Errorf("page %d is not the list of free pages", id)
	}
	for i := range count {
		if free := native.Uint64(ids[i*8:]); free < 2 || free >= uint64(len(w.seen)) {
			return fmt.Errorf("free page %d lies outside the file", free)
		}
	}
	return nil
}

func (w *pageWalk) tree(id uint64, depth int) error {
	page, err := w.read(id, depth)
	if err != nil {
		return err
	}
	return w.elements(id, page, depth, false)
}

// elements checks a page of a tree, or a small bucket that is inline in one.
func (w *pageWalk) elements(id uint64, page []byte, depth int, inline bool) error {
	broken := func() error { return fmt.Errorf("page %d is malformed", id) }
	if len(page) < pageHeaderSize {
		return broken()
	}
	kind, count := native.Uint16(page[8:]), int(native.Uint16(page[10:]))
	isBranch := kind == branchPage && count > 0 && !inline
	if !isBranch && kind != leafPage || pageHeaderSize+count*pageElementSize > len(page) {
		return broken()
	}
	for i := range count {
		element := page[pageHeaderSize+i*pageElementSize:]
		field := func(n int) uint64 { return uint64(native.Uint32(element[4*n:])) }
		var err error
		if isBranch { // key offset, key size, child page
			if field(1) == 0 || field(0)+field(1) > uint64(len(element)) {
				return broken()
			}
			err = w.tree(native.Uint64(element[8:]), depth+1)
		} else { // flags, key offset, key size, value size
			start := field(1) + field(2)
			if field(2) == 0 || start+field(3) > uint64(len(element)) {
				return broken()
			}
			if field(0)&bucketEntry == 0 {
				continue
			}
			bucket := element[start : start+field(3)]
			if inline || len(bucket) < bucketHeaderSize {
				return broken()
			}
			if root := native.Uint64(bucket); root != 0 {
				err = w.tree(root, depth+1)
			} else {
				err = w.elements(id, bucket[bucketHeaderSize:], depth, true)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
