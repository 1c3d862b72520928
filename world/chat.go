package world

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/everacre/everacre/world/move"
)

const (
	maxChatRunes = 500

	// A player may say chatBurst lines at once, and then one in each chatTicks.
	chatBurst = 5
	chatTicks = 1000 / move.TickMillis
)

// ChatLine is something said. The server fills in Name.
type ChatLine struct {
	Name string `json:"name,omitempty"`
	Text string `json:"text"`
}

// Chat is the message of local chat, both ways. An NPC speaks by broadcasting it.
var Chat = NewMessage[ChatLine]("chat")

// Say is a handler for Chat that passes a player's line on to all who see it:
//
//	world.Chat.Handle(game, world.Say)
//
// It refuses over 500 characters, and over a line a second after the first five.
func Say(tx *Tx, from *Entity, line ChatLine) error {
	text := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line.Text))
	if text == "" || utf8.RuneCountInString(text) > maxChatRunes {
		return Refusal("a chat line needs 1 to 500 characters")
	}
	if p := from.player; p != nil {
		if p.chatPaidAt > tx.w.tick+(chatBurst-1)*chatTicks {
			return Refusal("you are chatting too fast; wait a moment")
		}
		p.chatPaidAt = max(p.chatPaidAt, tx.w.tick) + chatTicks
	}
	Chat.Broadcast(from, ChatLine{Name: from.name, Text: text})
	return nil
}
