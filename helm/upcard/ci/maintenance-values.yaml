# During a restore.
keys:
  existingSecret: upcard-keys
database:
  existingSecret: upcard-database
maintenance: true
