import { ByteReader, ByteWriter, NO_BYTES } from "./bytes.js";

/** @typedef {{start: number, end: number}} Span */

/**
 * What one WebSocket message holds. Times and offsets are sent by their low bits.
 * @typedef {object} Packet
 * @property {number} time the sender's clock
 * @property {number | null} echo the newest time received, plus how long ago that was
 * @property {boolean} lossy the sender has missed packets lately
 * @property {number} ack how much of the stream it has received
 * @property {Span[]} gaps what it lacks after that, counted from ack
 * @property {Uint8Array | null} probe asks a client to prove that it receives, by sending it back
 * @property {number} close why the session ends, or 0
 * @property {Uint8Array} rider an input from a client, or an acknowledgement of one
 * @property {number} offset where data lies in the stream
 * @property {Uint8Array} data
 */

export const PROTOCOL = 1;

/** The additions to the protocol that this SDK knows. */
export const FEATURES = ["collision", "crossing", "edits"];
export const MAX_PACKET = 1178;
export const MAX_GAPS = 8;
export const PROBE_BYTES = 8;
export const OFFSET_BITS = 24;
/** The most that a packet needs beside its rider and data. */
export const MAX_HEADER = 1 + 2 + 2 + 3 + 1 + MAX_GAPS * 6 + PROBE_BYTES + 2 + 3;

/** Why a session ends. A client comes back after the last three. */
export const Reason = Object.freeze({ left: 1, replaced: 2, kicked: 3, violation: 4, stopping: 5, timedOut: 6, tooSlow: 7 });

const Flag = { echo: 1, lossy: 2, gaps: 4, probe: 8, close: 16, rider: 32, data: 64 };

/** @type {Packet} */
export const EMPTY_PACKET = {
  time: 0,
  echo: null,
  lossy: false,
  ack: 0,
  gaps: [],
  probe: null,
  close: 0,
  rider: NO_BYTES,
  offset: 0,
  data: NO_BYTES,
};

/**
 * The number nearest to `near` whose low bits are `low`.
 * @param {number} low
 * @param {number} bits
 * @param {number} near
 */
export const expand = (low, bits, near) => near + (((low - near) << (32 - bits)) >> (32 - bits));

/** @param {Packet} packet */
export function writePacket({ time, echo, lossy, ack, gaps, probe, close, rider, offset, data }) {
  const out = new ByteWriter();
  out.byte(lossy ? Flag.lossy : 0);
  /** @param {number} flag */
  const mark = (flag) => (out.buffer[0] |= flag);
  out.fixed(time, 2);
  out.fixed(ack, OFFSET_BITS / 8);
  if (echo !== null) {
    mark(Flag.echo);
    out.fixed(echo, 2);
  }
  if (gaps.length > 0) {
    mark(Flag.gaps);
    out.uvarint(gaps.length);
    gaps.forEach(({ start, end }, i) => {
      out.uvarint(start - (gaps[i - 1]?.end ?? 0));
      out.uvarint(end - start);
    });
  }
  if (probe) {
    mark(Flag.probe);
    out.bytes(probe);
  }
  if (close !== 0) {
    mark(Flag.close);
    out.byte(close);
  }
  if (rider.length > 0) {
    mark(Flag.rider);
    out.counted(rider);
  }
  if (data.length > 0) {
    mark(Flag.data);
    out.fixed(offset, OFFSET_BITS / 8);
    out.bytes(data);
  }
  return out.finish();
}

/**
 * @param {Uint8Array} bytes
 * @returns {Packet} which points into them
 */
export function readPacket(bytes) {
  const reader = new ByteReader(bytes);
  const flags = reader.fixed(1);
  let end = 0;
  const readGap = () => {
    const start = end + reader.uint32();
    end = start + reader.uint32();
    return { start, end };
  };
  return {
    time: reader.fixed(2),
    ack: reader.fixed(OFFSET_BITS / 8),
    lossy: (flags & Flag.lossy) !== 0,
    echo: flags & Flag.echo ? reader.fixed(2) : null,
    gaps: flags & Flag.gaps ? Array.from({ length: reader.uvarint(MAX_GAPS) }, readGap) : [],
    probe: flags & Flag.probe ? reader.take(PROBE_BYTES) : null,
    close: flags & Flag.close ? reader.fixed(1) : 0,
    rider: flags & Flag.rider ? reader.counted() : NO_BYTES,
    offset: flags & Flag.data ? reader.fixed(OFFSET_BITS / 8) : 0,
    data: flags & Flag.data ? reader.take() : NO_BYTES,
  };
}
