// Package text turns files into UTF-8 and offsets into line numbers.
package text

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

var declaration = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// UTF8 returns a file's text without a byte-order mark. Text that is not
// Unicode is read as its XML declaration says, or else as Windows-1252.
func UTF8(data []byte) []byte {
	var from encoding.Encoding
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), len(data) > 1 && data[0] != 0 && data[1] == 0:
		from = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), len(data) > 1 && data[0] == 0 && data[1] != 0:
		from = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case utf8.Valid(data):
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	default:
		from = charmap.Windows1252
		if m := declaration.FindSubmatch(data[:min(len(data), 200)]); m != nil {
			if declared, err := htmlindex.Get(string(m[1])); err == nil && !strings.HasPrefix(Fold(string(m[1])), "utf") {
				from = declared
			}
		}
	}
	// These decoders replace what they cannot read, and so never fail.
	decoded, _ := from.NewDecoder().Bytes(bytes.TrimPrefix(data, []byte("\ufeff")))
	return decoded
}

// Fold makes names equal that differ only in letter case or Unicode form.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Lines finds line numbers. It is quick when offsets are near each other.
type Lines struct {
	Data           []byte
	offset, breaks int
}

// At returns the line, from 1, that holds an offset.
func (l *Lines) At(offset int) int {
	offset = min(max(offset, 0), len(l.Data))
	if offset >= l.offset {
		l.breaks += bytes.Count(l.Data[l.offset:offset], []byte{'\n'})
	} else {
		l.breaks -= bytes.Count(l.Data[offset:l.offset], []byte{'\n'})
	}
	l.offset = offset
	return l.breaks + 1
}
