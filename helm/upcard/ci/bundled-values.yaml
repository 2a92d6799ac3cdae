# A trial: the bundled database, demo players and Grid 21.
keys:
  existingSecret: upcard-keys
postgresql:
  enabled: true
demo:
  enabled: true
games:
  grid21: {enabled: true}
