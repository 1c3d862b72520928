package live

import (
	"slices"

	"github.com/everacre/everacre/api/internal/wire"
	"github.com/everacre/everacre/world"
)

// Guard gives a session that was just admitted a way to ask whether the login that
// opened it has been revoked.
func (h *Hub) Guard(session uint32, revoked func() bool) {
	if s := h.sessions[session]; s != nil {
		s.revoked = revoked
	}
}

// ExpelRevoked is Expel for those of a character's sessions whose login is revoked.
func (h *Hub) ExpelRevoked(now int64, character world.ID, reason string) {
	for _, s := range slices.Concat(h.entries[character], []*Session{h.playing[character]}) {
		if s != nil && s.revoked != nil && s.revoked() {
			h.end(now, s, wire.Kicked, reason)
		}
	}
}
