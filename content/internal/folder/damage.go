package folder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
)

var (
	errCutShort = errors.New("it is cut short")
	errGarbled  = errors.New("it is damaged")
)

// damage spots half-written and damaged images without decoding their pixels,
// which could take gigabytes. Their headers have been read already.
func damage(format string, data []byte) error {
	var whole bool
	switch format {
	case "png":
		return pngDamage(data)
	case "jpeg":
		whole = jpegEnds(data)
	case "gif":
		whole = bytes.Contains(data[max(len(data)-256, 0):], []byte{0, ';'})
	case "bmp":
		whole = int64(binary.LittleEndian.Uint32(data[2:])) <= int64(len(data))
	default:
		whole = int64(binary.LittleEndian.Uint32(data[4:]))+8 <= int64(len(data))
	}
	if !whole {
		return errCutShort
	}
	return nil
}

// pngDamage checks the chunks that a browser cannot do without.
func pngDamage(data []byte) error {
	const signature, frame = 8, 12 // a chunk's length, type and checksum
	for rest := data[signature:]; len(rest) >= frame; {
		size := int64(binary.BigEndian.Uint32(rest))
		if size+frame > int64(len(rest)) {
			break
		}
		chunk, sum := rest[4:8+size], binary.BigEndian.Uint32(rest[8+size:])
		if string(chunk[:4]) == "IEND" {
			return nil
		}
		if critical := chunk[0]&0x20 == 0; critical && crc32.ChecksumIEEE(chunk) != sum {
			return errGarbled
		}
		rest = rest[size+frame:]
	}
	return errCutShort
}

// jpegEnds looks for the end marker after the first scan, since a thumbnail in
// the headers has one of its own.
func jpegEnds(data []byte) bool {
	for rest := data[2:]; len(rest) >= 4; {
		switch marker := rest[1]; {
		case rest[0] != 0xff, marker == 0xff, marker == 0: // padding
			rest = rest[1:]
		case marker == 0xda:
			return bytes.Contains(rest, []byte{0xff, 0xd9})
		default:
			rest = rest[min(2+int(binary.BigEndian.Uint16(rest[2:])), len(rest)):]
		}
	}
	return false
}
