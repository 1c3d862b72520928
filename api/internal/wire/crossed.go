package wire

// OpCrossed is in the last tick of a session whose character must be entered again at once.
// Its number counts the session's messages that the game has had: the client sends the
// others in its next session. Only a client with the feature "crossing" gets it.
const OpCrossed Op = 36
