package wire

import "github.com/everacre/everacre/patch/varint"

const (
	flagEcho = 1 << iota
	flagLossy
	flagGaps
	flagProbe
	flagClose
	flagRider
	flagData
)

const (
	offsetBits = 24
	maxGaps    = 8

	// ProbeBytes is the size of a probe.
	ProbeBytes = 8

	// maxHeader is the most that a packet needs beside its rider and data.
	maxHeader = 1 + 2 + 2 + 3 + 1 + maxGaps*6 + ProbeBytes + 2 + 3
)

// Span is a stretch of a stream.
type Span struct{ Start, End int64 }

// Packet is what a datagram seals, or a WebSocket message holds.
type Packet struct {
	Time uint16 // the low bits of the sender's clock

	// Echo is the newest Time received, plus how long ago that was.
	Echo    uint16
	HasEcho bool

	Lossy bool   // the sender has missed datagrams lately
	Ack   uint32 // the low bits of how much of the stream it has received
	Gaps  []Span // what it lacks after that, counted from Ack

	// Probe asks a client to prove that it receives, by sending it back.
	Probe []byte
	Close Reason

	// Rider is an input from a client, or an acknowledgement of one.
	Rider []byte

	Offset uint32 // the low bits of where Data lies in the stream
	Data   []byte
}

// Append appends the packet's bytes.
func (p *Packet) Append(b []byte) []byte {
	flags := len(b)
	b = appendFixed(append(b, 0), uint32(p.Time), 2)
	b = appendFixed(b, p.Ack, offsetBits/8)
	has := func(flag byte, present bool) bool {
		if present {
			b[flags] |= flag
		}
		return present
	}
	has(flagLossy, p.Lossy)
	if has(flagEcho, p.HasEcho) {
		b = appendFixed(b, uint32(p.Echo), 2)
	}
	if has(flagGaps, len(p.Gaps) > 0) {
		b = appendNumber(b, len(p.Gaps))
		at := int64(0)
		for _, gap := range p.Gaps {
			b, at = appendNumber(appendNumber(b, gap.Start-at), gap.End-gap.Start), gap.End
		}
	}
	if has(flagProbe, p.Probe != nil) {
		b = append(b, p.Probe...)
	}
	if has(flagClose, p.Close != 0) {
		b = append(b, byte(p.Close))
	}
	if has(flagRider, len(p.Rider) > 0) {
		b = varint.AppendBytes(b, p.Rider)
	}
	if has(flagData, len(p.Data) > 0) {
		b = append(appendFixed(b, p.Offset, offsetBits/8), p.Data...)
	}
	return b
}

// Read replaces the packet with the one in b. It points into b, and reuses Gaps.
func (p *Packet) Read(b []byte) error {
	r := readerOf(b)
	flags := r.fixed(1)
	*p = Packet{Time: uint16(r.fixed(2)), Ack: r.fixed(offsetBits / 8), Lossy: flags&flagLossy != 0, Gaps: p.Gaps[:0]}
	if p.HasEcho = flags&flagEcho != 0; p.HasEcho {
		p.Echo = uint16(r.fixed(2))
	}
	if flags&flagGaps != 0 {
		at := int64(0)
		for range r.UpTo(maxGaps) {
			start := at + int64(r.uint32())
			at = start + int64(r.uint32())
			p.Gaps = append(p.Gaps, Span{start, at})
		}
	}
	if flags&flagProbe != 0 {
		p.Probe = r.Take(ProbeBytes)
	}
	if flags&flagClose != 0 {
		p.Close = Reason(r.fixed(1))
	}
	if flags&flagRider != 0 {
		p.Rider = r.Bytes()
	}
	if flags&flagData != 0 {
		p.Offset = r.fixed(offsetBits / 8)
		p.Data = r.Rest
	}
	return r.err()
}
