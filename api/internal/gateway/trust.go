package gateway

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"net/http"

	"github.com/everacre/everacre/api/internal/body"
)

// keySetting keeps the gateway's key, so that passes work after a restart without it.
const keySetting = "gateway-key"

// gatewayID names a gateway's database, whose key is made with it and is in its backups.
func gatewayID(key ed25519.PublicKey) string {
	sum := sha256.Sum256(key)
	return hex.EncodeToString(sum[:4])
}

// trust makes a gateway's key the one that checks passes. It refuses to change
// keys while characters belong to the accounts behind the old one.
func (m *Member) trust(key ed25519.PublicKey) error {
	if len(m.key) > 0 {
		if err := m.mayChangeTo(gatewayID(key)); err != nil {
			return err
		}
	}
	if err := m.Store.SetSetting(keySetting, key); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.key, m.applied = key, 0
	clear(m.revoked)
	return nil
}

func (m *Member) mayChangeTo(id string) error {
	if id == m.AcceptGateway {
		m.Log.Warn("changing to a gateway with another database; nobody there owns this realm's characters", "from", gatewayID(m.key), "to", id)
		return nil
	}
	// Reports go on each second, and need not search the world each time.
	if id != m.refused {
		if has, err := m.Roster.HasCharacters(); err != nil || !has {
			return err
		}
		m.refused = id
	}
	return body.Problemf(http.StatusConflict, "other_gateway",
		"this realm's characters belong to the accounts of gateway database %s, and this gateway has database %s; "+
			"check --gateway and the gateway's --db, or restore its backup, or leave the characters ownerless with --accept-gateway %[2]s",
		gatewayID(m.key), id)
}
