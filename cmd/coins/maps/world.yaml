spawn:
  types: [coin, gem, npc]
