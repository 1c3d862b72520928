package body

import (
	"errors"
	"fmt"
)

// MaxDepth is how deeply a body's arrays and objects may nest.
const MaxDepth = 128

var (
	errTooDeep  = fmt.Errorf("values nest more than %d deep", MaxDepth)
	errCutShort = errors.New("msgpack: a value claims more bytes than there are")
)

// ScanMsgpack checks that data is exactly one msgpack value, that each length
// in it fits the bytes left, and that it nests at most MaxDepth deep. The
// msgpack library checks none of that: five bytes can make it ask for 64 GiB.
func ScanMsgpack(data []byte) error {
	rest, err := skipValue(data, 0)
	if err == nil && len(rest) > 0 {
		return fmt.Errorf("msgpack: %d bytes follow the value", len(rest))
	}
	return err
}

func skipValue(data []byte, depth int) ([]byte, error) {
	if len(data) == 0 {
		return nil, errCutShort
	}
	var (
		code      = data[0]
		width     int    // of the length that follows the code
		length    uint64 // in bytes, or in entries
		extra     uint64 // bytes beyond the length
		entrySize uint64 // values in an entry: 1 in an array, 2 in a map
	)
	switch {
	case code <= 0x7f, code >= 0xe0, code == 0xc0, code == 0xc2, code == 0xc3: // small integer, nil, bool
	case code <= 0x8f:
		length, entrySize = uint64(code&0x0f), 2
	case code <= 0x9f:
		length, entrySize = uint64(code&0x0f), 1
	case code <= 0xbf: // short string
		length = uint64(code & 0x1f)
	case code == 0xc1:
		return nil, errors.New("msgpack: 0xc1 is not a type")
	case code <= 0xc6: // binary
		width = 1 << (code - 0xc4)
	case code <= 0xc9: // extension
		width, extra = 1<<(code-0xc7), 1
	case code <= 0xcb: // float
		length = 4 << (code - 0xca)
	case code <= 0xd3: // integer
		length = 1 << (code & 3)
	case code <= 0xd8: // short extension
		length, extra = 1<<(code-0xd4), 1
	case code <= 0xdb: // string
		width = 1 << (code - 0xd9)
	case code <= 0xdd:
		width, entrySize = 2<<(code-0xdc), 1
	default:
		width, entrySize = 2<<(code-0xde), 2
	}
	if len(data) < 1+width {
		return nil, errCutShort
	}
	for _, b := range data[1 : 1+width] {
		length = length<<8 | uint64(b)
	}
	data = data[1+width:]
	if length+extra > uint64(len(data)) {
		return nil, errCutShort
	}
	if entrySize == 0 {
		return data[length+extra:], nil
	}
	if depth == MaxDepth {
		return nil, errTooDeep
	}
	for range length * entrySize {
		var err error
		if data, err = skipValue(data, depth+1); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// checkJSONDepth gives JSON the same limit, and leaves syntax to the decoder.
func checkJSONDepth(data []byte) error {
	depth, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '[' || c == '{':
			if depth++; depth > MaxDepth {
				return errTooDeep
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}
