/** A server's refusal. Its message is fit to show to a player. */
export class Problem extends Error {
  name = "Problem";

  /** @param {{status: number, code?: string, detail?: string, title?: string, retry_after?: number}} problem */
  constructor({ status, code = "", detail, title, retry_after: retryAfter = 0 }) {
    super(detail || title || `the server answered with status ${status}`);
    /** The HTTP status. */
    this.status = status;
    /** Tells refusals apart, such as "wrong_login", "logged_out", "name_taken" or "banned". */
    this.code = code;
    /** Seconds to wait before trying again, or 0. */
    this.retryAfter = retryAfter;
  }
}

/** Reports bytes that no server wrote, or a patch that was made for other content. */
export class DamagedError extends Error {
  name = "DamagedError";

  constructor(message = "the server's data is damaged") {
    super(message);
  }
}
