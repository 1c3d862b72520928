/** Aborted at signing out. The page is emptied then, and nothing may fetch or draw again. */
export const lifetime = new AbortController();
