package main

import (
	"fmt"
	"strings"

	"github.com/everacre/everacre/world"
)

const help = "Type /purse, /sell PRICE NAME or /accept GEM PRICE."

// addCommands makes the game playable from the stock browser client's chat.
func addCommands(game *world.Game) {
	game.OnJoin(func(_ *world.Tx, player *world.Entity) error {
		tell(player, "Walk over coins and gems to take them. %s", help)
		return nil
	})
	world.Chat.Handle(game, func(tx *world.Tx, from *world.Entity, line world.ChatLine) error {
		if !strings.HasPrefix(line.Text, "/") {
			return world.Say(tx, from, line)
		}
		return command(tx, from, line.Text)
	})
}

func command(tx *world.Tx, from *world.Entity, text string) error {
	gems, words := tx.OwnedBy(from), strings.Fields(text)
	deal, _ := offered.Get(from)
	if _, err := fmt.Sscanf(text, "/accept %d %d", &deal.Gem, &deal.Price); err == nil {
		return acceptOffer(tx, from, deal)
	}
	if _, err := fmt.Sscanf(text, "/sell %d", &deal.Price); err == nil && len(words) > 2 {
		buyer := tx.Character(strings.Join(words[2:], " "))
		if buyer == nil || len(gems) == 0 {
			return world.Refusal("You need a gem, and the name of a player.")
		}
		tell(from, "You offer the %s to %s.", gems[0].Name(), buyer.Name())
		return makeOffer(tx, from, Deal{Buyer: buyer.ID(), Gem: gems[0].ID(), Price: deal.Price})
	}
	if words[0] != "/purse" {
		return world.Refusal(help)
	}
	p, _ := purse.Get(from)
	tell(from, "Coins: %d. Gems: %d.", p.Coins, len(gems))
	return nil
}
