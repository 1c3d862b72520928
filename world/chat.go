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
// It refuses what CheckChat does.
func Say(tx *Tx, from *Entity, line ChatLine) error {
	line, err := tx.CheckChat(from, line.Text)
	if err == nil {
		Chat.Broadcast(from, line)
	}
	return err
}

// CheckChat returns what a speaker typed as a clean line with its name, for any
// channel. It refuses over 500 characters, and from a player over a line a second
// after the first five, in all channels together.
func (tx *Tx) CheckChat(from *Entity, text string) (ChatLine, error) {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
	if text == "" || utf8.RuneCountInString(text) > maxChatRunes {
		return ChatLine{}, Refusal("a chat line needs 1 to 500 characters")
	}
	if p := from.player; p != nil {
		paidAt := p.chatPaidAt
		if paidAt > tx.w.tick+(chatBurst-1)*chatTicks {
			return ChatLine{}, Refusal("you are chatting too fast; wait a moment")
		}
		p.chatPaidAt = max(paidAt, tx.w.tick) + chatTicks
		tx.onUndo = append(tx.onUndo, func() { p.chatPaidAt = paidAt })
	}
	return ChatLine{Name: from.name, Text: text}, nil
}
