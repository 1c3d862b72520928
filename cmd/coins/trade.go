package main

import "github.com/everacre/everacre/world"

// tradeReach is how many tiles apart two players can trade.
const tradeReach = 5

// Deal is the sale of a gem.
type Deal struct {
	Seller world.ID `json:"seller"`
	Buyer  world.ID `json:"buyer"`
	Gem    world.ID `json:"gem"`
	Price  int      `json:"price"`
}

var (
	offer  = world.NewMessage[Deal]("offer")  // from the seller
	accept = world.NewMessage[Deal]("accept") // from the buyer
	sold   = world.NewMessage[Deal]("sold")   // to both, once it is on disk

	// offered is the last offer that a player has had.
	offered = world.NewComponent[Deal]("offered", world.Owner)
)

func addTrade(game *world.Game) {
	game.Declare(offered)
	offer.Handle(game, makeOffer)
	accept.Handle(game, acceptOffer)
}

// parties finds what a deal names, and checks that it can be made now.
func parties(tx *world.Tx, deal Deal) (seller, buyer, stone *world.Entity, err error) {
	seller, buyer, stone = tx.Entity(deal.Seller), tx.Entity(deal.Buyer), tx.Entity(deal.Gem)
	switch {
	case seller == nil || buyer == nil || seller == buyer || !buyer.Online() || seller.Distance(buyer) > tradeReach:
		err = world.Refusal("You can trade only with another player who is near.")
	case stone == nil || stone.Kind() != "gem" || stone.Owner() != seller:
		err = world.Refusal("The seller does not have that gem.")
	case deal.Price < 0:
		err = world.Refusal("A price cannot be negative.")
	}
	return seller, buyer, stone, err
}

func makeOffer(tx *world.Tx, from *world.Entity, deal Deal) error {
	deal.Seller = from.ID()
	_, buyer, stone, err := parties(tx, deal)
	if err != nil {
		return err
	}
	offered.Set(buyer, deal)
	tell(buyer, "%s offers the %s for %d. Type /accept %d %[3]d", from.Name(), stone.Name(), deal.Price, stone.ID())
	return nil
}

func acceptOffer(tx *world.Tx, from *world.Entity, deal Deal) error {
	// The buyer repeats the terms, so a seller cannot swap them at the last moment.
	if standing, ok := offered.Get(from); !ok || standing != deal {
		return world.Refusal("You have no such offer.")
	}
	seller, buyer, stone, err := parties(tx, deal)
	if err != nil {
		return err
	}
	offered.Remove(buyer)
	stone.SetOwner(buyer)
	g, _ := gem.Get(stone)
	g.Sales++
	gem.Set(stone, g)
	if err := addCoins(buyer, -deal.Price); err != nil {
		return err // which undoes all of the above
	}
	tx.AfterSave(func(*world.Tx) error {
		for _, player := range []*world.Entity{seller, buyer} {
			sold.Send(player, deal)
			tell(player, "%s has bought the %s for %d.", buyer.Name(), stone.Name(), deal.Price)
		}
		return nil
	})
	return addCoins(seller, deal.Price)
}
