import { Problem } from "./errors.js";
import { fetchAnywhere } from "./failover.js";

export const TIMEOUT_MS = 60_000;
/** For a request that is made again if it fails: waiting on a lost one would only put that off. */
export const RETRIED_TIMEOUT_MS = 5000;
const MAX_PLAIN_REFUSAL = 4096;

/**
 * Is fetch, but throws a Problem for a refusal, never waits for ever, and goes on with another of a cluster's nodes.
 * @param {string} url
 * @param {RequestInit} [init]
 */
export async function request(url, init) {
  const response = await fetchAnywhere(url, { signal: AbortSignal.timeout(TIMEOUT_MS), ...init });
  if (response.ok) return response;
  throw new Problem({ ...(await readRefusal(response).catch(() => ({}))), status: response.status });
}

/**
 * A game's route may refuse in plain text. This fails for a proxy's error page.
 * @param {Response} response
 */
async function readRefusal(response) {
  const text = (await response.text()).trim();
  // Go labels JSON as plain text when a handler names no type.
  const plain = response.headers.get("Content-Type")?.startsWith("text/plain") && !text.startsWith('{"');
  return plain ? { detail: text.slice(0, MAX_PLAIN_REFUSAL) } : JSON.parse(text);
}

/**
 * Sends JSON and reads JSON.
 * @param {string} method
 * @param {string} url
 * @param {{bearer?: string, body?: unknown, timeout?: number}} [options] the timeout is in milliseconds
 * @returns {Promise<any>} undefined for an empty answer
 */
export async function call(method, url, { bearer, body, timeout = TIMEOUT_MS } = {}) {
  const headers = new Headers();
  if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const signal = AbortSignal.timeout(timeout);
  const text = await (await request(url, { method, headers, body: JSON.stringify(body), signal })).text();
  return text ? JSON.parse(text) : undefined;
}

/** @type {(url: string | URL) => string} */
export const baseURL = (url) => (String(url).includes("://") ? String(url) : `http://${url}`).replace(/\/+$/, "");
