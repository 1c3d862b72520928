spawn:
  types: [coin, gem, guard]
