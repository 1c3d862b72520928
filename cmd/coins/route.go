package main

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/everacre/everacre/api"
	"github.com/everacre/everacre/world"
)

// purseRoute shows an account the purse of one of its characters, online or not.
func purseRoute(server *api.Server) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		account, err := server.Account(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		var p Purse
		err = server.Apply(func(tx *world.Tx) error {
			character := tx.Character(r.PathValue("name"))
			if character == nil || character.Account() != account.ID {
				return world.Refusal("you have no such character")
			}
			p, _ = purse.Get(character)
			return nil
		})
		if refusal, ok := errors.AsType[world.Refusal](err); ok {
			http.Error(w, refusal.Error(), http.StatusNotFound)
		} else if err != nil {
			http.Error(w, "try again later", http.StatusServiceUnavailable)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(p)
		}
	}
}
