//go:build !linux

package folder

import (
	"io/fs"
	"os"
)

func sameInode(a, b fs.FileInfo) bool { return os.SameFile(a, b) }
