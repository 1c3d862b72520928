package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"

	"github.com/everacre/everacre/api/swarm"
)

// realGame has players walk among monsters, on those of The Mana World's maps
// that have dens.
func (b *bench) realGame(via channel) work {
	return func(ctx context.Context) (figures, error) {
		dir := filepath.Join(b.shared, "data", "mana")
		if err := need(dir); err != nil {
			return nil, err
		}
		count := b.scaled(5000)
		l := load{channel: via, players: b.scaled(2000), moves: "walk", game: gameOrder{Name: "monsters", Dir: dir, Monsters: count}}
		l.prepare = func(ctx context.Context, s *server, o *swarm.Options) error {
			answer, err := s.call(ctx, http.MethodPost, cuePath)
			if err == nil {
				err = json.Unmarshal(answer, &o.MoreMaps)
			}
			if err == nil {
				o.Map = o.MoreMaps[0]
			}
			return err
		}
		f, measured, err := b.swarm(ctx, l)
		if err != nil {
			return nil, err
		}
		f["awake"] = measured.rate("thoughts") * monsterThink.Seconds()
		f["share awake"] = f["awake"] / float64(count)
		f["chases"], f["blows"], f["deaths"] = measured.rate("chases"), measured.rate("blows"), measured.rate("deaths")
		if f["blows"] == 0 {
			return nil, errors.New("no blow fell")
		}
		return f, nil
	}
}
